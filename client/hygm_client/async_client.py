"""The asyncio client. It mirrors `Client`."""

import asyncio
from collections.abc import Awaitable, Callable
from copy import copy
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from neo4j import AsyncDriver, AsyncGraphDatabase, AsyncManagedTransaction, AsyncTransaction
from tenacity import AsyncRetrying

from hygm_client import procedures
from hygm_client.address import Address
from hygm_client.call import NOBODY, Call
from hygm_client.driver_errors import RETRY_SECONDS, retry_options, translate_errors

T = TypeVar("T")


class AsyncClient(procedures.ProcedureMethods):
    """A client with a coroutine for each procedure.

    Each call is a transaction, retried on a conflict. Tasks may share one client.
    """

    def __init__(
        self, driver: AsyncDriver, *, database: str | None = None, retry_seconds: float = RETRY_SECONDS
    ) -> None:
        self.driver = driver
        self._database = database
        self._retry_seconds = retry_seconds
        self._uri = "its address"
        self._transaction: AsyncTransaction | AsyncManagedTransaction | None = None
        self._prefix: list[str] = []  # A list, so that the copies which `using` makes share it.
        self._write_locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    @classmethod
    def connect(
        cls, uri: str | None = None, username: str | None = None, password: str | None = None, **options: Any
    ) -> Self:
        """Return a client with a driver of its own. It defaults to `HYGM_URI`, `HYGM_USERNAME` and `HYGM_PASSWORD`."""
        address = Address.of(uri, username, password)
        client = cls(AsyncGraphDatabase.driver(address.uri, auth=address.auth), **options)
        client._uri = address.uri
        return client

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.driver.close()

    def using(self, transaction: AsyncTransaction | AsyncManagedTransaction) -> Self:
        """Return a client whose calls run in this transaction. It cannot retry, since a conflict ends all of it."""
        bound = copy(self)
        bound._transaction = transaction
        return bound

    async def transact(self, work: Callable[[AsyncTransaction], Awaitable[T]]) -> T:
        """Run `work` in a transaction and commit, starting over after a conflict."""

        async def attempt() -> T:
            with translate_errors(self._uri):
                async with self.driver.session(database=self._database) as session:
                    # Not in a `with`, for the reason in `Client.transact`.
                    transaction = await session.begin_transaction()
                    result = await work(transaction)
                    if not transaction.closed():
                        await transaction.commit()
                    return result

        return await AsyncRetrying(**retry_options(self._retry_seconds))(attempt)

    async def label_prefix(self) -> str:
        """Return the server's label prefix. It is asked for once, so that the client cannot disagree with it."""
        if not self._prefix:
            self._prefix.append(procedures.label_prefix_in(await self.settings()))
        return self._prefix[0]

    async def run(self, call: Call[T]) -> T:
        """Send a call, and return its parsed result."""
        parameters = call.parameters()
        cypher = call.query("" if call.user is NOBODY else await self.label_prefix())

        async def work(transaction: AsyncTransaction | AsyncManagedTransaction) -> T:
            result = await transaction.run(cypher, parameters)
            return call.parse(await result.data())

        if self._transaction is not None:
            with translate_errors(self._uri):
                return await work(self._transaction)
        if not call.procedure.writes_memory:
            return await self.transact(work)
        # One user's writes always conflict, so tasks queue instead of starving each other.
        async with self._write_locks.setdefault(call.user, asyncio.Lock()):
            return await self.transact(work)
