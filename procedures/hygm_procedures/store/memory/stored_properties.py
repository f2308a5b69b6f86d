"""Declares a node's stored properties as typed attributes of a class. `stored_nodes` has the declarations."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

from hygm_procedures.store.graph.protocol import Node, update

Value = TypeVar("Value")


class StoredNode:
    """A typed view of a node. Reading an attribute reads the graph, and assigning to one writes the graph.

    A view of None reads as a node with no properties, and cannot be written to.
    """

    def __init__(self, node: Node | None) -> None:
        self.node = node

    @classmethod
    def declared_properties(cls) -> list["Property[Any]"]:
        """Return every property that this kind of node can have."""
        return [attribute for attribute in vars(cls).values() if isinstance(attribute, Property)]


class Property(Generic[Value]):
    """One property of a node, stored under `name`.

    On a view it gives the value: `StoredTurn(node).text`. On the class it gives this declaration:
    `StoredTurn.text.name`.

    `default` is what an absent property reads as. An `optional` property is absent from some healthy nodes. One that
    is not `archived` belongs to this database alone: an import does not reproduce it.
    """

    def __init__(self, name: str, *, default: Any = None, optional: bool = False, archived: bool = True) -> None:
        self.name = name
        self.default = default
        self.optional = optional
        self.archived = archived

    @overload
    def __get__(self, view: None, owner: type) -> Self: ...

    @overload
    def __get__(self, view: StoredNode, owner: type) -> Value: ...

    def __get__(self, view: StoredNode | None, owner: type) -> Self | Value:
        if view is None:
            return self
        stored = None if view.node is None else view.node.get(self.name)
        return self.decode(self.default if stored is None else stored)

    def __set__(self, view: StoredNode, value: Value) -> None:
        assert view.node is not None
        update(view.node, {self.name: self.encode(value)})

    def decode(self, stored: Any) -> Value:
        """Return the Python value for what the graph holds."""
        value: Value = stored
        return value

    def encode(self, value: Value) -> Any:
        """Return what the graph holds for a Python value. None removes the property."""
        return value


class JsonProperty(Property[Value]):
    """A property that is stored as JSON text. `default` is JSON text too.

    Each read parses the text again, so changing the value in place stores nothing: assign it back.
    """

    def __init__(
        self,
        name: str,
        parse: Callable[[str], Value],
        dump: Callable[[Value], str | None],
        *,
        default: str | None = None,
        optional: bool = False,
        archived: bool = True,
    ) -> None:
        super().__init__(name, default=default, optional=optional, archived=archived)
        self._parse = parse
        self._dump = dump

    def decode(self, stored: Any) -> Value:
        return self._parse(stored or self.default)

    def encode(self, value: Value) -> str | None:
        return self._dump(value)
