"""Scores every passage of a user against a question, and picks the best.

1. A passage's own score adds two standardised signals: the cosine of its embeddings, and BM25 of its words.
2. It borrows from its context: the turns before and after it, and its session.
3. The sums are scaled, so that the best is 1.
4. Preferences raise or lower that: for a speaker or a time that the question names, for people over the assistant,
   for facts that it names, and for what was said later.

A passage is returned only if it is in scope, and matches by itself or answers a question that does. In a large memory
something always matches a little, so only a few are returned unless one matches clearly.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.api.sidecar_messages import Calibration
from hygm_procedures.recall import borrowing, signals
from hygm_procedures.recall.block import Floats, Integers, Mask, PassageColumn, TurnColumn
from hygm_procedures.recall.bm25 import PASSAGE_LENGTH_PENALTY, SESSION_LENGTH_PENALTY, bm25, sum_by_session
from hygm_procedures.recall.index import Index, Occurrences
from hygm_procedures.recall.periods import NEAR
from hygm_procedures.recall.scope import Scope
from hygm_procedures.recall.terms import speaker_hash, term_hash, value_hash
from hygm_procedures.recall.words import stems

# These were chosen on the tuning halves of benchmarks/recall.py. Meaning has the weight 1.
WORDS_WEIGHT = 0.35
SESSION_WORDS_WEIGHT = 0.45
"""A session's words count because the words of a question are often spread over several turns."""

ASSISTANT_FACTOR = 0.5
ASSISTANT_SHARE = 0.2
"""How much the assistant's passages count as context. Its long answers have something for almost any question."""
OTHER_SPEAKER_FACTOR = 0.7
"""What is left of a passage's score when the question names a speaker, and somebody else said it."""
SPEAKER_BONUS = 0.1
PERIOD_GAIN = 0.4
PERIOD_BONUS = 0.05
FACTS_BONUS = 0.03
RECENCY_GAIN = 0.02
SAME_SESSION_FACTOR = 0.94
"""A score is multiplied by this for each better passage of its session, so that ten rows reach several sessions."""
_MOST_COUNTED_IN_A_SESSION = 8
_CANDIDATES_PER_HIT = 10
RERANKER_BONUS = 0.4

MIN_SHARE_OF_WORDS = 0.6
"""A passage clearly matches by words if it has this share of the question's."""
MOST_DOUBTFUL_HITS = 3
"""No more passages are returned for a question that none matches clearly."""


class Hit(NamedTuple):
    """A ranked passage: its turn's key, its offsets in that turn's text, and its score."""

    turn: str
    start: int
    end: int
    score: float
    has_relations: bool
    answers: str | None
    """The key of the turn just before, if somebody else asked something in it."""
    is_lowered: bool
    """Whether it counts for less because the assistant said it."""


