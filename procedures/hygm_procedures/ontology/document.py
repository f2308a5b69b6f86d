"""YAML or JSON text as plain values that still know their line."""

from collections.abc import Hashable, Sequence
from typing import Any

import yaml

from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidOntologyError


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text, so that `derive: off` and a label `No` are not booleans."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._values = self._characters = 0
        self._sizes: dict[yaml.Node, tuple[int, int]] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        """Counts what an alias stands for each time, since all that follows will expand it."""
        self._depth += 1
        limits.check(self._depth, limits.NESTING, "the ontology's nesting", "flatten it")
        values, characters, is_alias = self._values, self._characters, self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        if is_alias and node not in self._sizes:
            raise yaml.MarkedYAMLError(problem="an alias is inside itself", problem_mark=self.get_mark())
        added = self._sizes[node] if is_alias else (1, len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        self._values, self._characters = self._values + added[0], self._characters + added[1]
        self._sizes[node] = self._values - values, self._characters - characters
        limits.check(self._values, limits.ONTOLOGY_VALUES, "the number of values, with aliases expanded,", "use fewer")
        limits.check(self._characters, limits.ONTOLOGY_CHARACTERS, "its length, with aliases expanded,", "use fewer")
        self._depth -= 1
        return node

    def construct_text(self, node: yaml.ScalarNode) -> str:
        # JSON escapes an emoji as two surrogates, which YAML does not join.
        return self.construct_scalar(node).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"{key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value is not None}


for _tag in ("bool", "float", "int", "str", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_text)


class Document:
    def __init__(self, text: str) -> None:
        if text.lstrip().startswith("{"):
            text = text.replace("\t", " ")  # JSON may be indented with tabs, and YAML may not.
        try:
            loader = _Loader(text)
            self._root = loader.get_single_node()
            self.value: object = self._root and loader.construct_document(self._root)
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
        """The line of the value at a path, or of the nearest one around it."""
        node = self._root
        for part in location:
            if isinstance(node, yaml.MappingNode):
                node = next((value for key, value in node.value if key.value == part), node)
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
                node = node.value[part]
        return node.start_mark.line + 1 if node else 1
