"""Imports and exports ontologies as OWL and RDFS. This package needs rdflib, from the `owl` extra."""

try:
    from hygm_procedures.ontology.owl.exporting import to_turtle
    from hygm_procedures.ontology.owl.importing import OwlImportStrategy
except ModuleNotFoundError as error:
    from hygm_procedures.core.errors import MissingExtraError

    raise MissingExtraError(f"OWL needs {error.name} in this Python; install hygm with its `owl` extra") from None

__all__ = ["OwlImportStrategy", "to_turtle"]
