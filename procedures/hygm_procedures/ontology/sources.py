"""Where an ontology's text comes from, and which strategy reads it."""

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
    """Cached, because one source is often loaded for many users in a row."""
    limits.check(len(source), limits.ONTOLOGY_CHARACTERS, "the ontology's length", "cut it down to what you need")
    syntax = syntax or recognise(source)
    if syntax == "yaml" or syntax == "json":
        if classes is not None or properties is not None:
            raise InvalidArgumentError("`classes` and `properties` pick from OWL; leave them out for YAML and JSON")
        return ManualStrategy().create_model(source)
    from hygm_procedures.ontology.owl import OwlImportStrategy

    return OwlImportStrategy(classes, properties, syntax).create_model(source)


def text_of(name_or_path: str) -> str:
    """A bundled ontology or a file, for a setting or a command. No procedure takes a path."""
    return bundled(name_or_path) if name_or_path in BUNDLED else read_text(Path(name_or_path))


def starting_catalog(name_or_path: str) -> Catalog:
    """Version 0 of a new user."""
    try:
        return _catalog(text_of(name_or_path), supplied=name_or_path != "default")
    except HygmError as error:
        raise InvalidSettingError(*(f"HYGM_DEFAULT_ONTOLOGY: {each}" for each in error.problems)) from None


@lru_cache(maxsize=4)
def _catalog(source: str, *, supplied: bool) -> Catalog:
    model = read(source).model
    return Catalog(pinned(model) if supplied else model)
