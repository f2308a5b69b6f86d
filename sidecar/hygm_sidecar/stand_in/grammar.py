"""Parses the notation of names.yaml, phrasings.yaml and chat.yaml.

Each file maps a rule's name to its alternatives, which are separated by new lines or by `|`.

    <rule>                    one of the rule's alternatives
    (this|that|)              one of these
    [am/are/is] [go/goes]     the form that agrees with the subject
    {city}                    a mention of that kind, worded by the rule of the same name
    {user=my}                 a mention with its wording given
    {person *} {person +}     a mention that becomes the subject, or joins it
    {city lives_in}           a mention that is the tail of a fact about the subject
    {date event:happened_on}  the same, about the statement's latest mention of that kind, or else its next
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

import yaml

_FILES = ("names.yaml", "phrasings.yaml", "chat.yaml")
# A <rule>, a {slot}, an [agreement], a bracket or separator, or a run of plain text.
_TOKEN = re.compile(r"<\w+>|\{[^}]+\}|\[[^\]]+\]|[()|\n]|[^<{\[()|\n]+")


@dataclass(frozen=True)
class Reference:
    """`<rule>`: one of another rule's alternatives."""

    rule: str


@dataclass(frozen=True)
class Agreement:
    """`[am/are/is]`: a verb's forms for "I", for a plural subject or "you", and for the third person."""

    first: str
    plural: str
    third: str


@dataclass(frozen=True)
class Slot:
    """`{kind marks}`: a mention. Its marks make it the subject, or the tail of facts."""

    kind: str
    wording: "Node"
    marks: tuple[str, ...]


@dataclass(frozen=True)
class Choice:
    """`(this|that)`: alternatives, each of which is a sequence of nodes."""

    alternatives: tuple[tuple["Node", ...], ...]


Node = str | Reference | Agreement | Slot | Choice
Grammar = dict[str, Choice]


def load() -> Grammar:
    """Read and parse the rules of all three files."""
    grammar = {}
    for file_name in _FILES:
        text = files(__package__).joinpath(file_name).read_text(encoding="utf-8")
        for name, rule in yaml.safe_load(text).items():
            grammar[name] = parse(rule)
    return grammar


def parse(rule: str) -> Choice:
    """Parse the text of one rule."""
    return _parse_choice(iter(_TOKEN.findall(rule.strip("\n"))))


def _parse_choice(tokens: Iterator[str]) -> Choice:
    """Parse alternatives up to the closing bracket, or to the end of the tokens."""
    alternatives: list[list[Node]] = [[]]
    for token in tokens:
        if token == ")":
            break
        if token in ("|", "\n"):
            alternatives.append([])
        elif token == "(":
            alternatives[-1].append(_parse_choice(tokens))
        else:
            alternatives[-1].append(_parse_leaf(token))
    return Choice(tuple(tuple(nodes) for nodes in alternatives))


def _parse_leaf(token: str) -> Node:
    """Parse a token that is a reference, an agreement, a slot or plain text."""
    inner = token[1:-1]
    match token[0]:
        case "<":
            return Reference(inner)
        case "[":
            forms = inner.split("/")
            return Agreement(forms[0], forms[-2], forms[-1])
        case "{":
            name, *marks = inner.split()
            kind, _, wording = name.partition("=")
            return Slot(kind, parse(wording) if wording else Reference(kind), tuple(marks))
        case _:
            return token
