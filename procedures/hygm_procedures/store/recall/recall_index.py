"""Recall's index in the graph.

The index is split into shelves, which are `HygmShelf` nodes. A shelf lists the keys of some turns, and has a random
stamp that changes whenever one of those turns does. So a write touches only the shelves of its own turns, and a reader
can tell which of its cached blocks are still valid.

A closed shelf, which takes no more turns, also stores its block, so that a first question need not read every turn.
That is only a copy: any change to the shelf removes it, and without it the block is built from the turns.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from hygm_procedures.core.schema import KEY, SHELF, KeyKind
from hygm_procedures.recall import vectors
from hygm_procedures.recall.block import LAYOUT, Block
from hygm_procedures.recall.block_builder import Shelved, build_block
from hygm_procedures.recall.cache import BlockCache
from hygm_procedures.store.graph.protocol import Node
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory
from hygm_procedures.store.memory.sessions import read_turn
from hygm_procedures.store.memory.stored_nodes import StoredTurn
from hygm_procedures.store.memory.stored_properties import Property, StoredNode

CAPACITY = 128
"""The most turns that one shelf lists."""
MAX_CHARACTERS = 200_000
"""A shelf is also closed once it has been given this much text, so that building its block stays quick."""
MOST_REBUILT = 8
"""A write stores the blocks of at most this many closed shelves that it has changed. `reindex` stores the others."""
CACHE = BlockCache()


class StoredShelf(StoredNode):
    """A `HygmShelf` node."""

    turns = Property[str]("turns", default="")
    stamp = Property[str]("stamp")
    characters = Property[int]("characters", default=0, optional=True)
    block = Property[str | None]("block", optional=True)
    layout = Property[str | None]("layout", optional=True)
    """The layout of the stored block, which can be read without the block itself."""


class UsersBlocks(NamedTuple):
    """A block for each of a user's shelves, and how many of the shelves store none that can be read."""

    blocks: list[Block]
    not_stored: int


def keys_on(shelf: Node | None) -> list[str]:
    """Return the keys of the turns that a shelf lists. A missing shelf lists none."""
    if shelf is None:
        return []
    return str(StoredShelf(shelf).turns).split()


class IndexWriter:
    """Changes one user's index. Call `finish` last, once the turns have their vectors."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._closed_shelves: set[int] = set()
        self._changed_shelves: set[int] = set()

    def index_turns(self, turns: Iterable[Node]) -> None:
        """Add new turns to the index, and mark the shelves of changed ones. With the index off, no turn is added."""
        turns_by_shelf, new_turns = _group_by_shelf(turns)
        for shelf_number, changed_turns in turns_by_shelf.items():
            self._add_to_shelf(shelf_number, changed_turns)
            self._changed_shelves.add(shelf_number)
            for turn in changed_turns:
                _drop_stale_vectors(StoredTurn(turn))
        if self._memory.settings.recall_index:
            self._add_new_turns(new_turns)

    def remove_turns(self, turns: Iterable[Node], trash: Trash) -> None:
        """Take turns out of the index. A shelf that is left empty goes in the trash."""
        turns_by_shelf, _ = _group_by_shelf(turns)
        for shelf_number, removed_turns in turns_by_shelf.items():
            shelf = self._find_shelf(shelf_number)
            if shelf is None:
                continue
            removed_keys = {turn.get(KEY) for turn in removed_turns}
            remaining_keys = [key for key in keys_on(shelf) if key not in removed_keys]
            _list_turns(shelf, remaining_keys)
            self._changed_shelves.add(shelf_number)
            if not remaining_keys:
                self._memory.nodes.discard(shelf, trash)

    def finish(self) -> None:
        """Store the blocks of the shelves that have just been closed, and of the first few others that changed."""
        if not self._memory.settings.recall_index:
            return
        for shelf_number in self._closed_shelves.union(sorted(self._changed_shelves)[:MOST_REBUILT]):
            shelf = self._find_shelf(shelf_number)
            if shelf is not None and lacks_its_block(self._memory, shelf):
                store_block(self._memory, shelf)

    def _add_new_turns(self, turns: list[Node]) -> None:
        """List turns on the open shelf, and open the next shelf whenever that one is full."""
        while turns:
            shelf_number = self._memory.stored.open_shelf
            shelf = self._find_shelf(shelf_number)
            characters = StoredShelf(shelf).characters if shelf else 0
            fitting = []
            for turn in turns[: max(0, CAPACITY - len(keys_on(shelf)))]:
                if characters < MAX_CHARACTERS:
                    fitting.append(turn)
                    characters += len(StoredTurn(turn).text)
                    StoredTurn(turn).shelf = shelf_number
            if fitting:
                StoredShelf(self._add_to_shelf(shelf_number, fitting)).characters = characters
                turns = turns[len(fitting) :]
            else:
                self._closed_shelves.add(shelf_number)
                self._memory.stored.open_shelf += 1

    def _add_to_shelf(self, shelf_number: int, turns: list[Node]) -> Node:
        """List these turns on a shelf, unless it already lists them, and return it. Either way it gets a new stamp."""
        key = self._memory.names.key(KeyKind.SHELF, shelf_number)
        shelf = self._memory.nodes.find(key) or self._memory.nodes.create_bookkeeping(SHELF, key)
        turn_keys = keys_on(shelf) + [turn.get(KEY) for turn in turns]
        _list_turns(shelf, list(dict.fromkeys(turn_keys)))
        return shelf

    def _find_shelf(self, shelf_number: int) -> Node | None:
        return self._memory.nodes.find(self._memory.names.key(KeyKind.SHELF, shelf_number))


def index_turns(memory: Memory, turns: Iterable[Node]) -> None:
    """Add or mark turns that already have their vectors."""
    writer = IndexWriter(memory)
    writer.index_turns(turns)
    writer.finish()


def lacks_its_block(memory: Memory, shelf: Node) -> bool:
    """Tell whether a shelf is closed, and stores no block that this release can read."""
    is_open = shelf.get(KEY) == memory.names.key(KeyKind.SHELF, memory.stored.open_shelf)
    return not is_open and StoredShelf(shelf).layout != LAYOUT


def store_block(memory: Memory, shelf: Node) -> None:
    """Build a shelf's block from its turns, and store it on the shelf."""
    memory.graph.check_abort()
    stored = StoredShelf(shelf)
    stored.block = block_of_turns(map(memory.nodes.find, keys_on(shelf))).as_text()
    stored.layout = LAYOUT


