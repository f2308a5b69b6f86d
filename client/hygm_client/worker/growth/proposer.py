"""What the two proposers, `library.py` and `llm.py`, have in common."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from hygm_client.worker.growth.observer import Observation, Observer
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.changes import Change


class Proposer(Protocol):
    """Suggests changes to a user's ontology."""

    name: str

    def propose(self, observation: Observation, observer: Observer) -> list[Change]:
        """Return changes, given what the adopted version finds. The observer can be used to try other types."""


class InheritedRelations(NamedTuple):
    """The relations that a new node type can be the start of, and the end of."""

    start_of: tuple[str, ...]
    end_of: tuple[str, ...]


def inherited_relations(catalog: Catalog, broader_labels: Collection[str]) -> InheritedRelations:
    """Return the relations that a new node type needs in order to stand wherever these broader types do.

    Without them, a mention that gets the new type would lose its facts.
    """
    broader = set(broader_labels)
    relations = catalog.active.relation_types
    return InheritedRelations(
        start_of=tuple(relation.label for relation in relations if broader.intersection(relation.start_labels)),
        end_of=tuple(relation.label for relation in relations if broader.intersection(relation.end_labels)),
    )
