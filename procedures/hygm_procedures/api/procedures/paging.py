"""The options `limit` and `after`, and the field `cursor`, for every procedure that yields its rows in pages."""

from dataclasses import dataclass

from pydantic import Field

from hygm_procedures.api.procedures.declaration import Options
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.core.text import short_hash

_CHECKSUM_LENGTH = 8


class PagingOptions(Options):
    limit: int | None = Field(default=None, ge=1)
    after: str | None = None


@dataclass(frozen=True)
class Cursors:
    """Turns the positions of one procedure's rows into cursors, and back.

    A cursor names a place in the order and not a row, so it outlives its row. Callers keep and log cursors, so a
    position must be made of numbers and hashes, and never of text. The checksum catches a cursor that was cut short,
    or that another procedure gave.
    """

    procedure: str

    def cursor_at(self, position: str) -> str:
        return position + short_hash(self.procedure, position)[:_CHECKSUM_LENGTH]

    def position_of(self, cursor: str | None) -> str:
        """Return the position that a cursor names. Without a cursor, that is the one before the first row."""
        if cursor is None:
            return ""
        position = cursor[:-_CHECKSUM_LENGTH]
        if self.cursor_at(position) != cursor:
            raise InvalidArgumentError(
                f"options.after is not a cursor of {self.procedure}; pass the `cursor` of the last row that you got"
            )
        return position
