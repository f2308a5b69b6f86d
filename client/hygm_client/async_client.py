"""The asyncio client. It mirrors `Client`."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import nullcontext
from copy import copy
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar
from weakref import WeakValueDictionary

from neo4j import AsyncDriver, AsyncGraphDatabase, AsyncManagedTransaction, AsyncTransaction
from tenacity import AsyncRetrying

from hygm_client import corpus_procedures as corpus
from hygm_client import procedures
from hygm_client.address import Address
from hygm_client.call import NOBODY, Call
from hygm_client.driver_errors import RETRY_SECONDS, retry_options, translate_errors

P = ParamSpec("P")
T = TypeVar("T")


def _method(build: Callable[P, Call[T]]) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    @wraps(build, assigned=("__name__", "__doc__"))
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run(build(*args, **kwargs))

    del method.__wrapped__
    return method


class AsyncClient:
    """One coroutine a procedure. Each call is a transaction, retried on a conflict. Tasks may share one."""

    ingest = _method(procedures.ingest)
    extract = _method(procedures.extract)
    reextract = _method(procedures.reextract)
    facts = _method(procedures.facts)
    recall = _method(procedures.recall)
    recall_prompt = _method(procedures.recall_prompt)
    reindex = _method(procedures.reindex)
    merge_entities = _method(procedures.merge_entities)
    split_entity = _method(procedures.split_entity)
    load_ontology = _method(procedures.load_ontology)
    propose = _method(procedures.propose)
    adopt = _method(procedures.adopt)
    reject = _method(procedures.reject)
    relabel = _method(procedures.relabel)
    enforce = _method(procedures.enforce)
    configure = _method(procedures.configure)
    versions = _method(procedures.versions)
    diff = _method(procedures.diff)
    ontology = _method(procedures.ontology)
    ontology_report = _method(procedures.ontology_report)
    enqueue = _method(procedures.enqueue)
    derive = _method(procedures.derive)
    jobs = _method(procedures.jobs)
    forget = _method(procedures.forget)
    forget_user = _method(procedures.forget_user)
    status = _method(procedures.status)
    settings = _method(procedures.settings)
    corpus_load = _method(corpus.corpus_load)
    corpus_export = _method(corpus.corpus_export)
    corpus_episodes = _method(corpus.corpus_episodes)
    corpus_remove = _method(corpus.corpus_remove)
    corpus_report = _method(corpus.corpus_report)
    corpus_positions = _method(corpus.corpus_positions)
    corpus_across_shows = _method(corpus.corpus_across_shows)

    def __init__(
        self, driver: AsyncDriver, *, database: str | None = None, retry_seconds: float = RETRY_SECONDS
    ) -> None:
        self.driver = driver
        self._database = database
        self._retry_seconds = retry_seconds
        self._uri = "its address"
        self._transaction: AsyncTransaction | AsyncManagedTransaction | None = None
        self._prefix: list[str] = []
        self._writers: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    @classmethod
    def connect(
        cls, uri: str | None = None, username: str | None = None, password: str | None = None, **options: Any
    ) -> Self:
        """What is not given comes from `HYGM_URI`, `HYGM_USERNAME` and `HYGM_PASSWORD`."""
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
        """A client whose calls run in this transaction. It cannot retry, since a conflict ends all of it."""
        bound = copy(self)
        bound._transaction = transaction
        return bound

    async def transact(self, work: Callable[[AsyncTransaction], Awaitable[T]]) -> T:
        """Runs `work` in a transaction and commits, starting over after a conflict."""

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
        """Asked of the server, once, so that the two cannot disagree."""
        if not self._prefix:
            self._prefix.append(procedures.prefix_in(await self.settings()))
        return self._prefix[0]

    async def run(self, call: Call[T]) -> T:
        parameters = call.parameters()
        cypher = call.query("" if call.user is NOBODY else await self.label_prefix())

        async def work(transaction: AsyncTransaction | AsyncManagedTransaction) -> T:
            return call.parse(await (await transaction.run(cypher, parameters)).data())

        if self._transaction is not None:
            with translate_errors(self._uri):
                return await work(self._transaction)
        async with nullcontext() if call.access == "read" else self._writers.setdefault(call.user, asyncio.Lock()):
            return await self.transact(work)
