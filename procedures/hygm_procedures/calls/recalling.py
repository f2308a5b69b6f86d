"""`recall`: what to put in a prompt."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Annotated, Literal, get_args

from pydantic import Field

from hygm_procedures.api.blobs import language_of
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.turns import canonical_role
from hygm_procedures.api.values import Days, Wording
from hygm_procedures.calls.context import Context, OneOrMore, Options, Row
from hygm_procedures.calls.indexing import require_index
from hygm_procedures.core.errors import HygmError, InvalidArgumentError
from hygm_procedures.core.ids import GivenId
from hygm_procedures.core.job_states import UNFINISHED
from hygm_procedures.core.times import Time
from hygm_procedures.recall import periods, vectors
from hygm_procedures.recall.ranking import Ranking, Scope
from hygm_procedures.recall.terms import Question
from hygm_procedures.store.jobs.job_nodes import Jobs, find_jobs
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.recall.recall_items import RecallItem, RecallItemBuilder, blocks_of

Signal = Literal["words", "meaning", "facts"]

HEARD = 2000
"""Of a longer text, only this many characters at its end are searched for."""
_SPARE_HITS = 40


class RecallOptions(Options):
    limit: int = Field(default=10, ge=1, le=1000)
    max_chars: int = Field(default=4000, ge=1)
    as_of: Time | None = None
    since: Time | None = None
    until: Time | None = None
    now: Time | None = None
    sessions: Annotated[tuple[GivenId, ...], OneOrMore] | None = None
    roles: Annotated[tuple[str, ...], OneOrMore] | None = None
    signals: Annotated[tuple[Signal, ...], OneOrMore] = Field(default=get_args(Signal), min_length=1)

    def scope(self, period: periods.Period | None) -> Scope:
        until = min(filter(None, (self.as_of, self.until)), default=None)
        return Scope(self.since, until, period, self.sessions, self.roles and tuple(map(canonical_role, self.roles)))


def recall(context: Context, user: object, text: object, options: object = None, jobs: Jobs = None) -> list[Row]:
    chosen = RecallOptions.of(options)
    if not isinstance(text, str | None):
        raise InvalidArgumentError("text must be a string")
    require_index(context)
    memory, versions = context.open(user)
    if not (text := (text or "").strip()[-HEARD:]) or not (blocks := blocks_of(memory)):
        return []
    listener, vocabulary = QueryAnalyzer(context), versions.vocabulary()
    period, words = listener.period(text, chosen.now)
    question = Question.of(words, vocabulary.adopted, memory.corrections(vocabulary))
    ranking = Ranking(blocks, chosen.scope(period))
    understood = "meaning" in chosen.signals and listener.add_meaning(text, ranking)
    if "words" in chosen.signals or ("meaning" in chosen.signals and not understood):
        ranking.add_words(question.word_terms())
    if "facts" not in chosen.signals:
        question = question._replace(names=set(), relations=set())
    ranking.add_facts(question.fact_terms())
    recollection = RecallItemBuilder(memory, vocabulary, chosen.as_of, ranking.holds)
    memos = recollection.of(ranking.best(2 * chosen.limit + _SPARE_HITS), question.fit)
    if (absent := memory.get("turns", 0) - sum(len(block.keys) for block in blocks)) > 0:
        listener.warnings.append(f"{absent} turns are not in the index; call hygm.reindex")
    shared = {"queued": _queued(memory, jobs), "warnings": listener.warnings}
    return [_row(memo) | shared for memo in islice(_within(memos, chosen.max_chars), chosen.limit)]


class QueryAnalyzer:
    """What the sidecar makes of the text. It is waited for briefly, and a failure is only a warning."""

    def __init__(self, context: Context) -> None:
        settings = context.settings.model_copy(update={"sidecar_timeout": context.settings.recall_timeout})
        self._sidecar = Sidecar(settings, context.graph.check_abort, questions=True)
        self.warnings: list[str] = []

    def period(self, text: str, now: datetime | None) -> tuple[periods.Period | None, str]:
        """With the rest of the text. One that names two times, perhaps to compare them, is not narrowed."""
        if now is None or len(phrases := list(periods.PHRASE.finditer(text))) != 1:
            return None, text
        try:
            (days,) = self._sidecar.values([Wording(label="Date", text=phrases[0][0], today=now.date())])
        except HygmError as error:
            self.warnings.append(f"the time in the text was not read: {error}")
            return None, text
        period = periods.Period.of(phrases[0], days, now) if isinstance(days, Days) else None
        return period, periods.PHRASE.sub("", text) if period else text

    def add_meaning(self, text: str, ranking: Ranking) -> bool:
        if not (language := language_of(text).strip()):
            return False
        try:
            reply = self._sidecar.embed([language])
        except HygmError as error:
            self.warnings.append(f"ranked by words, without meaning: {error}")
            return False
        if lacking := ranking.add_meaning(vectors.tag(reply.model), vectors.as_floats(reply.vectors[0])):
            self.warnings.append(f"{lacking} passages have no vector of {reply.model}; call hygm.reindex")
        return True


def _within(memos: Iterable[RecallItem], room: int) -> Iterator[RecallItem]:
    """Whole ones, in order, so that no fact comes without its successor. Only the first is ever cut."""
    for place, memo in enumerate(memos):
        if len(memo.text) > room:
            yield from [replace(memo, text=memo.text[: room - 1] + "…")] * (place == 0)
            return
        room -= len(memo.text)
        yield memo


def _queued(memory: Memory, jobs: Jobs) -> int | None:
    """Without the nodes, it would cost a scan of the database."""
    if jobs is None:
        return None
    found = find_jobs(memory.graph, jobs, user_id=memory.names.user_id)
    return sum(job.get("kind") in ("ingest", "message") and job.get("state") in UNFINISHED for job in found)


def _row(memo: RecallItem) -> Row:
    return {
        "kind": memo.kind,
        "text": memo.text,
        "score": memo.score,
        "valid_at": memo.turn.at,
        "superseded": memo.ending is not None,
        "superseded_at": memo.ending and memo.ending.at,
        "session_id": memo.turn.session_id,
        "turn_id": memo.turn.turn_id,
        "role": memo.turn.role,
        "turn": memo.node,
    }
