"""Parses text into an RDF graph. It reads nothing but that text: no remote JSON-LD context, no external XML entity."""

import json
import logging
import re
from xml.parsers import expat
from xml.sax import SAXParseException

from rdflib import OWL, Graph
from rdflib.plugins.parsers.notation3 import BadSyntax

from hygm_procedures.core import limits
from hygm_procedures.core.errors import HygmError, InvalidOntologyError, LimitExceededError
from hygm_procedures.ontology.syntax import RdfSyntax

_ENTITY_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^#;&]+);")
"""A reference such as `&owl;` to an XML entity that is not built in. Group 1 is its name."""
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_FILE_LINE_COLUMN = re.compile(r"^\S*?:(\d+):\d+:")
"""The position that some of rdflib's error messages start with. Group 1 is the line."""

# rdflib logs a traceback for a literal that does not fit its datatype, and then keeps the literal as text.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def parse(source: str, syntax: RdfSyntax) -> Graph:
    """Return the graph that the text describes. Raise one of our errors if it is invalid or too large."""
    source = source.removeprefix("\ufeff")
    try:
        if syntax == "xml":
            # The text is already decoded, so the encoding that it declares no longer holds. Line numbers are kept.
            source = _XML_DECLARATION.sub(lambda declaration: "\n" * declaration[0].count("\n"), source)
            _XmlChecker().check(source)
        elif syntax == "json-ld":
            json.loads(source, object_hook=_refuse_remote_context)
        graph = Graph().parse(data=source, format=syntax, publicID="file:///ontology")
    except HygmError:
        raise
    except RecursionError:
        raise LimitExceededError("the ontology is nested too deeply; flatten it") from None
    except Exception as error:  # rdflib's parsers have no common exception.
        raise InvalidOntologyError(f"{_describe_error(error)}; correct the {syntax}") from None
    # JSON-LD with an @id beside its @graph puts its statements in a graph of that name.
    named_graphs = [context for context in graph.store.contexts() if context.identifier != graph.identifier]
    for named_graph in named_graphs:
        graph += list(named_graph)
    return graph


def _describe_error(error: Exception) -> str:
    """Return a parser's error as a short message, with the line number if the error has one."""
    match error:
        case BadSyntax():
            return f"line {error.lines + 1}: {error._why}"
        case json.JSONDecodeError():
            return f"line {error.lineno}: {error.msg}"
        case expat.ExpatError():
            return f"line {error.lineno}: {expat.ErrorString(error.code)}"
        case SAXParseException():
            return f"line {error.getLineNumber()}: {error.getMessage()}"
        case IndexError():
            return "the last line ends in the middle of a statement"
    return _FILE_LINE_COLUMN.sub(r"line \1:", str(error))[:200]


class _XmlChecker:
    """Checks XML before rdflib reads it, in a pass with expat that builds nothing.

    It refuses external entities, OWL/XML, and text that is nested too deeply or is too long once entities are expanded.
    An entity may stand only for a short text, such as a namespace.
    """

    def __init__(self) -> None:
        self._depth = 0
        self._characters = 0
        self._entity_lengths: dict[str, int] = {}
        self._parser = expat.ParserCreate(namespace_separator="")
        self._parser.EntityDeclHandler = self._declare_entity
        self._parser.CharacterDataHandler = self._count_characters
        self._parser.StartElementHandler = self._start_element
        self._parser.EndElementHandler = self._end_element

    def check(self, source: str) -> None:
        self._parser.Parse(source, True)

    def _declare_entity(self, name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        """Refuse an entity that is external, or that is too long once the entities inside it are expanded."""
        if value is None:
            raise InvalidOntologyError(
                f"line {self._parser.CurrentLineNumber}: the entity {name!r} is in another file, which hygm never "
                "reads; put its text in its place"
            )
        length = len(value)
        for inner_name in _ENTITY_REFERENCE.findall(value):
            # An entity that is declared later is assumed to be as long as the limit allows.
            length += self._entity_lengths.get(inner_name, limits.NAME_CHARACTERS)
        self._entity_lengths[name] = length
        limits.check(length, limits.NAME_CHARACTERS, f"the entity {name!r}", "put its text in its place")

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        # OWL/XML has owl:Ontology as its root. RDF/XML can too, but then with an rdf:about.
        root_is_ontology = self._depth == 0 and name == str(OWL.Ontology)
        if root_is_ontology and not any(attribute.endswith("#about") for attribute in attributes):
            raise InvalidOntologyError("this is OWL/XML, which is not RDF; save it as RDF/XML or Turtle")
        self._depth += 1
        limits.check(self._depth, limits.NESTING, "the ontology's nesting", "flatten it")
        self._count_characters("".join(attributes.values()))

    def _end_element(self, _name: str) -> None:
        self._depth -= 1

    def _count_characters(self, text: str) -> None:
        self._characters += len(text)
        limits.check(self._characters, limits.ONTOLOGY_CHARACTERS, "its length, with entities expanded,", "use fewer")


def _refuse_remote_context(json_object: dict[str, object]) -> dict[str, object]:
    """Return the JSON object unchanged, unless it names a context by its address, which rdflib would fetch."""
    pending = [json_object.get("@context"), json_object.get("@import")]
    while pending:
        context = pending.pop()
        if isinstance(context, list):
            pending += context
        elif isinstance(context, str):
            raise InvalidOntologyError(
                f"the JSON-LD context {context!r} is in another file, and hygm fetches nothing; put it in this file"
            )
    return json_object
