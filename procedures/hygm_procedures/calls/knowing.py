"""`facts`: what is known, now or at another time."""

from typing import Annotated, Any, get_args

from pydantic import AliasChoices, BeforeValidator, Field

from hygm_procedures.api.spans import Stance
from hygm_procedures.api.values import VALUE_TYPES
from hygm_procedures.calls.context import Context, OneOrMore, Row
from hygm_procedures.calls.paging import Cursors, PagingOptions
from hygm_procedures.core.ids import GivenId, Id
from hygm_procedures.core.times import Time
from hygm_procedures.ontology.labels import USER, tidy_label
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.memory import entity_lookup
from hygm_procedures.store.memory.fact_reader import FactFilter, FactReader, Stretch
from hygm_procedures.store.memory.fact_search import FactSearch
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import Session
from hygm_procedures.store.versions.versions import Versions

_AnyStance = BeforeValidator(lambda given: get_args(Stance) if given == "any" else given)
_OF_EVIDENCE = ("text", "session_id", "turn_id", "role", "valid_at", "confidence")
_CURSORS = Cursors("hygm.facts")


class FactsOptions(PagingOptions):
    entity: Any = None
    relation: Annotated[tuple[str, ...], OneOrMore] | None = None
    session_id: GivenId | None = Field(default=None, validation_alias=AliasChoices("session_id", "session"))
    as_of: Time | None = None
    history: bool = False
    stance: Annotated[tuple[Stance, ...], OneOrMore, _AnyStance] = ("asserted",)


def facts(context: Context, user: object, options: object = None) -> list[Row]:
    chosen = FactsOptions.of(options)
    page = chosen.empty_page(_CURSORS)
    memory, versions = context.open(user)
    relations = None if chosen.relation is None else {_label(versions, name) for name in chosen.relation}
    wanted = FactFilter(chosen.as_of, relations, chosen.session_id, chosen.stance, chosen.history)
    search = FactSearch(memory, FactReader(memory, wanted), page)
    if chosen.entity is not None:
        search.on_entities(_entities(memory, versions, chosen.entity))
    elif chosen.session_id is not None:
        search.in_session(Session(memory, chosen.session_id))
    else:
        search.in_everything()
    return [_row(memory, stretch, chosen.session_id) | {"cursor": _CURSORS.at(position)} for position, stretch in page]


def _label(versions: Versions, relation: str) -> str:
    name = tidy_label(relation)
    known = versions.adopted.catalog.find("relation", name)
    return known.label if known else name


def _entities(memory: Memory, versions: Versions, given: object) -> list[Node]:
    if isinstance(given, str) and not entity_lookup.is_entity_id(given):
        return entity_lookup.named(memory, memory.corrections(versions.vocabulary()), given)
    return [entity_lookup.entity(memory, given, "options.entity")]


def _row(memory: Memory, stretch: Stretch, session_id: Id | None) -> Row:
    def end(name: str, node: Node) -> Row:
        text, label, entity_id = map(node.get, ("text", "entity_type", "entity_id"))
        if node.id == memory.user.id:
            text, label, entity_id = USER, USER, None
        return {name: text, f"{name}_type": label, f"{name}_id": entity_id, f"{name}_node": node}

    first = stretch.edges[0]
    valued = first.end.properties() if first.end.get("entity_type") in VALUE_TYPES else {}
    return {
        **end("head", first.start),
        "relation": first.type,
        **end("tail", first.end),
        **{name: valued.get(name) for name in ("value", "unit", "currency")},
        "value_end": valued.get("end"),
        "stance": stretch.stance,
        "valid_at": first.get("valid_at"),
        "superseded": stretch.ended_at is not None,
        "superseded_at": stretch.ended_at,
        # A dump writes 1.0 as an integer.
        "confidence": float(max(edge.get("confidence") for edge in stretch.edges)),
        "evidence": [{name: edge.get(name) for name in _OF_EVIDENCE} for edge in stretch.evidence(session_id)],
        "edge": first,
    }
