"""Decides which mentions are the same entity."""

from typing import NamedTuple

from hygm_procedures.api.corrections import Mention
from hygm_procedures.core.text import normalise, short_hash
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.types import NodeType
from hygm_procedures.ontology.vocabulary import Vocabulary


class Identity(NamedTuple):
    """What identifies one entity of a user. Two mentions are the same entity if their identities are equal."""

    label: str
    name: str
    """The hash that `name_of` returns."""
    scope: str = ""
    """The hash of the session or the span that the entity is limited to. It is empty if there is no such limit."""
    declared: bool = True
    """Whether the ontology declares the label."""
    part: int = 0
    """Tells apart the entities that a split has made from one name. The original has 0."""


THE_USER = Identity(USER, "")


def is_lowercase(text: str) -> bool:
    """Return whether the text is in lowercase, and so is probably not a proper name."""
    # Unicode calls Georgian lowercase, though its names take no capital.
    return text.islower() and text.title() != text


def name_of(text: str) -> str:
    """Return the hash of a name. Spellings that normalise to the same text have the same hash."""
    return short_hash(normalise(text))


def identify(mention: Mention, vocabulary: Vocabulary) -> Identity:
    """Return the identity of the entity that a mention names.

    The user's own mentions never get here, so one that is labelled User is a Person. An entity of an undeclared type
    is limited to its session.
    """
    node_type = vocabulary.node_type(mention.label, mention.version)
    label = node_type.label if node_type else mention.label
    if label == USER:
        node_type = vocabulary.person(mention.version)
    if node_type is None:
        return Identity(mention.label, mention.name, mention.session, declared=False, part=mention.part)
    return Identity(node_type.label, mention.name, _scope(mention, node_type), declared=True, part=mention.part)


def _scope(mention: Mention, node_type: NodeType) -> str:
    """Return the hash of the span or session that the mention's entity is limited to, or "" if there is no limit."""
    if node_type.identity == "span":
        return mention.place
    # Even in a global type, "the shop" of one session need not be "the shop" of the next.
    if node_type.identity == "chunk" or mention.lowercase:
        return mention.session
    return ""
