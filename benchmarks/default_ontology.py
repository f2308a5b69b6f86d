"""Compares the length of the default ontology's prompt with that of the first release's.

python benchmarks/default_ontology.py

The extractor reads the prompt before every window, so its length is most of what an ontology costs.
"""

from typing import Any

from gliner2.processor import SchemaTransformer
from transformers import AutoTokenizer
from workloads import ROOT

from hygm_procedures.core.settings import DEFAULT_VERIFIER
from hygm_procedures.ontology.manual import bundled
from hygm_procedures.ontology.sources import read
from hygm_sidecar.extractors.gliner2.prompts import Prompt

FIRST_DEFAULT = ROOT / "tests/compatibility/format-1-default.yaml"
MAX_RATIO = 1.5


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


if __name__ == "__main__":
    main()
