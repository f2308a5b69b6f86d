"""Makes a function that builds a `Call` into a method of both clients: blocking in one, a coroutine in the other."""

from collections.abc import Callable, Coroutine
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any, Generic, ParamSpec, Protocol, TypeVar, overload

from hygm_client.call import Call

P = ParamSpec("P")
T = TypeVar("T")


class _BlockingClient(Protocol):
    def label_prefix(self) -> str: ...


class _AsyncClient(Protocol):
    async def label_prefix(self) -> str: ...


class Method(Generic[P, T]):
    """A method that builds a call from its arguments, and passes that to the client's `run`."""

    def __init__(self, build_call: Callable[P, Call[T]]) -> None:
        @wraps(build_call, assigned=("__name__", "__doc__"))
        def blocking(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return client.run(build_call(*args, **kwargs))

        @wraps(build_call, assigned=("__name__", "__doc__"))
        async def coroutine(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return await client.run(build_call(*args, **kwargs))

        # With this link, `inspect` would take the builder's first parameter for `self`, and leave it out.
        del blocking.__wrapped__, coroutine.__wrapped__
        self._blocking = blocking
        self._coroutine = coroutine

    @overload
    def __get__(self, client: _BlockingClient, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: _AsyncClient, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, client: object, owner: type) -> Any:
        function: Any = self._coroutine if iscoroutinefunction(getattr(owner, "run", None)) else self._blocking
        return function.__get__(client, owner)
