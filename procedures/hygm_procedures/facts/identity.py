"""Which mentions are one entity."""

from typing import NamedTuple

from hygm_procedures.api.corrections import Mention
from hygm_procedures.core.text import normalise, short_hash
from hygm_procedures.ontology.labels import USER
from hygm_procedures.ontology.vocabulary import Vocabulary


class Identity(NamedTuple):
    """Equal for the mentions of one entity of one user.

    `scope` is empty, a session or one place. `part` tells apart what a split has taken off.
    """

    label: str
    name: str
    scope: str = ""
    declared: bool = True
    part: int = 0


THE_USER = Identity(USER, "")


def is_lowercase(text: str) -> bool:
    # Unicode calls Georgian lowercase, though its names take no capital.
    return text.islower() and text.title() != text


def name_of(text: str) -> str:
    return short_hash(normalise(text))


def identify(mention: Mention, vocabulary: Vocabulary) -> Identity:
    """A mention typed User that is not the user is a person."""
    node_type = vocabulary.node_type(mention.label, mention.version)
    if (node_type or mention).label == USER:
        node_type = vocabulary.person(mention.version)
    if node_type is None:
        return Identity(mention.label, mention.name, mention.session, False, mention.part)
    scopes = {"span": mention.place, "chunk": mention.session, "global": mention.session * mention.lowercase}
    return Identity(node_type.label, mention.name, scopes[node_type.identity], True, mention.part)
