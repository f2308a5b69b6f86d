"""Parses numbers, and numbers with a unit: prices, quantities and durations."""

import re
from datetime import timedelta
from decimal import Decimal

import number_parser
from price_parser import parser as price_parser

from hygm_procedures.api.values import Amount, Length, Price

_SCALES = {"dozen": 12, "k": 1000, "thousand": 1000, "million": 10**6, "billion": 10**9}
_NUMBER_PHRASES = {
    "a": 1,
    "an": 1,
    "half": 0.5,
    "half a": 0.5,
    "half an": 0.5,
    "a half": 0.5,
    "a couple of": 2,
    "once": 1,
    "twice": 2,
}
_AND_A_HALF = re.compile("(?P<number>.+) and a half")
_SCALED = re.compile(rf"(?P<number>.+?) ?(?<![a-z])(?P<scale>{'|'.join(_SCALES)})")
_FRACTION = re.compile(r"(?:(?P<whole>\d+) )?(?P<numerator>\d)/(?P<denominator>\d)")
_DIGITS = re.compile(
    r"\d{1,3}([, ]\d{3})+(\.\d+)?"  # 1,200.50
    r"|\d{1,3}(\.\d{3})+,\d+"  # 1.200,50
    r"|\d*\.\d+"  # 2.5
    r"|\d+(,\d\d?)?"  # 12 or 12,50
)
# "1.234" is over a thousand in much of the world.
_AMBIGUOUS_DIGITS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_DECIMAL_COMMA = re.compile(r",\d\d?$|\..*,")

_CURRENCY_NAMES = {
    "CAD": r"ca?\$|canadian dollars?",
    "AUD": r"au?\$|australian dollars?",
    "USD": r"(?:us ?)?(?:\$|dollars?)|bucks?",
    "EUR": "€|euros?",
    "GBP": "£|pounds?|quid",
    "JPY": "yen",
    "CNY": "yuan|rmb",
    "INR": "₹|rupees?",
    "CHF": "swiss francs?",
}
# Each matches a currency's code or one of its names, but not inside a longer word.
_CURRENCIES = {
    code: re.compile(rf"(?<![a-z])(?:{code.lower()}|{names})(?![a-z])") for code, names in _CURRENCY_NAMES.items()
}
# The end of "$15 per month" or "$2 each".
_RATE = re.compile(r" ?(?:each|apiece|(?:per|a|an|/) ?(?:hour|day|night|week|month|year|person))$")

# The place between a number and its unit in "2.5kg" or "3-piece".
_BEFORE_ATTACHED_UNIT = re.compile(r"(?<=\d)-?(?=[a-z%°])")
_MAX_WORDS_IN_A_NUMBER = 8
# Text after a number that makes it a range or a guess: "3 or 4", "a few", "7-10".
_VAGUE = re.compile(r"\d|^(?:to|or|few|lot|bit|little|couple|handful|bunch|plus)\b|^[+-]")

_DAY = 86_400
_SECONDS_BY_UNIT = {
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "days?|nights?": _DAY,
    "weeks?": 7 * _DAY,
    "months?": 30 * _DAY,
    "yrs?|years?": 365 * _DAY,
}
_STOPWATCH = re.compile(r"(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)")
# One number and unit of a duration such as "an hour and a half" or "25 minutes and 50 seconds".
_DURATION_PART = re.compile(
    r"(?P<number>.+?)[ -]?"
    rf"(?<![a-z])(?P<unit>{'|'.join(_SECONDS_BY_UNIT)})(?![a-z])"
    r"(?P<half> and a half)?"
    r"(?:,? (?:and )?)?"  # Whatever leads to the next part.
)


def parse_number(text: str) -> int | float:
    """Parse a number in digits or in words. Raise ValueError for any other text, and for the ambiguous "1.234"."""
    if match := _AND_A_HALF.fullmatch(text):
        return parse_number(match["number"]) + 0.5

    value: Decimal | float | None
    if match := _SCALED.fullmatch(text):
        value = Decimal(str(parse_number(match["number"]))) * _SCALES[match["scale"]]
    elif match := _FRACTION.fullmatch(text):
        value = int(match["whole"] or 0) + Decimal(match["numerator"]) / int(match["denominator"])
    elif _DIGITS.fullmatch(text) and not _AMBIGUOUS_DIGITS.fullmatch(text):
        decimal_separator = "," if _DECIMAL_COMMA.search(text) else "."
        value = price_parser.parse_number(text.replace(" ", ""), decimal_separator)
    else:
        value = _parse_number_words(text)
    if value is None:
        raise ValueError("not a number")
    return int(value) if value == int(value) else float(value)


def _parse_number_words(text: str) -> float | None:
    """Parse a number such as "twenty-five" or "a couple of". Return None for any other text."""
    if text in _NUMBER_PHRASES:
        return _NUMBER_PHRASES[text]
    if re.search(r"\d", text):
        return None
    words = re.sub("^a ", "one ", text).replace("-", " ")
    value: float | None = number_parser.parse_number(words, "en")
    return value


def parse_money(text: str) -> Price:
    """Parse a price, ignoring a rate such as "per month". A bare "$" or "dollars" means US dollars."""
    text = _RATE.sub("", text)
    codes = [code for code, pattern in _CURRENCIES.items() if pattern.search(text)]
    for code in codes:
        text = _CURRENCIES[code].sub("", text)
    return Price(value=parse_number(text.strip()), currency=codes[0] if codes else None)


def parse_quantity(text: str) -> Amount | None:
    """Parse the longest run of leading words that is a number, and take the remaining words as its unit."""
    words = _BEFORE_ATTACHED_UNIT.sub(" ", text).split()
    if "k" in words:  # "5k" is as often a distance as a count.
        return None
    for length in range(min(len(words), _MAX_WORDS_IN_A_NUMBER), 0, -1):
        unit = " ".join(words[length:])
        try:
            value = parse_number(" ".join(words[:length]))
            if _VAGUE.search(unit):
                return None
            return Amount(value=value, unit=unit or None)
        except ValueError:
            continue
    return None


def parse_duration(text: str) -> Length | None:
    """Parse a duration. A month is 30 days and a year 365. "24:10" may be hours or minutes, so it has no value."""
    if match := _STOPWATCH.fullmatch(text):
        length = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"]), seconds=float(match["seconds"]))
        return Length(value=length)

    seconds = 0.0
    position = 0
    while part := _DURATION_PART.match(text, position):
        count = parse_number(part["number"].strip())
        if part["half"]:
            count += 0.5
        seconds += float(count) * _seconds_in(part["unit"])
        position = part.end()
    if position == 0 or _VAGUE.search(text[position:].strip()):
        return None
    return Length(value=timedelta(seconds=seconds))


def _seconds_in(unit: str) -> int:
    return next(seconds for names, seconds in _SECONDS_BY_UNIT.items() if re.fullmatch(names, unit))
