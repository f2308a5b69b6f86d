"""OWL and RDFS, in and out. This package needs rdflib, which the `owl` extra brings."""

try:
    from hygm_procedures.ontology.owl.exporting import to_turtle
    from hygm_procedures.ontology.owl.importing import OwlImportStrategy
except ModuleNotFoundError as error:
    from hygm_procedures.core.errors import MissingExtraError

    raise MissingExtraError(f"OWL needs {error.name} in this Python; install hygm with its `owl` extra") from None

__all__ = ["OwlImportStrategy", "to_turtle"]
