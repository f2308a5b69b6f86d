"""A temporary SQLite database. A check keeps there all that grows with the user, so that its own memory stays small."""

import pickle
import sqlite3
from collections.abc import Iterator, MutableMapping
from itertools import count
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", int, str)
Value = TypeVar("Value")

TEMPORARY_FILE = ""
"""SQLite's name for a private file that it deletes on opening, and writes to only when its small cache is full."""
IN_MEMORY = ":memory:"
_ROWS_AT_ONCE = 500


class Workspace:
    """One SQLite database, which is gone when it is closed. `location` is `TEMPORARY_FILE` or `IN_MEMORY`."""

    def __init__(self, location: str) -> None:
        self._connection = sqlite3.connect(location)
        self._connection.execute("PRAGMA journal_mode = OFF")
        self._table_numbers = count()

    def close(self) -> None:
        self._connection.close()

    def run(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        """Run one SQL statement."""
        return self._connection.execute(statement, parameters)

    def create_table(self, columns: str) -> str:
        """Create a table that has these columns, and return its name."""
        name = f"table_{next(self._table_numbers)}"
        self.run(f"CREATE TABLE {name} ({columns})")
        return name

    def rows(
        self, table: str, columns: str, condition: str = "true", *parameters: object, after: int | str = -1
    ) -> Iterator[Any]:
        """Yield the `id` and these columns of each row that meets a condition, in order of `id` and past `after`.

        `parameters` fill the condition's placeholders. Rows are read in pages, so the table may change meanwhile.
        """
        select = f"SELECT id, {columns} FROM {table} WHERE {condition} AND id > ? ORDER BY id LIMIT {_ROWS_AT_ONCE}"
        while True:
            page = self.run(select, *parameters, after).fetchall()
            yield from page
            if len(page) < _ROWS_AT_ONCE:
                return
            after = page[-1][0]


class Table(MutableMapping[Key, Value], Generic[Key, Value]):
    """A dictionary that is stored in a workspace. It iterates in order of key."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._name = workspace.create_table("id PRIMARY KEY, value")

    def __getitem__(self, key: Key) -> Value:
        row = self._workspace.run(f"SELECT value FROM {self._name} WHERE id = ?", key).fetchone()
        if row is None:
            raise KeyError(key)
        value: Value = pickle.loads(row[0])
        return value

    def __setitem__(self, key: Key, value: Value) -> None:
        self._workspace.run(f"REPLACE INTO {self._name} VALUES (?, ?)", key, pickle.dumps(value))

    def __delitem__(self, key: Key) -> None:
        cursor = self._workspace.run(f"DELETE FROM {self._name} WHERE id = ?", key)
        if cursor.rowcount == 0:
            raise KeyError(key)

    def __iter__(self) -> Iterator[Key]:
        return (key for key, _ in self._workspace.rows(self._name, "NULL"))

    def __len__(self) -> int:
        return int(self._workspace.run(f"SELECT count(*) FROM {self._name}").fetchone()[0])

    def values_under(self, prefix: str) -> Iterator[Value]:
        """Yield the values whose keys start with this. The keys must be of letters and digits."""
        # "~" sorts after every letter and digit.
        rows = self._workspace.rows(self._name, "value", "id < ?", prefix + "~", after=prefix)
        return (pickle.loads(value) for _, value in rows)
