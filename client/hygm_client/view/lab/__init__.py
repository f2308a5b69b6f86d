"""A query collection and two graph styles for Memgraph Lab."""

import json
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from hygm_procedures.core.files import read_text, write_text

_HERE = Path(__file__).parent
STYLES = ("conversations.gss", "corpus.gss")


def collection() -> dict[str, Any]:
    """In tour.cypher, each query follows two comments: its name and its description."""
    queries, styles = [], [{"code": read_text(_HERE / name)} for name in STYLES]
    for order, entry in enumerate(read_text(_HERE / "tour.cypher").strip().split("\n\n")):
        name, description, query = (each.removeprefix("// ") for each in entry.split("\n", 2))
        style = styles["corpus" in query]
        own_id = str(uuid5(NAMESPACE_URL, f"hygm:{name}"))
        queries.append(
            {"id": own_id, "order": order, "name": name, "description": description, "query": query, "style": style}
        )
    return {"name": "A tour of hygm", "queries": queries}


def write(folder: Path) -> list[Path]:
    files = {"hygm-tour.json": json.dumps(collection(), indent=1) + "\n"}
    files |= {f"hygm-{name}": read_text(_HERE / name) for name in STYLES}
    for name, text in files.items():
        write_text(folder / name, text)
    return [folder / name for name in files]
