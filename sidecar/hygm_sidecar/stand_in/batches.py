"""Converts generated turns into batches of tensors for training.

The prompt would take up most of every row, so the rows of a batch share one copy of it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, islice
from random import Random
from typing import Any

import torch
from gliner2.joint_ie import JointSchema, compile_schema
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hygm_sidecar.stand_in import grammar, lexicon
from hygm_sidecar.stand_in.model import FIRST_POSITION, MAX_TOKENS, REACH
from hygm_sidecar.stand_in.turns import Mention, Turn, turns
from hygm_sidecar.stand_in.vocabularies import Vocabulary, vocabularies

BATCH_TOKENS = 704
# Each turn is preceded by one of these numbers of the prompt's last tokens. Few are cheap, but in use a turn's first
# words have a whole reach of the prompt before them, and in a short turn that is most of what they see.
_LEAD_TOKENS = (2, 2, 2, 5, 5, 12, REACH - 8)
# The prompt is followed by this many tokens of the first turn.
_TRAIL_TOKENS = 12
# A batch is padded to a multiple of this. `encode` needs whole blocks, and oneDNN compiles a kernel for every shape.
_TOKEN_MULTIPLE = 2 * REACH
_TURNS_SORTED_TOGETHER = 1000
# A relation with no fact in a batch makes it slower, and teaches little. So most prompts keep only a share of those.
_WHOLE_PROMPT_SHARE = 0.15
_IDLE_RELATION_SHARE = 0.3

Span = tuple[int, int]
"""The index of a mention's first word, and the index just past its last word."""
Pair = tuple[int, Span, Span]
"""A relation type's index, a head and a tail."""


@dataclass(frozen=True)
class Batch:
    """The inputs and targets of one training step. The prompt and the turns lie end to end in one run of tokens.

    Queries are numbered as GLiNER2 numbers them: the entity types, then each relation type's head and tail.
    """

    ids: Tensor  # [tokens]
    positions: Tensor  # [tokens]: each token's position id
    sequences: Tensor  # [tokens]: the number of the sequence that each token belongs to
    queries: Tensor  # [queries]: the index of each query's marker token
    words: Tensor  # [rows, words]: the index of each word's first token
    word_mask: Tensor  # [rows, words]: false for padding
    vocabulary: Vocabulary
    spans: Tensor  # [spans, 4]: row, query, start, end
    pairs: Tensor  # [pairs, 7]: row, relation type, head start, head end, tail start, tail end, whether it is a fact


@dataclass(frozen=True)
class _Row:
    """A tokenised turn. `first_tokens` has the index of each word's first token."""

    turn: Turn
    lead_tokens: int
    ids: list[int]
    first_tokens: list[int]
    spans: dict[Mention, Span]


