"""The blocking client."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar
from weakref import WeakValueDictionary

from neo4j import Driver, GraphDatabase, ManagedTransaction, Transaction
from tenacity import Retrying

from hygm_client import corpus_procedures as corpus
from hygm_client import procedures
from hygm_client.address import Address
from hygm_client.call import NOBODY, Call
from hygm_client.driver_errors import RETRY_SECONDS, retry_options, translate_errors

P = ParamSpec("P")
T = TypeVar("T")


def _method(build: Callable[P, Call[T]]) -> Callable[Concatenate["Client", P], T]:
    @wraps(build, assigned=("__name__", "__doc__"))
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.run(build(*args, **kwargs))

    del method.__wrapped__
    return method


class Client:
    """One method a procedure. Each call is a transaction, retried on a conflict. Threads may share one."""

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

    def __init__(self, driver: Driver, *, database: str | None = None, retry_seconds: float = RETRY_SECONDS) -> None:
        self.driver = driver
        self._database = database
        self._retry_seconds = retry_seconds
        self._uri = "its address"
        self._transaction: Transaction | ManagedTransaction | None = None
        self._prefix: list[str] = []
        self._writers: WeakValueDictionary[object, Any] = WeakValueDictionary()

    @classmethod
    def connect(
        cls, uri: str | None = None, username: str | None = None, password: str | None = None, **options: Any
    ) -> Self:
        """What is not given comes from `HYGM_URI`, `HYGM_USERNAME` and `HYGM_PASSWORD`."""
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
        """A client whose calls run in this transaction. It cannot retry, since a conflict ends all of it."""
        bound = copy(self)
        bound._transaction = transaction
        return bound

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Runs `work` in a transaction and commits, starting over after a conflict."""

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
        """One statement of your own, outside any transaction, as index and constraint changes must be."""
        with translate_errors(self._uri), self.driver.session(database=self._database) as session:
            return session.run(cypher, parameters).data()

    def write(self, cypher: str, /, **parameters: Any) -> int:
        """One statement that returns a count, started over after a conflict."""
        return int(self.transact(lambda transaction: transaction.run(cypher, parameters).value()[0]))

    def label_prefix(self) -> str:
        """Asked of the server, once, so that the two cannot disagree."""
        if not self._prefix:
            self._prefix.append(procedures.prefix_in(self.settings()))
        return self._prefix[0]

    def run(self, call: Call[T]) -> T:
        parameters = call.parameters()
        cypher = call.query("" if call.user is NOBODY else self.label_prefix())

        def work(transaction: Transaction | ManagedTransaction) -> T:
            return call.parse(transaction.run(cypher, parameters).data())

        if self._transaction is not None:
            with translate_errors(self._uri):
                return work(self._transaction)
        with self._turn_to_write(call):
            return self.transact(work)

    def _turn_to_write(self, call: Call[Any]) -> AbstractContextManager[Any]:
        """One user's writes always conflict, so this client's threads queue instead of starving each other."""
        with _LOCKS:
            return nullcontext() if call.access == "read" else self._writers.setdefault(call.user, threading.Lock())


_LOCKS = threading.Lock()
