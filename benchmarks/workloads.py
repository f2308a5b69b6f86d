"""What the sidecar's benchmarks read."""

import os
import random
from pathlib import Path

from hygm_client.readers import read_sessions
from hygm_procedures.ontology.manual import bundled
from hygm_procedures.ontology.sources import read
from hygm_procedures.ontology.types import Ontology

ROOT = Path(__file__).parents[1]
CHAT = "longmemeval/haystacks/53_e47becba.json"

Turns = list[dict[str, str]]


def public(name: str) -> Path:
    path = Path(os.environ.get("HYGM_TEST_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        raise SystemExit(f"The public file {name} is absent. Set HYGM_TEST_DATA to the folder that holds it.")
    return path


def sessions(file: Path | None = None) -> list[Turns]:
    return [
        [{"role": turn.role or "user", "text": turn.text} for turn in session.turns.values()]
        for session in read_sessions(file or public(CHAT))
    ]


def texts(some: list[Turns]) -> list[str]:
    return [turn["text"] for turns in some for turn in turns]


def words(some: list[Turns]) -> int:
    return sum(len(text.split()) for text in texts(some))


def grown(nodes: int, relations: int, seed: int = 0) -> Ontology:
    """The default ontology, with types from the library until it has this many. Endpoints that it lacks are cut."""
    draw, base, library = random.Random(seed), read(bundled("default")).model, read(bundled("library")).model
    known = {each.label for each in base.types}
    more_nodes = [each for each in library.entity_types if each.label not in known]
    node_types = (*base.entity_types, *draw.sample(more_nodes, nodes - len(base.entity_types)))
    labels = {each.label for each in node_types}
    more_relations = [
        each.replace(start_labels=starts, end_labels=ends)
        for each in library.relation_types
        if each.label not in known
        and (starts := tuple(label for label in each.start_labels if label in labels))
        and (ends := tuple(label for label in each.end_labels if label in labels))
    ]
    relation_types = (*base.relation_types, *draw.sample(more_relations, relations - len(base.relation_types)))
    return Ontology(derive="off", entity_types=node_types, relation_types=relation_types)
