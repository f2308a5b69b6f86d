"""Makes and recognises an `entity_id`.

An id is 34 hex digits: the memory's revision (8), a serial number within the call (6), a random part (12), and the
start of the key that the entity was created with (8).
"""

import re
import secrets
from itertools import count

from hygm_procedures.core.schema import KeyKind

_ENTITY_ID = re.compile("[0-9a-f]{34}")


class EntityIdMaker:
    """Makes ids that are unique among all users, and that sort by age within one user."""

    def __init__(self) -> None:
        self._serial_numbers = count()

    def new_id(self, revision: int, key: str) -> str:
        return f"{revision:08x}{next(self._serial_numbers):06x}{secrets.token_hex(6)}{key[1:9]}"


def is_entity_id(text: str) -> bool:
    return bool(_ENTITY_ID.fullmatch(text))


def original_key_prefix(entity_id: str) -> str:
    """Return the start of the key that the entity with this id was created with."""
    return KeyKind.ENTITY + entity_id[-8:]
