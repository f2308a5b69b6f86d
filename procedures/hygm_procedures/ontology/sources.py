"""Finds an ontology's text, and reads it with the strategy for its syntax."""

from functools import lru_cache
from pathlib import Path

from hygm_procedures.core import limits
from hygm_procedures.core.errors import HygmError, InvalidArgumentError, InvalidSettingError
from hygm_procedures.core.files import read_text
from hygm_procedures.ontology.catalog import Catalog
from hygm_procedures.ontology.manual import BUNDLED, Draft, ManualStrategy, bundled
from hygm_procedures.ontology.supply import pinned
from hygm_procedures.ontology.syntax import Syntax, recognise


@lru_cache(maxsize=4)
def read(
    source: str,
    syntax: Syntax | None = None,
    classes: tuple[str, ...] | None = None,
    properties: tuple[str, ...] | None = None,
) -> Draft:
    """Return the ontology that a text describes. `classes` and `properties` pick a part of an OWL vocabulary.

    The result is cached, because one source is often loaded for many users in a row.
    """
    limits.check(len(source), limits.ONTOLOGY_CHARACTERS, "the ontology's length", "cut it down to what you need")
    syntax = syntax or recognise(source)
    if syntax == "yaml" or syntax == "json":
        if classes is not None or properties is not None:
            raise InvalidArgumentError("`classes` and `properties` pick from OWL; leave them out for YAML and JSON")
        return ManualStrategy().create_model(source)
    # Imported here, because it needs rdflib, which is optional.
    from hygm_procedures.ontology.owl import OwlImportStrategy

    return OwlImportStrategy(classes, properties, syntax).create_model(source)


def text_of(name_or_path: str) -> str:
    """Return the text of a bundled ontology, or else of a file.

    This is for settings and commands. No procedure may pass it an argument, because no procedure takes a path.
    """
    return bundled(name_or_path) if name_or_path in BUNDLED else read_text(Path(name_or_path))


def starting_catalog(name_or_path: str) -> Catalog:
    """Return version 0 for a new user, given the value of `HYGM_DEFAULT_ONTOLOGY`."""
    try:
        return _read_catalog(text_of(name_or_path), pin_types=name_or_path != "default")
    except HygmError as error:
        problems = [f"HYGM_DEFAULT_ONTOLOGY: {problem}" for problem in error.problems]
        raise InvalidSettingError(*problems) from None


@lru_cache(maxsize=4)
def _read_catalog(source: str, *, pin_types: bool) -> Catalog:
    model = read(source).model
    return Catalog(pinned(model) if pin_types else model)
