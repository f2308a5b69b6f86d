"""What `recall` found, as a block for a prompt."""

import json
from collections.abc import Sequence

from hygm_client.lookups import MOST_COUNTED
from hygm_client.results import Recalled


def as_prompt(rows: Sequence[Recalled]) -> str:
    """Each row is one line, so nothing that was said can pass for another row, or for the block's end."""
    if not rows:
        return ""
    queued = rows[0].queued
    behind = [f"This is behind: {queued_in_words(queued)} queued messages are not in it."] if queued else []
    return "\n".join(["<memory>", "From earlier conversations, best first:", *map(_line, rows), *behind, "</memory>"])


def queued_in_words(count: int) -> str:
    return f"at least {count}" if count >= MOST_COUNTED else str(count)


def _line(row: Recalled) -> str:
    marks = [f"{row.valid_at.date()}", "fact" if row.kind == "fact" else f"{row.role} said"]
    marks.append(f"session {json.dumps(row.session_id, ensure_ascii=False)}")
    if row.superseded_at:
        marks.append(f"superseded on {row.superseded_at.date()}")
    return " ".join(f"- [{', '.join(marks)}] {row.text}".split()).replace("<", "&lt;")
