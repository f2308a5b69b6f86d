"""Adds to judged turns what the sidecar can look up: values, the days on which facts held, and places.

None of these needs a model. If the sidecar fails, the turns keep what they have, and the caller gets a warning. A busy
sidecar is an error instead, which a client retries.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from hygm_procedures.api.spans import Extraction, Place, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import VALUE_TYPES, Days, Value, Wording
from hygm_procedures.calls.context import Context
from hygm_procedures.core.errors import HygmError, SidecarBusyError
from hygm_procedures.facts.dates import TurnDates
from hygm_procedures.facts.judging import TurnText
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.types import RelationType

LONGEST_WORDING = 100
"""A span with more characters than this is not read as a date, a time, an amount or a place."""

Question = TypeVar("Question", bound=Hashable)
Answer = TypeVar("Answer")


def add_details(context: Context, catalog: Catalog, turns: Sequence[Turn]) -> tuple[list[Turn], list[str]]:
    """Return the turns with their values, dates and places, and any warnings."""
    dates_by_turn = [TurnDates(TurnText(turn.text, catalog.known), turn) for turn in turns]
    wordings: list[Wording] = []
    place_names: list[str] = []
    for turn, dates in zip(turns, dates_by_turn, strict=True):
        wordings += _value_wordings(turn, catalog).values()
        wordings += dates.wordings()
        place_names += _place_names(turn, catalog).values()

    warnings: list[str] = []
    values = _look_up(context.sidecar.values, wordings, "dates, times and amounts have no value", warnings)
    places = _look_up(context.sidecar.places, place_names, "no place is known to lie within another", warnings)
    days = {wording: value for wording, value in values.items() if isinstance(value, Days)}

    result = []
    for turn, dates in zip(turns, dates_by_turn, strict=True):
        lookup_failed = wordings and not values
        extraction = dates.without_new_dates() if lookup_failed else dates.with_dates(days)
        extraction = _with_values_and_places(extraction, turn, catalog, values, places)
        result.append(replace(turn, extraction=extraction))
    return result, warnings


def _look_up(
    ask: Callable[[list[Question]], Sequence[Answer]], questions: Iterable[Question], loss: str, warnings: list[str]
) -> dict[Question, Answer]:
    """Return the sidecar's answer to each question. If it fails, return none, and add a warning about the `loss`."""
    distinct = list(dict.fromkeys(questions))
    if not distinct:
        return {}
    try:
        return dict(zip(distinct, ask(distinct), strict=True))
    except SidecarBusyError:
        raise
    except HygmError as error:
        warnings.append(f"{loss} until hygm.reextract: {error}")
        return {}


def _value_wordings(turn: Turn, catalog: Catalog) -> dict[int, Wording]:
    """Return what the sidecar needs in order to parse each date, time or amount, by the index of its span."""
    wordings = {}
    for index, span in enumerate(turn.extraction.entities):
        node_type = catalog.find("node", span.label)
        label = node_type.label if node_type else span.label
        if label in VALUE_TYPES and _is_short(span):
            wordings[index] = Wording(label=label, text=turn.text[span.start : span.end], today=turn.at.date())
    return wordings


def _place_names(turn: Turn, catalog: Catalog) -> dict[int, str]:
    """Return the words of each tail that would end the last one unless the two nest, by the index of its span."""
    names = {}
    for relation in turn.extraction.relations:
        relation_type = catalog.find("relation", relation.label)
        span = turn.extraction.entities[relation.tail]
        is_single_valued = isinstance(relation_type, RelationType) and relation_type.single_valued
        if is_single_valued and not relation.refused and span.label not in VALUE_TYPES and _is_short(span):
            names[relation.tail] = turn.text[span.start : span.end]
    return names


def _is_short(span: Span) -> bool:
    return span.end - span.start <= LONGEST_WORDING


def _with_values_and_places(
    extraction: Extraction,
    turn: Turn,
    catalog: Catalog,
    values: Mapping[Wording, Value | None],
    places: Mapping[str, tuple[Place, ...]],
) -> Extraction:
    spans = list(extraction.entities)
    for index, wording in _value_wordings(turn, catalog).items():
        if wording in values:
            spans[index] = spans[index].replace(value=values[wording])
    for index, name in _place_names(turn, catalog).items():
        if name in places:
            spans[index] = spans[index].replace(places=places[name] or None)
    return extraction.replace(entities=tuple(spans))
