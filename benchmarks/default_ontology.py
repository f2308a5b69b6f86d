"""What the default ontology can express and what its prompt costs, beside the first release's.

python benchmarks/default_ontology.py

personal_facts.csv points at facts in conversations that the ontology was not designed on. Each is model-labelled with
the relation and the types that express it, if any do. This counts those that the ontology still allows.

The extractor reads the prompt before every window, so its length is most of what an ontology costs.
"""

import csv
from pathlib import Path
from typing import Any

from gliner2.processor import SchemaTransformer
from transformers import AutoTokenizer
from workloads import ROOT

from hygm_procedures.core.settings import DEFAULT_VERIFIER
from hygm_procedures.ontology.manual import bundled
from hygm_procedures.ontology.sources import read
from hygm_procedures.ontology.types import Ontology
from hygm_sidecar.extractors.gliner2.prompts import Prompt

FIRST_DEFAULT = ROOT / "tests/compatibility/format-1-default.yaml"
MAX_RATIO = 1.5
MIN_SHARE = 0.75


def can_express(ontology: Ontology, fact: dict[str, str]) -> bool:
    """Tell whether the ontology has a fact's relation, and allows it between the types of the fact's ends."""
    for relation in ontology.relation_types:
        if relation.label == fact["relation"]:
            return fact["head_label"] in relation.start_labels and fact["tail_label"] in relation.end_labels
    return False


def show_coverage() -> float:
    """Print how many of the facts each default can express, and return today's share."""
    with Path(__file__).with_name("personal_facts.csv").open() as file:
        facts = list(csv.DictReader(file))
    ontology = read(bundled("default")).model
    expressed = sum(can_express(ontology, fact) for fact in facts)
    by_the_first = sum(bool(fact["first_release"]) for fact in facts)
    share = expressed / len(facts)
    print(f"It expresses {expressed} of {len(facts)} facts, or {share:.0%}. The first release's: {by_the_first}.")
    return share


def prompt_tokens(source: str, processor: Any) -> int:
    """Return how many tokens the extractor's prompt has, for the ontology in a text."""
    return len(Prompt.from_ontology(read(source).model, processor).ids)


def main() -> None:
    # The verifier has the same tokenizer as the default extractor, which is DeBERTa-v3's.
    processor = SchemaTransformer(tokenizer=AutoTokenizer.from_pretrained(DEFAULT_VERIFIER))
    first = prompt_tokens(FIRST_DEFAULT.read_text(encoding="utf-8"), processor)
    current = prompt_tokens(bundled("default"), processor)
    ratio = current / first
    print(f"The prompt has {current} tokens, and the first release's has {first}: {ratio:.2f} times as many.")
    if ratio > MAX_RATIO:
        raise SystemExit(f"That is more than {MAX_RATIO} times. Shorten a description, or remove a relation.")
    if show_coverage() < MIN_SHARE:
        raise SystemExit(f"The target is {MIN_SHARE:.0%}.")


if __name__ == "__main__":
    main()
