"""Provides the chat sessions and the ontologies that the sidecar's benchmarks read."""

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


def public_file(name: str) -> Path:
    """Return the path of a public data file, or exit if it is absent."""
    path = Path(os.environ.get("HYGM_TEST_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        raise SystemExit(f"The public file {name} is absent. Set HYGM_TEST_DATA to the folder that holds it.")
    return path


def sessions(file: Path | None = None) -> list[Turns]:
    """Return the turns of each session in a chat file. The default file is `CHAT`."""
    result = []
    for session in read_sessions(file or public_file(CHAT)):
        result.append([{"role": turn.role or "user", "text": turn.text} for turn in session.turns.values()])
    return result


def texts(sessions: list[Turns]) -> list[str]:
    return [turn["text"] for turns in sessions for turn in turns]


def word_count(sessions: list[Turns]) -> int:
    return sum(len(text.split()) for text in texts(sessions))


def grown_ontology(nodes: int, relations: int, seed: int = 0) -> Ontology:
    """Return the default ontology, with random types from the library added until it has this many of each kind.

    An added relation keeps only the endpoints that the ontology has, and no opposite.
    """
    generator = random.Random(seed)
    base = read(bundled("default")).model
    library = read(bundled("library")).model
    base_labels = {name for type_ in base.types for name in type_.names}

    more_nodes = [node_type for node_type in library.entity_types if node_type.label not in base_labels]
    node_types = (*base.entity_types, *generator.sample(more_nodes, nodes - len(base.entity_types)))
    node_labels = {node_type.label for node_type in node_types}

    more_relations = []
    for relation in library.relation_types:
        starts = tuple(label for label in relation.start_labels if label in node_labels)
        ends = tuple(label for label in relation.end_labels if label in node_labels)
        if relation.label not in base_labels and starts and ends:
            more_relations.append(relation.replace(start_labels=starts, end_labels=ends, opposite=None))
    relation_types = (*base.relation_types, *generator.sample(more_relations, relations - len(base.relation_types)))
    return Ontology(derive="off", entity_types=node_types, relation_types=relation_types)
