"""Sets each insight's `position_hint`: how far through its episode it was said, from 0 to 1."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from hygm_procedures.corpus.artifacts import Json, nodes_of
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.rules import evidence_edge_types


def set_position_hints(episode: Episode, insights_document: Json) -> None:
    """Place each insight at the mean start of its quotes.

    An insight keeps what its file says if it has no timed quote, or if the episode's length is not known.
    """
    length_ms = _episode_length_ms(episode)
    if not length_ms:
        return
    quotes_by_insight = _quotes_by_insight_id(insights_document)
    for insight in nodes_of(insights_document, "Insight"):
        starts_ms = _valid_times(quotes_by_insight[insight["id"]], "timestamp_start_ms")
        if starts_ms:
            insight["properties"]["position_hint"] = position_hint(fmean(starts_ms), length_ms)


def position_hint(start_ms: float, length_ms: float) -> float:
    return round(min(1.0, start_ms / length_ms), 4)


def _quotes_by_insight_id(insights_document: Json) -> defaultdict[str, list[Json]]:
    """Return the quotes that support each insight. A quote counts once, even if the file repeats its edge."""
    quotes_by_id = {quote["id"]: quote for quote in nodes_of(insights_document, "Quote")}
    evidence_edges = [edge for edge in insights_document["edges"] if edge["type"] in evidence_edge_types()]
    insight_quote_pairs = {(edge["from"], edge["to"]) for edge in evidence_edges}
    quotes_by_insight = defaultdict(list)
    for insight_id, quote_id in insight_quote_pairs:
        if quote_id in quotes_by_id:
            quotes_by_insight[insight_id].append(quotes_by_id[quote_id])
    return quotes_by_insight


def _episode_length_ms(episode: Episode) -> float:
    """Return the episode's stated duration, or else the end of its last segment, or else of its last quote, or 0."""
    for document in episode.documents():
        for duration_ms in _valid_times(nodes_of(document, "Episode"), "duration_ms"):
            if duration_ms:
                return duration_ms
    last_segment_end = max((segment.end for segment in episode.segments or ()), default=0)
    if last_segment_end:
        return 1000 * last_segment_end
    quotes = nodes_of(episode.document("gi"), "Quote")
    return max(_valid_times(quotes, "timestamp_end_ms"), default=0)


def _valid_times(nodes: Iterable[Json], property_name: str) -> list[float]:
    """Return the values of this property that can be times in milliseconds. A file can hold anything there."""
    values = [node["properties"].get(property_name) for node in nodes]
    return [value for value in values if type(value) in (int, float) and 0 <= value < 1e15]