class Batches:
    """An endless iterable of batches. Each holds turns of similar length under one vocabulary."""

    def __init__(self, processor: Any, random: Random) -> None:
        self._processor = processor
        self._random = random
        tokenizer = processor.tokenizer
        self._word_ids = cache(lambda word: tokenizer.convert_tokens_to_ids(tokenizer.tokenize(word)))
        self._turns = turns(grammar.load() | lexicon.rules(tokenizer.get_vocab()), random)
        self._vocabularies = vocabularies(random)
        self._relations_by_tail_kind: dict[str, set[str]] = defaultdict(set)

    def __iter__(self) -> Iterator[Batch]:
        while True:
            rows = [self._tokenise(turn) for turn in islice(self._turns, _TURNS_SORTED_TOGETHER)]
            groups = _group_by_length(rows)
            self._random.shuffle(groups)
            for group in groups:
                yield self._make_batch(group, self._draw_vocabulary(group))

    def _draw_vocabulary(self, rows: list[_Row]) -> Vocabulary:
        """Return the next vocabulary, usually without most of the relations that the rows have no fact of."""
        vocabulary = next(self._vocabularies)
        if self._random.random() < _WHOLE_PROMPT_SHARE:
            return vocabulary
        stated = {fact.relation for row in rows for fact in row.turn.facts}
        kept = []
        for relation in vocabulary.relation_types:
            if stated.intersection(relation.covers) or self._random.random() < _IDLE_RELATION_SHARE:
                kept.append(relation)
        return vocabulary.model_copy(update={"relation_types": tuple(kept) or vocabulary.relation_types})

    def _tokenise(self, turn: Turn) -> _Row:
        """Tokenise the turn, and convert its mentions' character offsets to word indexes."""
        text = turn.text if turn.text.endswith((".", "!", "?")) else f"{turn.text}."
        words, starts, ends = zip(*self._processor.word_splitter(text), strict=True)
        ids_by_word = [self._word_ids(word) for word in words]
        word_starting_at = {start: index for index, start in enumerate(starts)}
        word_ending_at = {end: index for index, end in enumerate(ends)}
        spans = {
            mention: (word_starting_at[mention.start], word_ending_at[mention.end] + 1) for mention in turn.mentions
        }
        return _Row(
            turn,
            lead_tokens=self._random.choice(_LEAD_TOKENS),
            ids=list(chain.from_iterable(ids_by_word)),
            first_tokens=list(accumulate(map(len, ids_by_word[:-1]), initial=0)),
            spans=spans,
        )

    def _make_batch(self, rows: list[_Row], vocabulary: Vocabulary) -> Batch:
        """Lay the prompt and the rows end to end, and collect the rows' target spans and pairs."""
        prompt, markers = self._make_prompt(vocabulary)
        spans: list[tuple[int, ...]] = []
        pairs: list[tuple[int, ...]] = []
        for index, row in enumerate(rows):
            spans += [(index, *span) for span in _target_spans(row, vocabulary)]
            pairs += [(index, *pair) for pair in self._labelled_pairs(row, vocabulary)]

        sequences = [prompt + rows[0].ids[:_TRAIL_TOKENS]]
        token_count = len(sequences[0])
        first_tokens_by_row = []
        for row in rows:
            lead = prompt[-row.lead_tokens :]
            first_tokens_by_row.append(torch.tensor(row.first_tokens) + token_count + len(lead))
            sequences.append(lead + row.ids)
            token_count += len(sequences[-1])
        padding = [0] * (-token_count % _TOKEN_MULTIPLE)
        sequences.append(padding)

        words = pad_sequence(first_tokens_by_row, batch_first=True)
        return Batch(
            ids=torch.tensor(list(chain.from_iterable(sequences))),
            positions=torch.cat([self._random_positions(len(sequence)) for sequence in sequences]),
            sequences=torch.tensor([index for index, sequence in enumerate(sequences) for _ in sequence]),
            queries=torch.tensor(markers),
            words=words,
            word_mask=words > 0,
            vocabulary=vocabulary,
            spans=torch.tensor(spans, dtype=torch.long).view(-1, 4),
            pairs=torch.tensor(pairs, dtype=torch.long).view(-1, 7),
        )

    def _make_prompt(self, vocabulary: Vocabulary) -> tuple[list[int], list[int]]:
        """Return the prompt's token ids, and the index of each query's marker token.

        At most the last two entity types are described, because attention does not reach the other descriptions.
        """
        schema = JointSchema()
        described = vocabulary.entity_types[-2:] if self._random.random() < 0.7 else ()
        for entity in vocabulary.entity_types:
            schema.entity(entity.label, entity.description if entity in described else None)
        endpoint_labels = [vocabulary.entity_types[0].label]
        for relation in vocabulary.relation_types:
            schema.relation(relation.label, endpoint_labels, endpoint_labels)
        record = self._processor.transform_and_format(".", compile_schema(schema).build())
        markers = [position for positions in record.schema_special_positions for position in positions[1:]]
        return record.input_ids[: record.text_word_first_positions[0]], markers

    def _labelled_pairs(self, row: _Row, vocabulary: Vocabulary) -> list[tuple[int, ...]]:
        """Return the pairs to train the relation scorer on: (relation type, *head, *tail, whether it is a fact)."""
        facts = _facts(row, vocabulary)
        user_spans = {span for mention, span in row.spans.items() if mention.kind == "user"}
        user_facts = {(relation, tail) for relation, head, tail in facts if head in user_spans}
        labelled: list[tuple[int, ...]] = []
        for relation, head, tail in self._candidate_pairs(row, facts, vocabulary):
            is_fact = (relation, head, tail) in facts
            # Every first-person word stands for the same user, so picking another of them is not an error.
            repeats_user_fact = head in user_spans and (relation, tail) in user_facts
            if is_fact or not repeats_user_fact:
                labelled.append((relation, *head, *tail, is_fact))
        return labelled

    def _candidate_pairs(self, row: _Row, facts: list[Pair], vocabulary: Vocabulary) -> list[Pair]:
        """Return the facts, each head with the other tails of its relation, and facts with a part swapped at random."""
        pairs = []
        for relation, head, _ in facts:
            pairs += [(relation, head, tail) for other_relation, _, tail in facts if other_relation == relation]
        spans = list(row.spans.values())
        for relation, head, tail in facts:
            pairs += [
                (self._random.randrange(len(vocabulary.relation_types)), head, tail),
                (relation, self._random.choice(spans), tail),
                (relation, head, self._random.choice(spans)),
            ]
        return list(dict.fromkeys([*pairs, *self._rival_pairs(row, vocabulary)]))

    def _rival_pairs(self, row: _Row, vocabulary: Vocabulary) -> Iterator[Pair]:
        """Yield each fact's ends under a relation that has had such a tail, as `bought` and `owns` both have goods."""
        for fact in row.turn.facts:
            seen = self._relations_by_tail_kind[fact.tail.kind]
            seen.add(fact.relation)
            rivals = [index for index, rival in enumerate(vocabulary.relation_types) if seen.intersection(rival.covers)]
            if rivals:
                yield self._random.choice(rivals), row.spans[fact.head], row.spans[fact.tail]

    def _random_positions(self, length: int) -> Tensor:
        """Return consecutive position ids from a random start, because a prompt of any length may come first."""
        return torch.arange(length) + self._random.randint(FIRST_POSITION, MAX_TOKENS - length)


