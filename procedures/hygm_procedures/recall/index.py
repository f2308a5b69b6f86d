"""Joins a user's blocks into one index for the length of a question."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hygm_procedures.recall.block import Block, Cosines, Floats, Integers, Mask, PassageColumn, TurnColumn, run_starts

WHOLE_PASSAGE_SHARE = 0.2


class Occurrences(NamedTuple):
    """Where terms occur. The three arrays are parallel, with an item for each pair of a term and a document."""

    terms: Integers
    """The term's position in the list that was searched for."""
    documents: Integers
    """The number of a passage, or of a session, that has the term."""
    counts: Floats
    """How often the document has the term."""

    def where(self, kept: Mask) -> "Occurrences":
        """Return the occurrences that the mask keeps."""
        return Occurrences(self.terms[kept], self.documents[kept], self.counts[kept])


class Index:
    """The turns of all the blocks, numbered in one sequence, and their passages, numbered in another.

    A turn's passages are next to each other. A turn that is only white space has none.
    """

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        passage_counts = [len(block.passages) for block in blocks]
        self._first_turns = np.cumsum([0] + [len(block.keys) for block in blocks])
        self._first_passages = np.cumsum([0, *passage_counts])
        # Ranking reads one column at a time, which is quicker when each column is contiguous.
        self.turns = np.empty((self._first_turns[-1], len(TurnColumn)), np.int64, order="F")
        np.concatenate([block.turns for block in blocks], out=self.turns)
        self.passages = np.concatenate([block.passages for block in blocks])
        first_turn_of_block = np.repeat(self._first_turns[:-1], passage_counts)
        self.turn_of_passage: Integers = self.passages[:, PassageColumn.TURN] + first_turn_of_block

    def key_of(self, turn: int) -> str:
        """Return the key of the turn with this number."""
        block_number = int(self._first_turns.searchsorted(turn, "right")) - 1
        return self._blocks[block_number].keys[turn - int(self._first_turns[block_number])]

    def turn_with_key(self, key: str) -> int | None:
        """Return the number of the turn with this key, or None if it is not in the index."""
        for block, first_turn in zip(self._blocks, self._first_turns, strict=False):
            if key in block.keys:
                return int(first_turn) + block.keys.index(key)
        return None

    @cached_property
    def session_of_passage(self) -> Integers:
        """For each passage, the number of its session."""
        return self._session_of_turn[self.turn_of_passage]

    @cached_property
    def adjacent_turns(self) -> tuple[Integers, Integers]:
        """Two parallel arrays: each turn that another follows directly in its session, and that other turn."""
        # A place is a session and a position in one number. Sessions are far apart, so places of two never touch.
        places = (self._session_of_turn << 32) + self.turns[:, TurnColumn.POSITION]
        order = places.argsort(kind="stable")
        is_followed = np.diff(places[order]) == 1
        return order[:-1][is_followed], order[1:][is_followed]

    @cached_property
    def questions_and_replies(self) -> tuple[Integers, Integers]:
        """The pairs of `adjacent_turns` in which the earlier turn asks something."""
        earlier, later = self.adjacent_turns
        pairs = np.flatnonzero(self.turns[:, TurnColumn.ASKS][earlier])
        return earlier[pairs], later[pairs]

    @cached_property
    def _session_of_turn(self) -> Integers:
        """For each turn, a number that the turns of its session share. Some numbers may be unused."""
        # A session's turns are mostly next to each other, so only the first of each run is sorted.
        sessions = self.turns[:, TurnColumn.SESSION]
        starts = run_starts(sessions)
        _, first_runs, session_of_run = np.unique(sessions[starts], return_index=True, return_inverse=True)
        # Numbering a session by its first run keeps the turns nearly in order, which makes `adjacent_turns` quick.
        return np.repeat(first_runs[session_of_run], np.diff(starts, append=len(sessions)))

    def occurrences(self, terms: list[int]) -> Occurrences:
        """Return where the terms occur among the passages."""
        if not terms:
            return Occurrences(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
        # Sorted terms are found sooner. These two arrays have a row for each block, and a column for each term.
        order = np.argsort(terms)
        sorted_terms = np.array(terms, np.uint32)[order]
        positions = np.zeros((len(self._blocks), len(terms)), np.int64)
        terms_there = np.full(positions.shape, -1)
        for number, block in enumerate(self._blocks):
            if len(block.terms):
                positions[number] = block.terms.searchsorted(sorted_terms)
                terms_there[number] = block.terms.take(positions[number], mode="clip")
        block_numbers, columns = np.nonzero(terms_there == sorted_terms)
        found = zip(block_numbers.tolist(), positions[block_numbers, columns].tolist(), strict=True)
        runs = [self._blocks[number].postings_at(position) for number, position in found]
        run_lengths = [len(run) for run in runs]
        rows_in_block, counts = np.concatenate([np.zeros((0, 2), np.int32), *runs]).T
        rows = rows_in_block + np.repeat(self._first_passages[block_numbers], run_lengths)
        return Occurrences(np.repeat(order[columns], run_lengths), rows, counts.astype(np.float64))

    def cosines(self, model: str, vector: NDArray[np.float32]) -> Cosines:
        """Return each passage's cosine to a unit vector, or NaN if this model has not embedded it.

        That blends the cosine of its closest piece with that of all its pieces together.
        """
        cosines = np.full(len(self.passages), np.nan, np.float32)
        of_model, first_passages = [], []
        for block, first_passage in zip(self._blocks, self._first_passages.tolist(), strict=False):
            embeddings = block.embeddings.get(model)
            if embeddings is not None and embeddings.vectors.shape[1] == len(vector):
                of_model.append(embeddings)
                first_passages.append(first_passage)
        if not of_model:
            return cosines

        products = np.concatenate([embeddings.vectors.astype(np.float32) @ vector for embeddings in of_model])
        passage_of_piece = np.repeat(first_passages, [len(embeddings.passages) for embeddings in of_model])
        passage_of_piece += np.concatenate([embeddings.passages for embeddings in of_model])
        sums = np.zeros_like(cosines)
        np.add.at(sums, passage_of_piece, products)
        norms = np.concatenate([embeddings.norms for embeddings in of_model])
        # Unlike `maximum`, `fmax` replaces a NaN.
        np.fmax.at(cosines, passage_of_piece, products / norms)

        embedded = ~np.isnan(cosines)
        whole = sums[embedded] / np.concatenate([embeddings.whole_norms for embeddings in of_model])
        cosines[embedded] = (1 - WHOLE_PASSAGE_SHARE) * cosines[embedded] + WHOLE_PASSAGE_SHARE * whole
        return cosines

    def days(self) -> tuple[Integers, Integers, Integers]:
        """Return three parallel arrays: a passage, and the first and last day of a date that it is about."""
        rows_in_block, first_days, last_days = np.concatenate([block.days for block in self._blocks]).T
        first_passages = np.repeat(self._first_passages[:-1], [len(block.days) for block in self._blocks])
        return rows_in_block + first_passages, first_days, last_days

    def has_one_of_the_tags(self, tag_hashes: list[int]) -> Mask:
        """Return whether each turn has a tag with one of these hashes."""
        rows_in_block, hashes = np.concatenate([block.tags for block in self._blocks]).T
        turns = rows_in_block + np.repeat(self._first_turns[:-1], [len(block.tags) for block in self._blocks])
        return np.bincount(turns[np.isin(hashes, tag_hashes)], minlength=len(self.turns)) > 0