def block_of_turns(turns: Iterable[Node | None]) -> Block:
    """Build the block of these turns. None stands for a turn that the application has deleted."""
    return build_block(Shelved(node.get(KEY), read_turn(node), StoredTurn(node).vectors) for node in turns if node)


def read_blocks(memory: Memory) -> UsersBlocks:
    """Return a searchable block for each of the user's shelves. Only those that are not in the cache are read."""
    cache_bytes = memory.settings.recall_cache_mb * 1e6
    blocks = []
    not_stored = 0
    for key, listed_id in memory.nodes.index.unchecked_ids(KeyKind.SHELF).items():
        # A node with the cached stamp is that shelf, unchanged, so the stamp is all that most shelves need read.
        stamp = StoredShelf(memory.graph.node(listed_id)).stamp
        cached = CACHE.find(key, stamp) if stamp else None
        if cached is not None and cached.was_stored:
            blocks.append(cached)
            continue
        memory.graph.check_abort()
        shelf = memory.nodes.find(key)
        if shelf is None:
            continue
        stored = StoredShelf(shelf)
        blocks.append(CACHE.get(key, stored.stamp, partial(_read_block, memory, shelf), cache_bytes))
        if stored.layout != LAYOUT:
            not_stored += 1
    return UsersBlocks(blocks, not_stored)


def _read_block(memory: Memory, shelf: Node) -> Block:
    stored = StoredShelf(shelf)
    block = Block.from_text(stored.block) if stored.layout == LAYOUT else None
    return block or block_of_turns(map(memory.nodes.find, keys_on(shelf)))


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


def _drop_stale_vectors(turn: StoredTurn) -> None:
    """Remove a turn's vectors if they were made for another text."""
    if not vectors.model_of(turn.vectors, turn.text):
        turn.vectors = None


def _list_turns(shelf: Node, turn_keys: list[str]) -> None:
    """Make the shelf list these turns, give it a new stamp, and remove its block."""
    stored = StoredShelf(shelf)
    stored.turns = " ".join(turn_keys)
    stored.stamp = secrets.token_hex(8)
    if stored.layout is not None:
        stored.block = None
        stored.layout = None
    CACHE.drop(shelf.get(KEY))
