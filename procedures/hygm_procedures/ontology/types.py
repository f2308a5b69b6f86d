"""Node types, relation types and the ontology that holds them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict

from hygm_procedures.ontology.labels import Kind

Side = Literal["start_labels", "end_labels"]
SIDES: tuple[Side, ...] = ("start_labels", "end_labels")

_ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)
Scope = Annotated[Literal["global", "chunk", "span"], _ANY_CASE]


class Ref(NamedTuple):
    """Names a type. A node type and a relation type may have the same label."""

    kind: Kind
    label: str


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def replace(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class _Type(_Value):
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
        return (self.label, *self.aliases)


class NodeType(_Type):
    """`identity` says which mentions of one text are one entity: a user's, a session's, or none."""

    kind: ClassVar[Kind] = "node"

    identity: Scope = "chunk"
    id_pattern: str | None = None


class RelationType(_Type):
    """An empty side takes any declared node type."""

    kind: ClassVar[Kind] = "relation"

    start_labels: tuple[str, ...] = ()
    end_labels: tuple[str, ...] = ()
    single_valued: bool = False
    edge_class: str | None = None

    def side(self, side: Side) -> tuple[str, ...]:
        return self.start_labels if side == "start_labels" else self.end_labels

    def renaming_ends(self, labels: Mapping[str, str]) -> Self:
        return self.replace(**{side: unique(labels.get(end, end) for end in self.side(side)) for side in SIDES})


Type = NodeType | RelationType


class Ontology(_Value):
    name: str | None = None
    derive: Annotated[Literal["extend", "off"], _ANY_CASE] = "extend"
    entity_types: tuple[NodeType, ...] = ()
    relation_types: tuple[RelationType, ...] = ()

    @property
    def types(self) -> tuple[Type, ...]:
        return (*self.entity_types, *self.relation_types)

    def with_types(self, types: Iterable[Type]) -> Self:
        types = tuple(types)
        return self.replace(
            entity_types=tuple(each for each in types if isinstance(each, NodeType)),
            relation_types=tuple(each for each in types if isinstance(each, RelationType)),
        )

    def as_document(self) -> dict[str, Any]:
        """The shape of an ontology file, without the keys that have their default."""
        return self.model_dump(mode="json", exclude_defaults=True)


def unique(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(labels))
