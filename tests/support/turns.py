"""Turns that bring their own spans, written inline."""

import re

AT = "2024-03-01T09:00:00Z"
_PLAIN_TEXT_OR_SPAN = re.compile(r"([^[]+)|\[([^|]+)\|([^]]+)]")


def said(marked, *relations, **fields):
    """Return a turn from a text with its spans marked, and relations between the spans by their positions.

    For example: `said("[I|User] live in [Graz|Location]", ("lives_in", 0, 1))`.
    """
    text = ""
    entities = []
    for plain, words, label in _PLAIN_TEXT_OR_SPAN.findall(marked):
        if label:
            entities.append({"label": label, "start": len(text), "end": len(text) + len(words)})
        text += plain or words
    links = [{"label": label, "head": head, "tail": tail} for label, head, tail in relations]
    return {"text": text, "at": AT, "entities": entities, "relations": links, **fields}


def stating(marked, relation, at, **fields):
    """Return a turn whose first two spans are a fact."""
    return said(marked, (relation, 0, 1), at=at, **fields)


def lives(place, at, **fields):
    return stating(f"[I|User] live in [{place}|Location]", "lives_in", at, **fields)
