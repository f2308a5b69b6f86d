"""`recall`, which finds what to put in a prompt, and `reindex`, which fills its index."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice

from hygm_procedures.api.blobs import language_of
from hygm_procedures.api.procedures.recall import RecalledRow, RecallOptions, Reindexed, ReindexOptions
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.turns import canonical_role
from hygm_procedures.api.values import Days, Wording
from hygm_procedures.calls.context import Context
from hygm_procedures.calls.extraction import embed_texts
from hygm_procedures.core.errors import HygmError, InvalidArgumentError, RecallOffError
from hygm_procedures.core.schema import KeyKind
from hygm_procedures.recall import periods, vectors
from hygm_procedures.recall.ranking import Ranking, Scope
from hygm_procedures.recall.terms import Question
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.jobs.job_nodes import Jobs, count_queued_messages
from hygm_procedures.store.memory.stored_nodes import StoredTurn
from hygm_procedures.store.recall import recall_index
from hygm_procedures.store.recall.recall_index import read_blocks
from hygm_procedures.store.recall.recall_items import RecallItem, RecallItemBuilder

LONGEST_QUERY = 2000
"""Of a longer text, only this many characters at its end are searched for."""

_SPARE_HITS = 40
"""More passages are read than there are rows, because several of them can give the same row."""

_CHECKS_PER_EMBEDDING = 50
"""`reindex` can check this many turns that need nothing in the time that it takes to embed one."""


def recall(
    context: Context, user: object, text: object, options: object = None, jobs: Jobs = None
) -> list[RecalledRow]:
    options = RecallOptions.of(options)
    if not isinstance(text, str | None):
        raise InvalidArgumentError("text must be a string")
    _require_index(context)
    memory, versions = context.open(user)
    query = (text or "").strip()[-LONGEST_QUERY:]
    blocks = read_blocks(memory) if query else []
    if not blocks:
        return []

    analyzer = QueryAnalyzer(context)
    vocabulary = versions.vocabulary()
    period, query_without_period = analyzer.find_period(query, options.now)
    question = Question.of(query_without_period, vocabulary.adopted, memory.corrections(vocabulary))
    if "facts" not in options.signals:
        question = question._replace(names=set(), relations=set())

    ranking = Ranking(blocks, _scope(options, period))
    meaning_failed = "meaning" in options.signals and not analyzer.add_meaning(query, ranking)
    if "words" in options.signals or meaning_failed:
        ranking.add_words(question.word_terms())
    ranking.add_facts(question.fact_terms())
    hits = ranking.best(2 * options.limit + _SPARE_HITS)
    items = RecallItemBuilder(memory, vocabulary, options.as_of, ranking.holds).build(hits, question.fit)

    warnings = analyzer.warnings
    unindexed = memory.stored.turn_count - sum(len(block.keys) for block in blocks)
    if unindexed > 0:
        warnings.append(f"{unindexed} turns are not in the index; call hygm.reindex")
    queued = count_queued_messages(context.graph, jobs, memory.names.user_id)
    return [_row(item, queued, warnings) for item in islice(_items_that_fit(items, options.max_chars), options.limit)]


class QueryAnalyzer:
    """Asks the sidecar about a query's meaning and its time. It waits briefly, and a failure is only a warning."""

    def __init__(self, context: Context) -> None:
        settings = context.settings.model_copy(update={"sidecar_timeout": context.settings.recall_timeout})
        self._sidecar = Sidecar(settings, context.graph.check_abort, questions=True)
        self.warnings: list[str] = []

    def find_period(self, query: str, now: datetime | None) -> tuple[periods.Period | None, str]:
        """Return the period that the query names, if any, and the query without those words.

        A query that names two times, perhaps to compare them, has no period.
        """
        if now is None:
            return None, query
        phrases = list(periods.PHRASE.finditer(query))
        if len(phrases) != 1:
            return None, query
        try:
            (days,) = self._sidecar.values([Wording(label="Date", text=phrases[0].group(), today=now.date())])
        except HygmError as error:
            self.warnings.append(f"the time in the text was not read: {error}")
            return None, query
        period = periods.Period.of(phrases[0], days, now) if isinstance(days, Days) else None
        if period is None:
            return None, query
        return period, periods.PHRASE.sub("", query)

    def add_meaning(self, query: str, ranking: Ranking) -> bool:
        """Add the query's embedding to the ranking, and tell whether that was possible."""
        language = language_of(query).strip()
        if not language:
            return False
        try:
            reply = self._sidecar.embed([language])
        except HygmError as error:
            self.warnings.append(f"ranked by words, without meaning: {error}")
            return False
        unembedded = ranking.add_meaning(vectors.tag(reply.model), vectors.as_floats(reply.vectors[0]))
        if unembedded:
            self.warnings.append(f"{unembedded} passages have no vector of {reply.model}; call hygm.reindex")
        return True