def _group_by_length(rows: list[_Row]) -> list[list[_Row]]:
    """Split the rows, shortest first, into groups that each fill about one batch."""
    groups: list[list[_Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row.ids)):
        group = [*groups[-1], row]
        padded_tokens = len(group) * len(row.ids) + sum(member.lead_tokens for member in group)
        if padded_tokens > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(row)
    return groups


def _facts(row: _Row, vocabulary: Vocabulary) -> list[Pair]:
    """Return the row's facts as pairs, once for each of the vocabulary's relation types that covers them."""
    return [
        (index, row.spans[fact.head], row.spans[fact.tail])
        for fact in row.turn.facts
        for index, relation in enumerate(vocabulary.relation_types)
        if fact.relation in relation.covers
    ]


def _target_spans(row: _Row, vocabulary: Vocabulary) -> Iterator[tuple[int, int, int]]:
    """Yield (query, start, end) for each mention under its narrowest type, and for each fact's head and tail."""
    narrowest_first = sorted(enumerate(vocabulary.entity_types), key=lambda item: len(item[1].covers))
    for mention, span in row.spans.items():
        queries = [query for query, entity in narrowest_first if mention.kind in entity.covers]
        if queries:
            yield queries[0], *span
    for index, head, tail in _facts(row, vocabulary):
        head_query = len(vocabulary.entity_types) + 2 * index
        yield head_query, *head
        yield head_query + 1, *tail
