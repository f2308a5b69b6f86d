"""A query collection and two graph styles for Memgraph Lab."""

import json
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from hygm_procedures.core.files import read_text, write_text

_HERE = Path(__file__).parent
_CONVERSATION_STYLE = "conversations.gss"
_CORPUS_STYLE = "corpus.gss"


def write_lab_files(folder: Path) -> list[Path]:
    """Write the collection and the styles into a folder, and return their paths."""
    text_by_path = {folder / "hygm-tour.json": json.dumps(_tour_collection(), indent=1) + "\n"}
    for style in (_CONVERSATION_STYLE, _CORPUS_STYLE):
        text_by_path[folder / f"hygm-{style}"] = read_text(_HERE / style)
    for path, text in text_by_path.items():
        write_text(path, text)
    return list(text_by_path)


def _tour_collection() -> dict[str, Any]:
    """Return the queries of tour.cypher as a collection that Lab can import.

    In that file, blank lines separate the queries, and each follows two comments: its name and its description.
    """
    queries = []
    for order, entry in enumerate(read_text(_HERE / "tour.cypher").strip().split("\n\n")):
        name, description, query = (part.removeprefix("// ") for part in entry.split("\n", 2))
        style = _CORPUS_STYLE if "corpus" in query else _CONVERSATION_STYLE
        queries.append(
            {
                "id": str(uuid5(NAMESPACE_URL, f"hygm:{name}")),
                "order": order,
                "name": name,
                "description": description,
                "query": query,
                "style": {"code": read_text(_HERE / style)},
            }
        )
    return {"name": "A tour of hygm", "queries": queries}
