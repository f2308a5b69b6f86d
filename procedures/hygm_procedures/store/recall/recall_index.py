"""Recall's index in the graph.

The index is split into shelves, which are `HygmShelf` nodes. A shelf lists the keys of some turns, and has a random
stamp that changes whenever one of those turns does. So a write touches only the shelves of its own turns, and a reader
can tell which of its cached blocks are still valid.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from hygm_procedures.core.schema import KEY, SHELF, KeyKind
from hygm_procedures.recall import vectors
from hygm_procedures.recall.block import Block, Shelved
from hygm_procedures.recall.cache import BlockCache
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_turn
from hygm_procedures.store.memory.stored_nodes import StoredTurn

CAPACITY = 128
"""The most turns that one shelf lists."""
CACHE = BlockCache()


def keys_on(shelf: Node | None) -> list[str]:
    """Return the keys of the turns that a shelf lists. A missing shelf lists none."""
    if shelf is None:
        return []
    return str(shelf.get("turns") or "").split()


def index_turns(memory: Memory, turns: Iterable[Node]) -> None:
    """Add new turns to the index, and mark the shelves of changed ones. With the index off, no turn is added."""
    turns_by_shelf, new_turns = _group_by_shelf(turns)
    for shelf_number, changed_turns in turns_by_shelf.items():
        _add_to_shelf(memory, shelf_number, changed_turns)
        for turn in changed_turns:
            _drop_stale_vectors(StoredTurn(turn))
    if memory.settings.recall_index:
        _add_new_turns(memory, new_turns)


def remove_turns(memory: Memory, turns: Iterable[Node], trash: Trash) -> None:
    """Take turns out of the index. A shelf that is left empty goes in the trash."""
    turns_by_shelf, _ = _group_by_shelf(turns)
    for shelf_number, removed_turns in turns_by_shelf.items():
        shelf = _find_shelf(memory, shelf_number)
        if shelf is None:
            continue
        removed_keys = {turn.get(KEY) for turn in removed_turns}
        remaining_keys = [key for key in keys_on(shelf) if key not in removed_keys]
        _write_shelf(memory, shelf_number, remaining_keys)
        if not remaining_keys:
            memory.nodes.discard(shelf, trash)


def read_blocks(memory: Memory) -> list[Block]:
    """Return a searchable block for each of the user's shelves. Only those that are not in the cache are built."""
    cache_bytes = memory.settings.recall_cache_mb * 1e6
    return [
        CACHE.get(key, shelf.get("stamp"), partial(_build_block, memory, shelf), cache_bytes)
        for key, shelf in memory.nodes.walk(KeyKind.SHELF)
    ]


def _build_block(memory: Memory, shelf: Node) -> Block:
    turns = []
    for key in keys_on(shelf):
        if node := memory.nodes.find(key):
            turns.append(Shelved(node.get(KEY), read_turn(node), StoredTurn(node).vectors))
    return Block(turns)


def _group_by_shelf(turns: Iterable[Node]) -> tuple[dict[int, list[Node]], list[Node]]:
    """Return the turns that are in the index by the number of their shelf, and then those that are not in it."""
    turns_by_shelf = defaultdict(list)
    unlisted_turns = []
    for turn in turns:
        shelf_number = StoredTurn(turn).shelf
        if shelf_number is None:
            unlisted_turns.append(turn)
        else:
            turns_by_shelf[shelf_number].append(turn)
    return turns_by_shelf, unlisted_turns


def _add_new_turns(memory: Memory, turns: list[Node]) -> None:
    """List turns on the open shelf, and open the next shelf whenever that one is full."""
    while turns:
        shelf_number = memory.stored.open_shelf
        room = CAPACITY - len(keys_on(_find_shelf(memory, shelf_number)))
        if room <= 0:
            memory.stored.open_shelf += 1
            continue
        _add_to_shelf(memory, shelf_number, turns[:room])
        for turn in turns[:room]:
            StoredTurn(turn).shelf = shelf_number
        turns = turns[room:]


def _drop_stale_vectors(turn: StoredTurn) -> None:
    """Remove a turn's vectors if they were made for another text."""
    if not vectors.model_of(turn.vectors, turn.text):
        turn.vectors = None


def _add_to_shelf(memory: Memory, shelf_number: int, turns: list[Node]) -> None:
    """List these turns on a shelf, unless it already lists them. Either way it gets a new stamp."""
    keys = keys_on(_find_shelf(memory, shelf_number)) + [turn.get(KEY) for turn in turns]
    _write_shelf(memory, shelf_number, list(dict.fromkeys(keys)))


def _find_shelf(memory: Memory, shelf_number: int) -> Node | None:
    return memory.nodes.find(memory.names.key(KeyKind.SHELF, shelf_number))


def _write_shelf(memory: Memory, shelf_number: int, turn_keys: list[str]) -> None:
    key = memory.names.key(KeyKind.SHELF, shelf_number)
    shelf = memory.nodes.find(key) or memory.nodes.create_bookkeeping(SHELF, key)
    shelf.set({"turns": " ".join(turn_keys), "stamp": secrets.token_hex(8)})
    CACHE.drop(key)
