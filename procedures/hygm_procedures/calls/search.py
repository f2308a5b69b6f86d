"""Runs one question of `recall`: reads it, ranks the user's passages, and builds items from the best."""

from datetime import UTC, datetime

import numpy as np

from hygm_procedures.api.procedures.recall import RecallOptions, TurnOfSession
from hygm_procedures.api.turns import canonical_role
from hygm_procedures.calls.query_analyzer import QueryAnalyzer
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.recall import periods
from hygm_procedures.recall.block import Floats
from hygm_procedures.recall.index import Index
from hygm_procedures.recall.passages import MAX_PASSAGE_LENGTH
from hygm_procedures.recall.question import Question, asks_only_about_a_time, in_the_first_person, possible_speakers
from hygm_procedures.recall.ranking import Hit, Ranking
from hygm_procedures.recall.scope import Scope
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.recall.found_turns import FoundTurns
from hygm_procedures.store.recall.recall_items import RecallItem, RecallItemBuilder
from hygm_procedures.store.recall.repeated_items import tidied

_SPARE_HITS = 40
"""More passages are ranked than there are rows, because several of them can give the same row."""
_MIN_SPARE_HITS = 5


def search(
    memory: Memory, vocabulary: Vocabulary, index: Index, analyzer: QueryAnalyzer, query: str, options: RecallOptions
) -> list[RecallItem]:
    """Return the items that bear on the query, best first. There are enough to fill the options' limits."""
    ranking = Ranking(index, _scope(options))
    nearness = _nearness(index, ranking, analyzer, query, options)
    wording = _wording(query, found_its_time=nearness is not None)
    corrections = memory.corrections(vocabulary)
    question = Question.of(wording, vocabulary.adopted, corrections)
    if "facts" not in options.signals:
        question = question._replace(names=set(), relations=set())

    speakers_name = ranking.prefer_speakers(possible_speakers(wording))
    if not question.about_the_assistant:
        ranking.prefer_people()
    if nearness is not None:
        ranking.prefer_period(nearness, asks_only_about_it=asks_only_about_a_time(query, speakers_name))
    as_they_would_ask = in_the_first_person(wording, speakers_name) if speakers_name else wording
    meaning_failed = "meaning" in options.signals and not analyzer.add_meaning(as_they_would_ask, ranking)
    word_terms = question.word_terms() if "words" in options.signals or meaning_failed else []
    ranking.add_terms(word_terms, question.fact_terms())

    turns = FoundTurns(memory, vocabulary, corrections)
    hits = analyzer.rerank(query, list(ranking.best(2 * options.limit + _SPARE_HITS)), turns)
    builder = RecallItemBuilder(memory, turns, options.as_of, ranking.holds)
    # Reading a turn costs far more than ranking it, so the spare hits are read only if the first ones fall short.
    items: list[RecallItem] = []
    for batch in _batches(hits, options):
        for hit in batch:
            builder.add(hit, question.fit)
        items = tidied(builder.items(), question.stems, days_matter=nearness is not None)
        if len(items) >= options.limit or sum(len(item.text) for item in items) >= options.max_chars:
            break
    return items


def _wording(query: str, *, found_its_time: bool) -> str:
    """Return the words to search for. Those that only say how long ago would match turns about any other subject."""
    if found_its_time:
        return periods.without_relative_phrases(query)
    if asks_only_about_a_time(query, name_words=()):
        return query
    return periods.without_counted_phrases(query)


def _batches(hits: list[Hit], options: RecallOptions) -> tuple[list[Hit], list[Hit]]:
    """Split the hits after those that would fill the rows, or their room, twice over."""
    characters = 0
    for count, hit in enumerate(hits):
        if count >= 2 * options.limit + _MIN_SPARE_HITS or characters >= 2 * options.max_chars + MAX_PASSAGE_LENGTH:
            return hits[:count], hits[count:]
        characters += hit.end - hit.start
    return hits, []


def _nearness(
    index: Index, ranking: Ranking, analyzer: QueryAnalyzer, query: str, options: RecallOptions
) -> Floats | None:
    """Return how near each passage is to a time that the query names, or None if none is near such a time."""
    now = options.now or options.as_of or datetime.now(UTC)
    by_period = [periods.nearness(index, period, now.tzinfo) for period in analyzer.find_periods(query, now.date())]
    if not by_period:
        return None
    nearness: Floats = np.max(by_period, axis=0)
    return nearness if ranking.any_visible(nearness >= periods.NEAR) else None


def _scope(options: RecallOptions) -> Scope:
    """Return the turns that the options allow. `as_of` also rules out what was said after it."""
    excluded_turns = [
        (turn.session_id, turn.turn_id) if isinstance(turn, TurnOfSession) else (None, turn)
        for turn in options.exclude_turns or ()
    ]
    return Scope(
        since=options.since,
        until=min((time for time in (options.as_of, options.until) if time is not None), default=None),
        sessions=options.sessions,
        tags=options.tags,
        exclude_sessions=options.exclude_sessions or (),
        exclude_turns=excluded_turns,
        roles=None if options.roles is None else [canonical_role(role) for role in options.roles],
        speakers=options.speakers,
    )
