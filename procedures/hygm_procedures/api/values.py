"""What a span of a value type is worth, as the sidecar reads it."""

from datetime import date, time, timedelta
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field

from hygm_procedures.core.text import Text

ValueType = Literal["Date", "TimeWindow", "Duration", "Money", "Quantity"]
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)
PROPERTIES = ("value", "unit", "currency", "end")

_Number = Annotated[int, Field(gt=-(2**63), lt=2**63)] | Annotated[float, Field(allow_inf_nan=False)]


class Days(BaseModel, frozen=True):
    """`end` is the last day of a week, a month or a year."""

    kind: Literal["Date"] = "Date"
    value: date
    end: date | None = None


class Hours(BaseModel, frozen=True):
    kind: Literal["TimeWindow"] = "TimeWindow"
    value: time
    end: time | None = None


class Length(BaseModel, frozen=True):
    kind: Literal["Duration"] = "Duration"
    value: timedelta = Field(ge=timedelta(), le=timedelta(days=10_000_000))


class Price(BaseModel, frozen=True):
    kind: Literal["Money"] = "Money"
    value: _Number
    currency: Text | None = None


class Amount(BaseModel, frozen=True):
    kind: Literal["Quantity"] = "Quantity"
    value: _Number
    unit: Text | None = None


Value = Annotated[Days | Hours | Length | Price | Amount, Field(discriminator="kind")]


def as_properties(value: Value | None) -> dict[str, Any]:
    """A length is a number of seconds, because Memgraph garbles a duration of over 35 minutes that Python gives it."""
    if isinstance(value, Length):
        seconds = value.value.total_seconds()
        value = Amount(value=int(seconds) if seconds.is_integer() else seconds, unit="seconds")
    return {name: getattr(value, name, None) for name in PROPERTIES}


class Wording(BaseModel, frozen=True):
    """`today` is the day of its turn, where that turn was written."""

    label: ValueType
    text: Text
    today: date


class ValuesRequest(BaseModel):
    spans: list[Wording]


class ValuesResponse(BaseModel):
    values: list[Value | None]
