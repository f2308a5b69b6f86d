"""Recall's index in the graph. A shelf lists some turns, and has a random stamp that changes whenever one does.

So a write touches only the shelves of its own turns, and a reader can tell which of its cached blocks still hold.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator

from hygm_procedures.core.schema import KEY, SHELF, SHELVED, VECTORS, KeyKind
from hygm_procedures.recall import vectors
from hygm_procedures.recall.cache import BlockCache
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory

CAPACITY = 128
CACHE = BlockCache()


def keys_on(shelf: Node | None) -> list[str]:
    return str(shelf.get("turns") or "").split() if shelf else []


def index_turns(memory: Memory, turns: Iterable[Node]) -> None:
    """New or changed turns. With the index off, only those that are already in it."""
    by_shelf = _by_shelf(turns)
    arriving = by_shelf.pop(None, [])
    for number, changed in by_shelf.items():
        _write(memory, number, [*keys_on(_find(memory, number)), *(turn.get(KEY) for turn in changed)])
        for turn in changed:
            if not vectors.model_of(turn.get(VECTORS), turn.get("text")):
                turn.set({VECTORS: None})
    while arriving and memory.settings.recall_index:
        number = memory.get("shelf", 0)
        held = keys_on(_find(memory, number))
        if (room := CAPACITY - len(held)) <= 0:
            memory.set(shelf=number + 1)
            continue
        _write(memory, number, [*held, *(turn.get(KEY) for turn in arriving[:room])])
        for turn in arriving[:room]:
            turn.set({SHELVED: number})
        del arriving[:room]


def remove_turns(memory: Memory, turns: Iterable[Node], trash: Trash) -> None:
    for number, leaving in _by_shelf(turns).items():
        if number is not None and (shelf := _find(memory, number)):
            gone = {turn.get(KEY) for turn in leaving}
            _write(memory, number, staying := [key for key in keys_on(shelf) if key not in gone])
            if not staying:
                memory.nodes.remove_key(shelf)
                trash.nodes[shelf.id] = shelf


put = index_turns


def turns_on(memory: Memory, shelf: Node) -> Iterator[Node]:
    return filter(None, map(memory.nodes.find, keys_on(shelf)))


def _by_shelf(turns: Iterable[Node]) -> dict[int | None, list[Node]]:
    found = defaultdict(list)
    for turn in turns:
        found[turn.get(SHELVED)].append(turn)
    return found


def _find(memory: Memory, number: int | None) -> Node | None:
    return memory.nodes.find(memory.names.key(KeyKind.SHELF, number))


def _write(memory: Memory, number: int | None, keys: list[str]) -> None:
    key = memory.names.key(KeyKind.SHELF, number)
    shelf = memory.nodes.find(key) or memory.nodes.create_bookkeeping(SHELF, key)
    shelf.set({"turns": " ".join(dict.fromkeys(keys)), "stamp": secrets.token_hex(8)})
    CACHE.drop(key)
