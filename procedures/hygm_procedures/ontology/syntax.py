"""Recognises the syntax of an ontology's text from the way that it starts."""

import re
from typing import Literal

RdfSyntax = Literal["turtle", "xml", "json-ld"]
Syntax = Literal["yaml", "json", RdfSyntax]

_OPENINGS: dict[RdfSyntax, re.Pattern[str]] = {
    # "<?xml", "<!DOCTYPE", or a tag with attributes.
    "xml": re.compile(r"<[?!]|<[\w:.-]+\s"),
    # An IRI, a blank node, or a declaration of a prefix or a base.
    "turtle": re.compile(r"[<@]|_:|(?i:prefix|base)\s"),
    # JSON that has a JSON-LD keyword as a key.
    "json-ld": re.compile(r'[{\[].*?"@(context|graph|id)"\s*:', re.DOTALL),
}
_SPACE_AND_COMMENTS = re.compile(r"(?:[\s\ufeff]+|#.*)*+")


def recognise(source: str) -> Syntax:
    """Return the syntax of the text. Anything that is not RDF is "yaml", because the YAML reader also reads JSON."""
    preamble = _SPACE_AND_COMMENTS.match(source)
    start = preamble.end() if preamble else 0
    for syntax, opening in _OPENINGS.items():
        if opening.match(source, start):
            return syntax
    return "yaml"