class Ranking:
    """The scores of one question. Call the `add_` and `prefer_` methods that apply, and then `best`.

    The arrays here have an item for each passage, unless their names say otherwise. Most are masks, since in a
    large memory each array of numbers takes a call measurable time just to allocate.
    """

    def __init__(self, index: Index, scope: Scope) -> None:
        self._index = index
        self._visible_turns = scope.visible_turns(index)
        self._wanted_turns = self._visible_turns & scope.wanted_turns(index)
        self._visible = self._visible_turns[index.turn_of_passage]
        self._session = index.session_of_passage
        count = len(index.passages)
        self._matched = np.zeros(count, np.bool_)
        self._has_meaning = False
        self._has_a_clear_match = False
        self._by_named_speaker = np.zeros(count, np.bool_)
        self._mentions_named_speaker = np.zeros(count, np.bool_)
        self._lowered = np.zeros(count, np.bool_)
        self._has_several_words = np.zeros(count, np.bool_)
        self._own_scores = np.zeros(count)
        self._scores_of_sessions = np.zeros(self._session.max(initial=0) + 1)
        self._fact_scores: Floats | None = None
        self._nearness: Floats | None = None
        self._asks_only_about_a_period = False

    def add_terms(self, word_terms: list[int], fact_terms: list[int]) -> None:
        """Add the scores for the question's words, and for its names and relations. Call `prefer_people` first."""
        # Every search visits every block, so one search serves both.
        occurrences = self._index.occurrences(word_terms + fact_terms)
        is_word = occurrences.terms < len(word_terms)
        words = occurrences.where(is_word)
        self._add_words(words, len(word_terms))
        self._add_session_words(words)
        self._add_facts(occurrences.where(~is_word))

    def _add_words(self, occurrences: Occurrences, word_count: int) -> None:
        words_found = np.bincount(occurrences.documents, minlength=len(self._visible))
        self._has_several_words = words_found > 1
        if self.any_visible(words_found >= max(1, MIN_SHARE_OF_WORDS * word_count)):
            self._has_a_clear_match = True
        lengths = self._index.passages[:, PassageColumn.LENGTH]
        scores = bm25(occurrences, lengths, self._visible, PASSAGE_LENGTH_PENALTY)
        self._matched |= scores > 0
        self._own_scores += WORDS_WEIGHT * signals.standardised_words(scores, self._visible)

    def _add_session_words(self, occurrences: Occurrences) -> None:
        shares = self._context_shares()
        lengths = np.bincount(self._session, weights=self._index.passages[:, PassageColumn.LENGTH] * shares)
        scores = bm25(sum_by_session(occurrences, shares, self._session), lengths, lengths > 0, SESSION_LENGTH_PENALTY)
        self._scores_of_sessions = SESSION_WORDS_WEIGHT * signals.standardised_words(scores, lengths > 0)

    def _add_facts(self, occurrences: Occurrences) -> None:
        scores = bm25(occurrences, np.ones(len(self._visible)), self._visible, length_penalty=0)
        if scores.any():
            self._matched |= scores > 0
            self._has_a_clear_match = True
            self._fact_scores = scores / scores.max()

    def add_meaning(self, model: str, vector: NDArray[np.float32], calibration: Calibration) -> int:
        """Add the scores for the question's embedding, and return how many passages in scope have none to compare."""
        cosines = self._index.cosines(model, vector)
        embedded = self._visible & ~np.isnan(cosines)
        if embedded.any():
            cosines = cosines[embedded]
            self._has_meaning = True
            self._matched[embedded] |= cosines >= signals.matching_cosine(calibration)
            if signals.has_a_clear_match(cosines, calibration):
                self._has_a_clear_match = True
            self._own_scores[embedded] += signals.standardised_cosines(cosines, calibration)
        return int(self._visible.sum() - embedded.sum())

    def prefer_speakers(self, words: list[str]) -> list[str]:
        """Prefer what was said by anyone with one of these words in their name.

        If that is just one speaker, return those of the words that name them.
        """
        if (self._index.turns[:, TurnColumn.SPEAKER] == speaker_hash(None)).all():
            return []
        terms, passages, _ = self._index.occurrences([term_hash("speaker", word) for word in words])
        terms, passages = terms[self._visible[passages]], passages[self._visible[passages]]
        if len(passages) == 0:
            return []
        self._by_named_speaker[passages] = True
        name_words = [words[term] for term in np.unique(terms)]
        name_terms = [term_hash("word", word_stem) for word_stem in stems(" ".join(name_words))]
        self._mentions_named_speaker[self._index.occurrences(name_terms).documents] = True
        speakers = self._index.turns[self._index.turn_of_passage[passages], TurnColumn.SPEAKER]
        return name_words if speakers.min() == speakers.max() else []

    def prefer_people(self) -> None:
        """Lower the assistant's passages, unless the question names their speaker. Call `prefer_speakers` first."""
        by_assistant = (self._index.turns[:, TurnColumn.ROLE] == value_hash("assistant"))[self._index.turn_of_passage]
        self._lowered = by_assistant & ~self._by_named_speaker

    def prefer_period(self, nearness: Floats, *, asks_only_about_it: bool) -> None:
        """Prefer the passages that are near the question's time. If it asks about nothing else, they all match."""
        self._nearness = nearness
        self._asks_only_about_a_period = asks_only_about_it
        if asks_only_about_it:
            self._matched |= nearness >= NEAR
            self._has_a_clear_match = True

    def any_visible(self, passages: Mask) -> bool:
        """Tell whether any of these passages may be seen."""
        return bool((passages & self._visible).any())

    def holds(self, turn_key: str) -> bool:
        """Tell whether the turn with this key may be returned."""
        turn = self._index.turn_with_key(turn_key)
        return turn is not None and bool(self._wanted_turns[turn])

    def best(self, count: int) -> Iterator[Hit]:
        """Yield up to `count` matching passages, best first. Of two with the same score, the later comes first."""
        index = self._index
        if not self._visible.any():
            return
        relevance = self._relevance()
        asking_turn = self._asking_turns()
        rows = np.flatnonzero(self._matching(asking_turn) & self._wanted_turns[index.turn_of_passage])
        if self._has_meaning and not self._has_a_clear_match:
            count = MOST_DOUBTFUL_HITS
        scores = self._after_preferences(rows, relevance[rows])
        rows, scores = self._best_rows(rows, scores, _CANDIDATES_PER_HIT * count)
        rows, scores = self._best_rows(rows, scores * _same_session_factors(self._session[rows]), count)
        for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
            passage = index.passages[row].tolist()
            turn = int(index.turn_of_passage[row])
            yield Hit(
                turn=index.key_of(turn),
                start=passage[PassageColumn.START],
                end=passage[PassageColumn.END],
                score=score,
                has_relations=bool(passage[PassageColumn.HAS_RELATIONS]),
                answers=index.key_of(int(asking_turn[turn])) if asking_turn[turn] >= 0 else None,
                is_lowered=bool(self._lowered[row]),
            )

    def _best_rows(self, rows: Integers, scores: Floats, count: int) -> tuple[Integers, Floats]:
        """Return the best `count` of these rows in order, and their scores. `scores` has an item for each row."""
        if len(rows) > count:
            # Drop the rows that cannot be among the best, so that only a few need sorting.
            kept = scores >= np.partition(scores, -count)[-count]
            rows, scores = rows[kept], scores[kept]
        turns = self._index.turns[self._index.turn_of_passage[rows]]
        best = np.lexsort((-turns[:, TurnColumn.POSITION], -turns[:, TurnColumn.AT], -scores))[:count]
        return rows[best], scores[best]

    def _asking_turns(self) -> Integers:
        """Return for each turn the one just before it, if that is visible and somebody else asks in it, or else -1."""
        questions, replies = self._index.questions_and_replies
        roles, speakers = self._index.turns[:, TurnColumn.ROLE], self._index.turns[:, TurnColumn.SPEAKER]
        another_voice = (roles[questions] != roles[replies]) | (speakers[questions] != speakers[replies])
        answered = another_voice & self._visible_turns[questions]
        asking_turn = np.full(len(self._index.turns), -1)
        asking_turn[replies[answered]] = questions[answered]
        return asking_turn

    def _matching(self, asking_turn: Integers) -> Mask:
        """Return whether each passage matches, or starts the answer to a turn whose last passage does."""
        turn_of_passage = self._index.turn_of_passage
        changes_turn = turn_of_passage[1:] != turn_of_passage[:-1]
        is_first, is_last = np.append(True, changes_turn), np.append(changes_turn, True)
        matching_turns = turn_of_passage[self._matched & is_last]
        answers: Mask = is_first & np.isin(asking_turn, matching_turns)[turn_of_passage]
        return self._matched | answers

    def _context_shares(self) -> Floats:
        """Return how much each passage counts as context for the others."""
        return np.where(self._lowered, ASSISTANT_SHARE, 1.0) * self._visible

    def _relevance(self) -> Floats:
        """Return each passage's own score with what it borrows, scaled so that the best visible one has 1."""
        shares = self._context_shares()
        scores = borrowing.from_neighbours(self._index, self._own_scores, shares)
        scores += borrowing.from_session(self._index, self._own_scores, shares)
        scores += self._scores_of_sessions[self._session]
        scores += self._own_scores
        scores /= scores[self._visible].max() or 1
        return scores

    def _after_preferences(self, rows: Integers, scores: Floats) -> Floats:
        """Return these rows' scores after the preferences. Only the rows that match are worth that work."""
        if self._by_named_speaker.any():
            # "Dana is Priya's manager" is about Priya, but "Thanks, Priya!" has no other word of the question.
            is_about_them = self._mentions_named_speaker & self._has_several_words
            is_theirs = self._by_named_speaker | is_about_them
            scores = np.where(is_theirs[rows], scores + SPEAKER_BONUS, scores * OTHER_SPEAKER_FACTOR)
        scores = np.where(self._lowered[rows], scores * ASSISTANT_FACTOR, scores)
        scores *= 1 + RECENCY_GAIN * self._recency(rows)
        if self._nearness is not None:
            nearness = self._nearness[rows]
            scores = scores * (1 + PERIOD_GAIN * nearness) + PERIOD_BONUS * nearness
            if self._asks_only_about_a_period:
                scores += nearness
        if self._fact_scores is not None:
            scores += FACTS_BONUS * self._fact_scores[rows]
        return scores

    def _recency(self, rows: Integers) -> Floats:
        """Return how late each of these rows was said, from 0 for the first visible turn to 1 for the last."""
        said_at = self._index.turns[:, TurnColumn.AT]
        first, last = said_at[self._visible_turns].min(), said_at[self._visible_turns].max()
        recency: Floats = (said_at[self._index.turn_of_passage[rows]] - first) / max(last - first, 1)
        return recency


def reranked(hits: list[Hit], scores: list[float]) -> list[Hit]:
    """Return the hits, best first, after adding a reranker's scores to the first ones, which are those that it read."""
    lowest, spread = min(scores), max(scores) - min(scores)
    raised = []
    for hit, score in zip(hits, scores, strict=False):
        bonus = RERANKER_BONUS * (score - lowest) / (spread or 1)
        if hit.is_lowered:
            bonus *= ASSISTANT_FACTOR
        raised.append(hit._replace(score=hit.score + bonus))
    return sorted(raised, key=lambda hit: -hit.score) + hits[len(raised) :]


def _same_session_factors(sessions: Integers) -> list[float]:
    """Return the factor for each of some passages, given their sessions in the order of their scores."""
    seen: Counter[int] = Counter()
    factors = []
    for session in sessions.tolist():
        factors.append(SAME_SESSION_FACTOR ** min(seen[session], _MOST_COUNTED_IN_A_SESSION))
        seen[session] += 1
    return factors
