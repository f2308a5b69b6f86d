"""Seeded histories in which a user and an assistant keep returning to a few matters."""

import random

from tests.support.turns import said

SESSIONS = ["a", "b", "c", "7", 7]
STANCES = ["asserted", "negated", "planned", "hypothetical"]
RELATIONS = ["likes", "lives_in", "knows"]
# A Topic, and "home", is a separate node in each session.
_HEADS = ["[Ines|Person]", "[ines|Person]", "{user}", "{user}", "{user}"]
_TAILS = ["[Graz|Location]", "[Porto|Location]", "[home|Location]", "[jazz|Topic]", "[Ines|Person]", "{user}"]


def chat(host, seed, turns_per_session=8):
    """Ingest a history for ada. Many of its turns share a time, and some state several facts."""
    draw = random.Random(seed)
    for session_id in SESSIONS:
        host.call("ingest", "ada", session_id, [_turn(draw, number) for number in range(turns_per_session)])


def _turn(draw, number):
    role = draw.choice(["user", "assistant"])
    count = draw.randint(1, 3)
    marked = " and ".join(f"{draw.choice(_HEADS)} with {draw.choice(_TAILS)}" for _ in range(count))
    turn = said(
        marked.format(user="[I|User]" if role == "user" else "[you|User]"),
        *((draw.choice(RELATIONS), 2 * index, 2 * index + 1) for index in range(count)),
        id=number,
        role=role,
        at=f"2024-01-0{draw.randint(1, 3)}",
    )
    for relation in turn["relations"]:
        relation["stance"] = draw.choices(STANCES, weights=[5, 1, 1, 1])[0]
        relation["confidence"] = draw.choice([0.5, 0.75, 1.0])
    return turn


def facts(host, **options):
    """Return ada's facts without their nodes and edges, which only one host can compare."""
    rows = host.rows("facts", "ada", options)
    return [{name: row[name] for name in row.keys() - {"head_node", "edge", "tail_node"}} for row in rows]
