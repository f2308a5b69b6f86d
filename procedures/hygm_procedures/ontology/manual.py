"""Ontologies written by hand, as YAML or JSON."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import ValidationError

from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidOntologyError, path, reason
from hygm_procedures.ontology.document import Document
from hygm_procedures.ontology.labels import tidy_label
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, Ref, RelationType, Type, unique
from hygm_procedures.ontology.validation import validate_model

BUNDLED = ("default", "longmemeval")
_LISTS: dict[str, type[Type]] = {"entity_types": NodeType, "relation_types": RelationType}


@dataclass(frozen=True)
class Draft:
    """What a strategy makes: a valid ontology, and what its author should know about it."""

    model: Ontology
    warnings: tuple[str, ...] = ()


class ManualStrategy:
    def create_model(self, source: str) -> Draft:
        """Read YAML or JSON text. The error names every problem, each with its line."""
        return _Reading(Document(source.removeprefix("\ufeff"))).draft()


def bundled(name: str) -> str:
    return files("hygm_ontologies").joinpath(f"{name}.yaml").read_text(encoding="utf-8")


@cache
def core() -> tuple[NodeType, ...]:
    return Ontology.model_validate(Document(bundled("core")).value).entity_types


def is_core(ref: Ref) -> bool:
    return any(each.ref == ref for each in core())


def with_core(model: Ontology) -> Ontology:
    """Under `derive: extend`, the ontology with the core types that it lacks."""
    if model.derive == "off":
        return model
    declared = {each.label for each in model.entity_types}
    return model.with_types((*(each for each in core() if each.label not in declared), *model.types))


class _Reading:
    """Reads on past a bad entry, so that one error can name them all."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._problems: list[tuple[int, str]] = []
        self._warnings: list[str] = []

    def draft(self) -> Draft:
        given = self._document.value
        if not isinstance(given, dict) or not any(given.get(key) for key in _LISTS):
            raise InvalidOntologyError("the text declares no types; give a map with a list of entity_types")
        declared = sum(len(each) for key in _LISTS if isinstance(each := given.get(key), list))
        limits.check(declared, limits.ONTOLOGY_TYPES, "the number of types", "keep those that you need")
        header = {key: value for key, value in given.items() if key not in _LISTS or not isinstance(value, list)}
        if header.get("derive") == "false":  # How other YAML tools write `off` back.
            header["derive"] = "off"
        lines, types = [], []
        for key, shape in _LISTS.items():
            for index, entry in enumerate(() if key in header else given.get(key, ())):
                if each := self._parse(shape, entry, key, index):
                    lines.append(self._document.line((key, index)))
                    types.append(self._tidied(each, lines[-1]))
        model = with_core((self._parse(Ontology, header) or Ontology()).with_types(types))
        lines = [1] * (len(model.types) - len(types)) + lines
        self._problems += [(lines[at] if at is not None else 1, why) for at, why in validate_model(model)]
        if self._problems:
            raise InvalidOntologyError(*(f"line {line}: {why}" for line, why in sorted(self._problems)))
        return Draft(model, tuple(self._warnings))

    def _parse(self, shape: type[Any], entry: Any, *location: str | int) -> Any:
        """The entry, or as much of it as is valid."""
        try:
            return shape.model_validate(entry)
        except ValidationError as error:
            for each in error.errors():
                place = (*location, *each["loc"])
                self._problems.append((self._document.line(place), f"{path(place)} {reason(each)}"))
            faulty = {each["loc"][0] for each in error.errors() if each["loc"]}
        if isinstance(entry, dict):
            with suppress(ValidationError):
                return shape.model_validate({key: entry[key] for key in entry.keys() - faulty})
        return None

    def _tidied(self, each: Type, line: int) -> Type:
        self._warnings += [
            f"line {line}: {name!r} is stored as {tidy_label(name)!r}"
            for name in each.names
            if tidy_label(name) != name
        ]
        lists = ("aliases", *(SIDES if isinstance(each, RelationType) else ()))
        return each.replace(
            label=tidy_label(each.label), **{key: unique(map(tidy_label, getattr(each, key))) for key in lists}
        )
