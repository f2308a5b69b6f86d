"""The sizes past which input is refused at once. Each is well above what real use brings."""

from hygm_procedures.core.errors import LimitExceededError

TURN_CHARACTERS = 1_000_000
CALL_TURNS = 10_000
CALL_CHARACTERS = 10_000_000
TURN_SPANS = 20_000
"""Supplied entities, and as many supplied relations."""
NAME_CHARACTERS = 1000
"""An id, a role, a speaker, a span or an XML entity, each of which can be copied many times."""

ONTOLOGY_CHARACTERS = 5_000_000
"""Also with its XML entities expanded."""
ONTOLOGY_VALUES = 200_000
"""In YAML or JSON, with its aliases expanded."""
ONTOLOGY_TYPES = 5000
CHANGES = 500
NESTING = 64
RECORD_NESTING = 500
"""A record of a chat file, which can hold a tool's arguments and results."""

ARTIFACT_CHARACTERS = 50_000_000
REQUEST_BYTES = 64_000_000


def check(size: int, most: int, what: str, advice: str) -> None:
    if size > most:
        raise LimitExceededError(f"{what} is over the limit of {most:,}; {advice}")


def storable_number(value: object) -> object:
    """Validate any field of a model. pydantic reads text of any number of digits as an integer."""
    if isinstance(value, int) and value.bit_length() > 63:
        raise ValueError("must fit in 64 bits")
    return value
