"""Turns about people, written inline. A span with no type is a Person."""

import re

from tests.support.turns import said


def about(marked, **fields):
    """Return a turn such as "[Anna] moved. [She] works at Acme", in which the last span works for Acme."""
    marked = re.sub(r"\[([^|\]]+)]", r"[\1|Person]", marked)
    if "at Acme" not in marked:
        return said(marked, **fields)
    last_span = marked.count("[") - 1
    return said(marked.replace("Acme", "[Acme|Organization]"), ("works_for", last_span, last_span + 1), **fields)


def converse(host, *turns, session="s", **options):
    """Ingest turns one call at a time, each with its number in the session as its id."""
    for number, turn in enumerate(turns):
        turn = about(turn) if isinstance(turn, str) else turn
        host.call("ingest", "ada", session, [{"id": number} | turn], options)


def in_sessions(host, *turns, **options):
    """Ingest each turn in a session of its own, with its number as its id."""
    for number, turn in enumerate(turns):
        converse(host, turn, session=number, **options)


def workers(host):
    """Return the heads of ada's facts."""
    return sorted(row["head"] for row in host.rows("facts", "ada"))
