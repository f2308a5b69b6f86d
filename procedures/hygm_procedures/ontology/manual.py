"""Reads ontologies that are written by hand in YAML or JSON, including the bundled ones."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidOntologyError, field_path, field_problem
from hygm_procedures.ontology import inheritance
from hygm_procedures.ontology.document import Document
from hygm_procedures.ontology.labels import tidy_label
from hygm_procedures.ontology.types import SIDES, NodeType, Ontology, Ref, RelationType, Side, Type, unique
from hygm_procedures.ontology.validation import validate_model

BUNDLED = ("default", "longmemeval")


class _NodeEntry(NodeType):
    """A node type as a file gives it, which may also name relations that it is to be an end of."""

    start_of: tuple[str, ...] = ()
    end_of: tuple[str, ...] = ()

    def node_type(self) -> NodeType:
        return NodeType(**self.model_dump(exclude_unset=True, exclude={"start_of", "end_of"}))


_TYPE_LISTS: dict[str, type[Type]] = {"entity_types": _NodeEntry, "relation_types": RelationType}
"""The keys of a file that list types, and the class of their entries."""

_Model = TypeVar("_Model", bound=BaseModel)


@dataclass(frozen=True)
class Draft:
    """The result of reading a source: a valid ontology, and warnings for its author."""

    model: Ontology
    warnings: tuple[str, ...] = ()


class ManualStrategy:
    """Creates an ontology from YAML or JSON."""

    def create_model(self, source: str) -> Draft:
        """Read YAML or JSON text. The error names every problem, each with its line."""
        document = Document(source.removeprefix("\ufeff"))
        return _OntologyReader(document).read()


def bundled(name: str) -> str:
    """Return the text of an ontology that is installed with hygm."""
    return files("hygm_ontologies").joinpath(f"{name}.yaml").read_text(encoding="utf-8")


@cache
def core_types() -> tuple[NodeType, ...]:
    """Return the node types that `derive: extend` adds to an ontology, such as User, Person and Date."""
    return Ontology.model_validate(Document(bundled("core")).value).entity_types


def is_core(ref: Ref) -> bool:
    return any(core_type.ref == ref for core_type in core_types())


def with_core(model: Ontology) -> Ontology:
    """Return the ontology with the core types that it lacks at the front, unless it has `derive: off`."""
    if model.derive == "off":
        return model
    declared_labels = {node_type.label for node_type in model.entity_types}
    missing_types = [core_type for core_type in core_types() if core_type.label not in declared_labels]
    return model.with_types((*missing_types, *model.types))


class _Problem(NamedTuple):
    line: int
    message: str


class _Declaration(NamedTuple):
    """A type and its line. A type that the document does not mention is on line 1."""

    type: Type
    line: int = 1


class _NewEnd(NamedTuple):
    """One relation in a node type's `start_of` or `end_of`."""

    node_label: str
    relation_name: str
    side: Side
    line: int


