"""Parses YAML or JSON text into plain values, and remembers each value's line for error messages."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import yaml

from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidOntologyError


class _Size(NamedTuple):
    """How many values and characters a part of the document has, with its aliases expanded."""

    values: int
    characters: int


class _Loader(yaml.SafeLoader):
    """A YAML loader that enforces the size limits and refuses duplicate keys.

    It leaves scalars as text, so that `derive: off` and a label `No` do not become booleans.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = 0
        self._values = 0
        self._characters = 0
        self._sizes: dict[yaml.Node, _Size] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        """Parse one value and check the limits. An alias counts in full at each use, because later steps expand it."""
        self._depth += 1
        limits.check(self._depth, limits.NESTING, "the ontology's nesting", "flatten it")
        size_before = _Size(self._values, self._characters)
        is_alias = self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        self._count(node, is_alias)
        self._sizes[node] = _Size(self._values - size_before.values, self._characters - size_before.characters)
        limits.check(self._values, limits.ONTOLOGY_VALUES, "the number of values, with aliases expanded,", "use fewer")
        limits.check(self._characters, limits.ONTOLOGY_CHARACTERS, "its length, with aliases expanded,", "use fewer")
        self._depth -= 1
        return node

    def _count(self, node: yaml.Node, is_alias: bool) -> None:
        """Add a node to the totals. The children of a list or a map have been counted already, but not an alias's."""
        if is_alias:
            if node not in self._sizes:
                raise yaml.MarkedYAMLError(problem="an alias is inside itself", problem_mark=self.get_mark())
            self._values += self._sizes[node].values
            self._characters += self._sizes[node].characters
        else:
            self._values += 1
            if isinstance(node, yaml.ScalarNode):
                self._characters += len(node.value)

    def construct_text(self, node: yaml.ScalarNode) -> str:
        """Return a scalar as text, whatever type YAML would give it."""
        # JSON escapes an emoji as two surrogates, which YAML does not join.
        return self.construct_scalar(node).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """Return a map without its null values. A key that is given twice is an error."""
        seen_keys = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen_keys:
                    problem = f"{key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen_keys.add(key.value)
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value is not None}


for _tag in ("bool", "float", "int", "str", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_text)


class Document:
    """A parsed YAML or JSON text. `value` is its content, which is None for an empty text."""

    def __init__(self, text: str) -> None:
        if text.lstrip().startswith("{"):
            text = text.replace("\t", " ")  # JSON may be indented with tabs, and YAML may not.
        try:
            loader = _Loader(text)
            self._root = loader.get_single_node()
            self.value: object = loader.construct_document(self._root) if self._root else None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InvalidOntologyError(f"line {line}: {error.problem}; correct the YAML or JSON") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InvalidOntologyError(f"line {line}: there is a control character; remove it") from None
        except (OverflowError, ValueError):
            line = loader.get_mark().line + 1
            raise InvalidOntologyError(f"line {line}: a number is too large; correct the YAML or JSON") from None

    def line(self, location: Sequence[str | int]) -> int:
        """Return the line of the value at a path of keys and indexes, or of the nearest value that contains it."""
        node = self._root
        for part in location:
            if isinstance(node, yaml.MappingNode):
                node = next((value for key, value in node.value if key.value == part), node)
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
                node = node.value[part]
        return node.start_mark.line + 1 if node else 1
