"""Node types, relation types and the ontology that holds them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict

from hygm_procedures.ontology.labels import Kind

Side = Literal["start_labels", "end_labels"]
"""One of the two fields in which a relation type lists the node types that it joins."""
SIDES: tuple[Side, ...] = ("start_labels", "end_labels")

_ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)
Scope = Annotated[Literal["global", "chunk", "span"], _ANY_CASE]
Aspect = Annotated[Literal["state", "event"], _ANY_CASE]
"""A state, such as `lives_in`, can end. An event, such as `visited`, cannot."""


class Ref(NamedTuple):
    """A reference to a type. It includes the kind, because a node type and a relation type may share a label."""

    kind: Kind
    label: str


class _FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def replace(self, **fields: Any) -> Self:
        """Return a copy with these fields changed. The new values are not validated."""
        return self.model_copy(update=fields)


class _Type(_FrozenModel):
    """The fields that node types and relation types share. `docs/ontologies.md` explains each."""

    kind: ClassVar[Kind]

    label: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    pinned: bool = False
    catch_all: bool = False
    required_properties: tuple[str, ...] = ()

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.label)

    @property
    def names(self) -> tuple[str, ...]:
        """The label, followed by the aliases."""
        return (self.label, *self.aliases)


class NodeType(_Type):
    """A type of entity.

    `identity` says which mentions with the same text are one entity: all of a user's (`global`), those in one session
    (`chunk`), or none (`span`).
    """

    kind: ClassVar[Kind] = "node"

    identity: Scope = "chunk"
    id_pattern: str | None = None


class RelationType(_Type):
    """A type of fact. An empty `start_labels` or `end_labels` allows any declared node type on that side."""

    kind: ClassVar[Kind] = "relation"

    start_labels: tuple[str, ...] = ()
    end_labels: tuple[str, ...] = ()
    single_valued: bool = False
    edge_class: str | None = None
    statement: str | None = None
    aspect: Aspect | None = None
    opposite: str | None = None

    def side(self, side: Side) -> tuple[str, ...]:
        """Return the labels of the node types on one side."""
        return self.start_labels if side == "start_labels" else self.end_labels

    def with_side(self, side: Side, labels: Iterable[str]) -> Self:
        """Return a copy that has these labels on one side, without duplicates."""
        return self.replace(**{side: unique(labels)})

    def with_renamed_ends(self, new_labels: Mapping[str, str]) -> Self:
        """Return a copy in which the node types on both sides are renamed. `new_labels` maps old labels to new."""
        return self.replace(
            start_labels=unique(new_labels.get(label, label) for label in self.start_labels),
            end_labels=unique(new_labels.get(label, label) for label in self.end_labels),
        )


Type = NodeType | RelationType


class Ontology(_FrozenModel):
    """The node types and relation types that the model looks for."""

    name: str | None = None
    derive: Annotated[Literal["extend", "off"], _ANY_CASE] = "extend"
    entity_types: tuple[NodeType, ...] = ()
    relation_types: tuple[RelationType, ...] = ()

    @property
    def types(self) -> tuple[Type, ...]:
        """The node types, followed by the relation types."""
        return (*self.entity_types, *self.relation_types)

    def with_types(self, types: Iterable[Type]) -> Self:
        """Return a copy that has these types in place of its own."""
        types = tuple(types)
        return self.replace(
            entity_types=tuple(type_ for type_ in types if isinstance(type_, NodeType)),
            relation_types=tuple(type_ for type_ in types if isinstance(type_, RelationType)),
        )

    def as_document(self) -> dict[str, Any]:
        """Return the ontology as the content of an ontology file, without the keys that have their default."""
        return self.model_dump(mode="json", exclude_defaults=True)


def unique(labels: Iterable[str]) -> tuple[str, ...]:
    """Return the labels in order, without duplicates."""
    return tuple(dict.fromkeys(labels))