def _scope(options: RecallOptions, period: periods.Period | None) -> Scope:
    """Return the turns that the options allow. `as_of` also rules out what was said after it."""
    until = min((time for time in (options.as_of, options.until) if time is not None), default=None)
    roles = None if options.roles is None else tuple(canonical_role(role) for role in options.roles)
    return Scope(options.since, until, period, options.sessions, roles)


def _items_that_fit(items: Iterable[RecallItem], max_chars: int) -> Iterator[RecallItem]:
    """Yield items until one does not fit. Only a first item is ever cut short.

    None is skipped, so that a superseded fact never comes without its successor, which ranks above it.
    """
    room = max_chars
    for rank, item in enumerate(items):
        if len(item.text) > room:
            if rank == 0:
                yield replace(item, text=item.text[: room - 1] + "…")
            return
        room -= len(item.text)
        yield item


def _row(item: RecallItem, queued: int | None, warnings: list[str]) -> RecalledRow:
    return RecalledRow(
        kind=item.kind,
        text=item.text,
        score=item.score,
        valid_at=item.turn.at,
        superseded=item.ending is not None,
        superseded_at=item.ending.at if item.ending else None,
        session_id=item.turn.session_id,
        turn_id=item.turn.turn_id,
        role=item.turn.role,
        turn=item.node,
        queued=queued,
        warnings=warnings,
    )


def reindex(context: Context, user: object, options: object = None) -> Reindexed:
    """Embed the next turns that are not in the index, or that another model embedded, and note where to go on."""
    limit = ReindexOptions.of(options).limit
    _require_index(context)
    memory, _ = context.open(user)
    if not memory.exists:
        return Reindexed(turns=0, remaining=0)
    model = vectors.tag(context.sidecar.embed(["Which model is this?"]).model)

    last_key = memory.stored.reindex_after or ""
    remaining = 0
    outdated: list[Node] = []
    for checked, (key, node) in enumerate(memory.nodes.walk(KeyKind.TURN, last_key)):
        if len(outdated) == limit or checked == limit * _CHECKS_PER_EMBEDDING:
            remaining = max(1, (memory.stored.reindex_remaining or memory.stored.turn_count) - checked)
            break
        turn = StoredTurn(node)
        if turn.shelf is None or vectors.model_of(turn.vectors, turn.text) != model:
            outdated.append(node)
        last_key = key

    turns = [StoredTurn(node) for node in outdated]
    embeddings = embed_texts(context, [turn.text for turn in turns])
    for turn in turns:
        turn.vectors = embeddings[turn.text]
    recall_index.index_turns(memory, outdated)
    memory.stored.reindex_after = last_key if remaining else None
    memory.stored.reindex_remaining = remaining or None
    return Reindexed(turns=len(outdated), remaining=remaining)


def _require_index(context: Context) -> None:
    if not context.settings.recall_index:
        raise RecallOffError("HYGM_RECALL_INDEX is off; turn it on in Memgraph's environment, and call hygm.reindex")
