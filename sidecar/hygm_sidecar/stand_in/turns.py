"""Generates chat turns from the grammar, together with their mentions and facts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from hygm_sidecar.stand_in.grammar import Agreement, Choice, Grammar, Node, Reference, Slot

WINDOW_WORDS = 384


class _Style(NamedTuple):
    """A kind of turn: the rule that writes its statements, how many it may have, and how often it is drawn.

    A terse turn leaves out whatever the grammar makes optional. The model sees the distance between a fact's two ends
    as a share of the turn's length, so what it learns from longer turns does not carry over to one of a few words.
    """

    rule: str
    max_statements: int
    weight: float
    is_terse: bool = False


_STYLES = (
    _Style("user_statement", 1, 90, is_terse=True),
    _Style("user_statement", 3, 15, is_terse=True),
    _Style("user_statement", 2, 40),
    _Style("user_statement", 5, 24),
    _Style("user_statement", 14, 3),
    _Style("rambling_statement", 40, 0.6),
    _Style("assistant_statement", 4, 12),
    _Style("assistant_statement", 40, 1.2),
)
_WORD = re.compile(r"\w+|\S")
_FIRST_PERSON = re.compile(r"\b(i|my|me|we|our)\b", re.IGNORECASE)
_SUBJECT = "subject"
# The kind of a subject such as "the landlord", which is not a mention. Its facts are dropped, not given to the user.
_UNNAMED = "unnamed"


@dataclass(frozen=True, order=True)
class Mention:
    """A stretch of a turn's text, by character offsets, and the kind of the slot that wrote it."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True)
class Fact:
    """A relation between two mentions of one turn."""

    head: Mention
    relation: str
    tail: Mention


@dataclass(frozen=True)
class Turn:
    """A generated text with its labels."""

    text: str
    mentions: tuple[Mention, ...]
    facts: tuple[Fact, ...]


def turns(grammar: Grammar, random: Random) -> Iterator[Turn]:
    """Yield turns without end. None is longer than a window."""
    weights = [style.weight for style in _STYLES]
    while True:
        style = random.choices(_STYLES, weights)[0]
        writer = _TurnWriter(grammar, random, style.is_terse)
        for _ in range(random.randint(1, style.max_statements)):
            writer.add_statement(style.rule)
        yield writer.turn()


@dataclass
class _TurnWriter:
    """Writes one turn by expanding grammar rules, and records its mentions and facts on the way."""

    grammar: Grammar
    random: Random
    is_terse: bool
    text: str = ""
    mentions: list[Mention] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    # The current statement's mentions that a fact may be about, by kind.
    heads: dict[str, list[Mention]] = field(default_factory=dict)
    # The (relation, tail) of facts whose head has not been written yet, by the head's kind.
    waiting: dict[str, list[tuple[str, Mention]]] = field(default_factory=dict)

    def add_statement(self, rule: str) -> None:
        """Append a statement, unless it would make the turn longer than a window."""
        previous_text = self.text
        self.heads = {}
        self.waiting = {}
        if self.text:
            self.text += self.random.choice("    \n")  # A space, or one time in five a new line.
        self._write(Reference(rule))
        if len(self.text) > WINDOW_WORDS and len(_WORD.findall(self.text)) > WINDOW_WORDS:
            self.text = previous_text
            self.mentions = [mention for mention in self.mentions if mention.end <= len(previous_text)]
            self.facts = [fact for fact in self.facts if fact.tail.end <= len(previous_text)]

    def turn(self) -> Turn:
        """Return the finished turn. Any first-person word that no slot wrote also becomes a mention of the user."""
        mentions = [mention for mention in self.mentions if mention.kind != _UNNAMED]
        for word in _FIRST_PERSON.finditer(self.text):
            if not any(mention.start <= word.start() < mention.end for mention in mentions):
                mentions.append(Mention(*word.span(), "user"))
        facts = tuple(fact for fact in self.facts if fact.head.kind != _UNNAMED)
        return Turn(self.text, tuple(sorted(mentions)), facts)

    def _write(self, node: Node) -> None:
        """Expand the node at random, and append its text."""
        match node:
            case str():
                self._append(node)
            case Reference():
                self._write(self.grammar[node.rule])
            case Choice() if self.is_terse and () in node.alternatives:
                pass
            case Choice():
                for part in self.random.choice(node.alternatives):
                    self._write(part)
            case Agreement():
                self._append(self._agree(node))
            case Slot():
                start = len(self.text)
                self._write(node.wording)
                self._add_mention(Mention(start, len(self.text), node.kind), node.marks)

    def _append(self, piece: str) -> None:
        """Append text. An empty part of a rule can leave a space before punctuation or another space, so drop that."""
        if piece.startswith((" ", ",", ".", "!", "?", ";", "'")):
            self.text = self.text.rstrip(" ")
        self.text += piece

    def _agree(self, forms: Agreement) -> str:
        """Return the verb's form that agrees with the current subject."""
        subject = [self.text[mention.start : mention.end].lower() for mention in self.heads[_SUBJECT]]
        if subject == ["i"]:
            return forms.first
        if len(subject) > 1 or subject[0] in ("we", "you"):
            return forms.plural
        return forms.third

    def _add_mention(self, mention: Mention, marks: tuple[str, ...]) -> None:
        """Record a mention and apply its marks, which `grammar.py` describes."""
        self.mentions.append(mention)
        for mark in marks:
            if mark == "*":
                self._set_heads(_SUBJECT, [mention])
            elif mark == "+":
                self.heads[_SUBJECT].append(mention)
            else:
                kind, _, relation = mark.rpartition(":")
                self._add_tail(kind or _SUBJECT, relation, mention)
        self._set_heads(mention.kind, [mention])

    def _add_tail(self, head_kind: str, relation: str, tail: Mention) -> None:
        """Record a fact for each head of this kind. If there is none yet, keep the fact until one is written."""
        if head_kind in self.heads:
            self.facts += [Fact(head, relation, tail) for head in self.heads[head_kind]]
        else:
            self.waiting.setdefault(head_kind, []).append((relation, tail))

    def _set_heads(self, kind: str, heads: list[Mention]) -> None:
        """Make these mentions the current heads of their kind, and complete the facts that waited for one."""
        self.heads[kind] = heads
        for relation, tail in self.waiting.pop(kind, []):
            self._add_tail(kind, relation, tail)
