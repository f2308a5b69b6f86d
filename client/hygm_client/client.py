"""The blocking client."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from neo4j import Driver, GraphDatabase, ManagedTransaction, Transaction
from tenacity import Retrying

from hygm_client import procedures
from hygm_client.address import Address
from hygm_client.call import NOBODY, Call
from hygm_client.driver_errors import RETRY_SECONDS, retry_options, translate_errors

T = TypeVar("T")

_WRITE_LOCKS_GUARD = threading.Lock()


class Client(procedures.ProcedureMethods):
    """A client with a method for each procedure.

    Each call is a transaction, retried on a conflict. Threads may share one client.
    """

    def __init__(self, driver: Driver, *, database: str | None = None, retry_seconds: float = RETRY_SECONDS) -> None:
        self.driver = driver
        self._database = database
        self._retry_seconds = retry_seconds
        self._uri = "its address"
        self._transaction: Transaction | ManagedTransaction | None = None
        self._prefix: list[str] = []  # A list, so that the copies which `using` makes share it.
        self._write_locks: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()

    @classmethod
    def connect(
        cls, uri: str | None = None, username: str | None = None, password: str | None = None, **options: Any
    ) -> Self:
        """Return a client with a driver of its own. It defaults to `HYGM_URI`, `HYGM_USERNAME` and `HYGM_PASSWORD`."""
        address = Address.of(uri, username, password)
        client = cls(GraphDatabase.driver(address.uri, auth=address.auth), **options)
        client._uri = address.uri
        return client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.driver.close()

    def using(self, transaction: Transaction | ManagedTransaction) -> Self:
        """Return a client whose calls run in this transaction. It cannot retry, since a conflict ends all of it."""
        bound = copy(self)
        bound._transaction = transaction
        return bound

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a transaction and commit, starting over after a conflict."""

        def attempt() -> T:
            with translate_errors(self._uri), self.driver.session(database=self._database) as session:
                # The session rolls back. The transaction's own `with` would, after a failed query, do so on a
                # connection that the driver has already lent to someone else.
                transaction = session.begin_transaction()
                result = work(transaction)
                if not transaction.closed():
                    transaction.commit()
                return result

        return Retrying(**retry_options(self._retry_seconds))(attempt)

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a statement of your own outside any transaction, as index and constraint changes must be run."""
        with translate_errors(self._uri), self.driver.session(database=self._database) as session:
            return session.run(cypher, parameters).data()

    def write(self, cypher: str, /, **parameters: Any) -> int:
        """Run a statement that returns a count, starting over after a conflict, and return that count."""
        return int(self.transact(lambda transaction: transaction.run(cypher, parameters).value()[0]))

    def label_prefix(self) -> str:
        """Return the server's label prefix. It is asked for once, so that the client cannot disagree with it."""
        if not self._prefix:
            self._prefix.append(procedures.label_prefix_in(self.settings()))
        return self._prefix[0]

    def run(self, call: Call[T]) -> T:
        """Send a call, and return its parsed result."""
        parameters = call.parameters()
        cypher = call.query("" if call.user is NOBODY else self.label_prefix())

        def work(transaction: Transaction | ManagedTransaction) -> T:
            return call.parse(transaction.run(cypher, parameters).data())

        if self._transaction is not None:
            with translate_errors(self._uri):
                return work(self._transaction)
        with self._write_lock(call):
            return self.transact(work)

    def _write_lock(self, call: Call[Any]) -> AbstractContextManager[Any]:
        """Return the user's lock. One user's writes always conflict, so threads queue instead of retrying."""
        if not call.procedure.writes_memory:
            return nullcontext()
        with _WRITE_LOCKS_GUARD:
            return self._write_locks.setdefault(call.user, threading.Lock())
