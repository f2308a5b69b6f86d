"""Gives the spans of new turns their values, and the relations their stance."""

from collections.abc import Sequence
from dataclasses import replace

from hygm_procedures.api.sidecar_client import SidecarCalls
from hygm_procedures.api.spans import Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import VALUE_TYPES, Value, Wording
from hygm_procedures.core.errors import HygmError, SidecarBusyError
from hygm_procedures.facts.sentences import Sentences
from hygm_procedures.facts.stance import judge
from hygm_procedures.ontology.catalog import Catalog

LONGEST_VALUE = 100


def annotated(sidecar: SidecarCalls, catalog: Catalog, turns: Sequence[Turn]) -> tuple[list[Turn], list[str]]:
    """Also gives warnings. Without the sidecar, spans keep the values that they have."""
    wordings = [[_wording(span, turn, catalog) for span in turn.extraction.entities] for turn in turns]
    asked = list(dict.fromkeys(each for row in wordings for each in row if each))
    values: dict[Wording | None, Value | None] = {}
    warnings = []
    try:
        values |= zip(asked, sidecar.values(asked) if asked else (), strict=True)
    except SidecarBusyError:
        raise
    except HygmError as error:
        warnings.append(f"dates, times and amounts have no value until hygm.reextract: {error}")

    def annotate(turn: Turn, row: list[Wording | None]) -> Turn:
        spans = tuple(
            span.model_copy(update={"value": values[wording]}) if wording in values else span
            for span, wording in zip(turn.extraction.entities, row, strict=True)
        )
        sentences = Sentences(turn.text)
        relations = tuple(
            each.model_copy(
                update={"stance": each.stance or judge(sentences, each.label, spans[each.head], spans[each.tail])}
            )
            for each in turn.extraction.relations
        )
        return replace(turn, extraction=turn.extraction.model_copy(update={"entities": spans, "relations": relations}))

    return list(map(annotate, turns, wordings)), warnings


def _wording(span: Span, turn: Turn, catalog: Catalog) -> Wording | None:
    label = (catalog.find("node", span.label) or span).label
    if label not in VALUE_TYPES or span.end - span.start > LONGEST_VALUE:
        return None
    return Wording(label=label, text=turn.text[span.start : span.end], today=turn.at.date())
