"""The scene, which is all the data that a page shows. `page.js` reads its fields by these names."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from hygm_client.results import Version

Mark = Literal["head", "tail", ""]
"""Says which end of a link a piece of text mentions. It is empty for the text around them."""


class Thing(BaseModel):
    """A node of the drawing: an entity, the user, or a node of a corpus."""

    id: str
    text: str
    type: str
    ungrounded: bool = False


class Evidence(BaseModel):
    """A sentence or a quote that supports a link."""

    parts: list[tuple[str, Mark]]
    """The text in marked pieces. It is cut here, because JavaScript's offsets do not count code points."""
    source: str
    at: datetime | None = None


class Link(BaseModel):
    """An edge of the drawing. `head` and `tail` are ids of things."""

    head: str
    relation: str
    tail: str
    since: datetime | None = None
    until: datetime | None = None
    stance: str = "asserted"
    value: str | None = None
    evidence: list[Evidence] = []


class Scene(BaseModel):
    """A graph to draw, with the versions of its ontology."""

    title: str
    start: str | None
    """The id of the thing whose neighbourhood a large graph opens on."""
    things: list[Thing]
    links: list[Link]
    versions: list[Version] = []


def most_linked_thing(links: Iterable[Link]) -> str | None:
    """Return the id of the thing that has the most links, or None if there are no links."""
    link_counts: Counter[str] = Counter()
    for link in links:
        link_counts.update((link.head, link.tail))
    if not link_counts:
        return None
    thing_id, _ = link_counts.most_common(1)[0]
    return thing_id


def marked(text: str, spans: Iterable[tuple[int, int, Mark]]) -> list[tuple[str, Mark]]:
    """Cut a text into pieces at the spans, and return each with its mark. Of two that overlap, the first wins."""
    pieces: list[tuple[str, Mark]] = []
    position = 0
    for span_start, span_end, mark in sorted(spans):
        start = max(span_start, position)
        end = max(span_end, start)
        pieces.append((text[position:start], ""))
        pieces.append((text[start:end], mark))
        position = end
    pieces.append((text[position:], ""))
    return [(piece, mark) for piece, mark in pieces if piece]
