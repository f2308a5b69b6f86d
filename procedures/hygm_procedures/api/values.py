"""Defines the dates, times, durations, prices and quantities that the sidecar parses from spans."""

from datetime import date, time, timedelta
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field

from hygm_procedures.core.text import Text

ValueType = Literal["Date", "TimeWindow", "Duration", "Money", "Quantity"]
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)
PROPERTIES = ("value", "unit", "currency", "end")

_Number = Annotated[int, Field(gt=-(2**63), lt=2**63)] | Annotated[float, Field(allow_inf_nan=False)]


class Days(BaseModel, frozen=True):
    """A day or a range of days. For a week, a month or a year, `end` is its last day."""

    kind: Literal["Date"] = "Date"
    value: date
    end: date | None = None


class Hours(BaseModel, frozen=True):
    """A time of day, or a range of times."""

    kind: Literal["TimeWindow"] = "TimeWindow"
    value: time
    end: time | None = None


class Length(BaseModel, frozen=True):
    """A length of time."""

    kind: Literal["Duration"] = "Duration"
    value: timedelta = Field(ge=timedelta(), le=timedelta(days=10_000_000))


class Price(BaseModel, frozen=True):
    """An amount of money."""

    kind: Literal["Money"] = "Money"
    value: _Number
    currency: Text | None = None


class Amount(BaseModel, frozen=True):
    """A number, with its unit if it has one."""

    kind: Literal["Quantity"] = "Quantity"
    value: _Number
    unit: Text | None = None


Value = Annotated[Days | Hours | Length | Price | Amount, Field(discriminator="kind")]


def as_properties(value: Value | None) -> dict[str, Any]:
    """Return the value as node properties. A property that does not apply is None.

    A duration is stored as a number of seconds, because Memgraph garbles a Python duration of over 35 minutes.
    """
    if isinstance(value, Length):
        seconds = value.value.total_seconds()
        value = Amount(value=int(seconds) if seconds.is_integer() else seconds, unit="seconds")
    return {name: getattr(value, name, None) for name in PROPERTIES}


class Wording(BaseModel, frozen=True):
    """The text of a value to parse. `today` is the local date of its turn, which "yesterday" is relative to."""

    label: ValueType
    text: Text
    today: date


class ValuesRequest(BaseModel):
    spans: list[Wording]


class ValuesResponse(BaseModel):
    values: list[Value | None]
