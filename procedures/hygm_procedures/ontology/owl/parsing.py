"""Text to an RDF graph, without reading anything else: no remote context, no external entity."""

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

_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^#;&]+);")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")

# rdflib logs a traceback for a literal that does not fit its datatype, and then keeps the literal as text.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def parse(source: str, syntax: RdfSyntax) -> Graph:
    source = source.removeprefix("\ufeff")
    try:
        if syntax == "xml":
            # The text is already decoded, so the encoding that it declares no longer holds.
            source = _XML_DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), source)
            _XmlCheck().run(source)
        elif syntax == "json-ld":
            json.loads(source, object_hook=_check_json_ld)
        graph = Graph().parse(data=source, format=syntax, publicID="file:///ontology")
    except HygmError:
        raise
    except RecursionError:
        raise LimitExceededError("the ontology is nested too deeply; flatten it") from None
    except Exception as error:  # rdflib's parsers have no common exception.
        raise InvalidOntologyError(f"{_describe(error)}; correct the {syntax}") from None
    # JSON-LD with an @id beside its @graph puts its statements in a graph of that name.
    for named in [each for each in graph.store.contexts() if each.identifier != graph.identifier]:
        graph += list(named)
    return graph


def _describe(error: Exception) -> str:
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
    return re.sub(r"^\S*?:(\d+):\d+:", r"line \1:", str(error))[:200]


class _XmlCheck:
    """A first pass with expat, which keeps nothing. An entity may stand only for a short text, such as a namespace."""

    def __init__(self) -> None:
        self._depth = self._characters = 0
        self._entities: dict[str, int] = {}
        self._parser = expat.ParserCreate(namespace_separator="")
        self._parser.EntityDeclHandler, self._parser.CharacterDataHandler = self._entity, self._count
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._open, self._close

    def run(self, source: str) -> None:
        self._parser.Parse(source, True)

    def _entity(self, name: str, _parameter: bool, value: str | None, *_: object) -> None:
        if value is None:
            raise InvalidOntologyError(
                f"line {self._parser.CurrentLineNumber}: the entity {name!r} is in another file, which hygm never "
                "reads; put its text in its place"
            )
        inner = (self._entities.get(each, limits.NAME_CHARACTERS) for each in _REFERENCE.findall(value))
        self._entities[name] = len(value) + sum(inner)
        limits.check(self._entities[name], limits.NAME_CHARACTERS, f"the entity {name!r}", "put its text in its place")

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth and name == str(OWL.Ontology) and not any(key.endswith("#about") for key in attributes):
            raise InvalidOntologyError("this is OWL/XML, which is not RDF; save it as RDF/XML or Turtle")
        self._depth += 1
        limits.check(self._depth, limits.NESTING, "the ontology's nesting", "flatten it")
        self._count("".join(attributes.values()))

    def _close(self, _name: str) -> None:
        self._depth -= 1

    def _count(self, text: str) -> None:
        self._characters += len(text)
        limits.check(self._characters, limits.ONTOLOGY_CHARACTERS, "its length, with entities expanded,", "use fewer")


def _check_json_ld(found: dict[str, object]) -> dict[str, object]:
    pending = [found.get("@context"), found.get("@import")]
    while pending:
        context = pending.pop()
        if isinstance(context, list):
            pending += context
        elif isinstance(context, str):
            raise InvalidOntologyError(
                f"the JSON-LD context {context!r} is elsewhere, and hygm fetches nothing; put it in the file"
            )
    return found