class _OntologyReader:
    """Reads one document. It goes on past an invalid entry, so that one error can name every problem.

    `extended_by` has the names of the ontologies that this one is being read for, which it must not extend in turn.
    """

    def __init__(self, document: Document, extended_by: tuple[object, ...] = ()) -> None:
        self._document = document
        self._extended_by = extended_by
        self._declarations: list[_Declaration] = []
        self._new_ends: list[_NewEnd] = []
        self._problems: list[_Problem] = []
        self._warnings: list[str] = []

    def read(self) -> Draft:
        """Return the ontology, or raise `InvalidOntologyError` with every problem."""
        content = self._document.value
        if not isinstance(content, dict) or not any(content.get(key) for key in (*_TYPE_LISTS, "extends")):
            raise InvalidOntologyError("the text declares no types; give a map with a list of entity_types")
        type_lists = {key: content[key] for key in _TYPE_LISTS if isinstance(content.get(key), list)}
        type_count = sum(len(entries) for entries in type_lists.values())
        limits.check(type_count, limits.ONTOLOGY_TYPES, "the number of types", "keep those that you need")

        for key, entries in type_lists.items():
            self._read_types(key, entries)
        if "extends" in content:
            self._inherit(self._read_base(content["extends"], content.get("name")), content["extends"])
        for new_end in self._new_ends:
            self._add_end(new_end)
        header = self._read_header({key: content[key] for key in content if key not in (*type_lists, "extends")})
        model = with_core(header.with_types(declaration.type for declaration in self._declarations))
        self._validate(model)
        if self._problems:
            raise InvalidOntologyError(*(f"line {line}: {message}" for line, message in sorted(self._problems)))
        return Draft(model, tuple(self._warnings))

    def _read_types(self, key: str, entries: list[Any]) -> None:
        """Read the entries under `entity_types` or `relation_types`, and note the line of each."""
        for index, entry in enumerate(entries):
            type_ = self._parse(_TYPE_LISTS[key], entry, location=(key, index))
            if type_ is None:
                continue
            line = self._document.line((key, index))
            if isinstance(type_, _NodeEntry):
                for side, names in zip(SIDES, (type_.start_of, type_.end_of), strict=True):
                    self._new_ends += [_NewEnd(tidy_label(type_.label), tidy_label(name), side, line) for name in names]
                type_ = type_.node_type()
            self._declarations.append(_Declaration(self._with_tidy_labels(type_, line), line))

    def _read_base(self, base_name: object, own_name: object) -> Ontology:
        """Return the bundled ontology that `extends` names.

        It raises at once if there is none, because every use of the base's types would then be reported too.
        """
        place = f"line {self._document.line(('extends',))}: extends"
        choices = " or ".join(BUNDLED)
        if not isinstance(base_name, str):
            raise InvalidOntologyError(f"{place} must be one name; give {choices}")
        if base_name in (own_name, *self._extended_by):
            raise InvalidOntologyError(
                f"{place} is circular: {base_name!r} would extend itself; change this ontology's name, or its base"
            )
        if base_name not in BUNDLED:
            raise InvalidOntologyError(f"{place} names {base_name!r}, which is not a bundled ontology; give {choices}")
        return _OntologyReader(Document(bundled(base_name)), (*self._extended_by, base_name)).read().model

    def _inherit(self, base: Ontology, base_name: str) -> None:
        """Put the base's types before the document's. A type that both have takes the base's place."""
        inherited = {type_.ref: _Declaration(type_) for type_ in base.types}
        not_restated = set(inherited)
        added = []
        for type_, line in self._declarations:
            if type_.ref not in not_restated:
                added.append(_Declaration(type_, line))
                continue
            not_restated.remove(type_.ref)
            base_type = inherited[type_.ref].type
            if keys := inheritance.conflicting_keys(base_type, type_):
                message = f"{type_.label!r} conflicts with {base_name!r} in {' and '.join(keys)}"
                self._problems.append(_Problem(line, f"{message}; keep what it has there, or use another label"))
            else:
                inherited[type_.ref] = _Declaration(inheritance.combined(base_type, type_), line)
        # As in `Ontology.types`, the node types come first.
        declarations = [*inherited.values(), *added]
        self._declarations = sorted(declarations, key=lambda declaration: declaration.type.kind != "node")

    def _add_end(self, new_end: _NewEnd) -> None:
        """Add a node type to one side of a relation, unless that side already allows every type."""
        for index, (relation, line) in enumerate(self._declarations):
            if isinstance(relation, RelationType) and new_end.relation_name in relation.names:
                if labels := relation.side(new_end.side):
                    widened = relation.with_side(new_end.side, (*labels, new_end.node_label))
                    self._declarations[index] = _Declaration(widened, line)
                return
        message = f"{new_end.node_label!r} is to be an end of {new_end.relation_name!r}"
        self._problems.append(_Problem(new_end.line, f"{message}; declare it under relation_types"))

    def _read_header(self, header: dict[Any, Any]) -> Ontology:
        """Return an ontology with no types, from the document's other keys."""
        if header.get("derive") == "false":  # Other YAML tools write `off` back as `false`.
            header["derive"] = "off"
        return self._parse(Ontology, header, location=()) or Ontology()

    def _validate(self, model: Ontology) -> None:
        """Record the problems of the whole ontology, each at the line of its type, or else at line 1."""
        # The core types that were added come first, and are on no line of the document.
        added_type_count = len(model.types) - len(self._declarations)
        lines = [1] * added_type_count + [declaration.line for declaration in self._declarations]
        for position, message in validate_model(model):
            line = 1 if position is None else lines[position]
            self._problems.append(_Problem(line, message))

    def _parse(self, model_class: type[_Model], entry: Any, location: tuple[str | int, ...]) -> _Model | None:
        """Return the entry as a model. If it is invalid, record its problems, and try again without the bad keys."""
        invalid_keys = set()
        try:
            return model_class.model_validate(entry)
        except ValidationError as error:
            for detail in error.errors():
                place = (*location, *detail["loc"])
                message = f"{field_path(place)} {field_problem(detail)}"
                self._problems.append(_Problem(self._document.line(place), message))
                if detail["loc"]:
                    invalid_keys.add(detail["loc"][0])
        if not isinstance(entry, dict):
            return None
        try:
            return model_class.model_validate({key: value for key, value in entry.items() if key not in invalid_keys})
        except ValidationError:
            return None

    def _with_tidy_labels(self, type_: Type, line: int) -> Type:
        """Return the type with every label in it tidied, and warn if that changes its own label or an alias."""
        for name in type_.names:
            if tidy_label(name) != name:
                self._warnings.append(f"line {line}: {name!r} is stored as {tidy_label(name)!r}")
        aliases = unique(tidy_label(alias) for alias in type_.aliases)
        tidied = type_.replace(label=tidy_label(type_.label), aliases=aliases)
        if isinstance(tidied, RelationType):
            for side in SIDES:
                tidied = tidied.with_side(side, [tidy_label(label) for label in tidied.side(side)])
            if tidied.opposite is not None:
                tidied = tidied.replace(opposite=tidy_label(tidied.opposite))
        return tidied
