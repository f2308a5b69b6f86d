"""Numbers, with a unit of time, a currency or any other unit."""

import re
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

from number_parser import parse_number
from price_parser.parser import parse_number as parse_digits

from hygm_procedures.api.values import Amount, Length, Price

_SCALES = {"dozen": 12, "k": 1000, "thousand": 1000, "million": 10**6, "billion": 10**9}
_WORDS = {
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
_DIGITS = re.compile(r"\d{1,3}([, ]\d{3})+(\.\d+)?|\d{1,3}(\.\d{3})+,\d+|\d*\.\d+|\d+(,\d\d?)?")
_CURRENCIES = {
    code: re.compile(rf"(?<![a-z])(?:{code.lower()}|{names})(?![a-z])")
    for code, names in {
        "CAD": r"ca?\$|canadian dollars?",
        "AUD": r"au?\$|australian dollars?",
        "USD": r"(?:us ?)?(?:\$|dollars?)|bucks?",
        "EUR": "€|euros?",
        "GBP": "£|pounds?|quid",
        "JPY": "yen",
        "CNY": "yuan|rmb",
        "INR": "₹|rupees?",
        "CHF": "swiss francs?",
    }.items()
}
_DAY = 86_400
_SECONDS = {
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "days?|nights?": _DAY,
    "weeks?": 7 * _DAY,
    "months?": 30 * _DAY,
    "yrs?|years?": 365 * _DAY,
}
_PART = re.compile(rf"(.+?)[ -]?(?<![a-z])({'|'.join(_SECONDS)})(?![a-z])( and a half)?(?:,? (?:and )?)?")
_VAGUE = re.compile(r"\d|^(?:to|or|few|lot|bit|little|couple|handful|bunch|plus)\b|^[+-]")


def number(text: str) -> int | float:
    """Raises ValueError for anything else, and for "1.234", which is a thousand in much of the world."""
    value: Decimal | float | None
    if whole := re.fullmatch("(.+) and a half", text):
        return number(whole[1]) + 0.5
    if scaled := re.fullmatch(rf"(.+?) ?(?<![a-z])({'|'.join(_SCALES)})", text):
        value = Decimal(str(number(scaled[1]))) * _SCALES[scaled[2]]
    elif fraction := re.fullmatch(r"(?:(\d+) )?(\d)/(\d)", text):
        value = int(fraction[1] or 0) + Decimal(fraction[2]) / int(fraction[3])
    elif _DIGITS.fullmatch(text) and not re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        value = parse_digits(text.replace(" ", ""), "," if re.search(r",\d\d?$|\..*,", text) else ".")
    else:
        words = None if re.search(r"\d", text) else parse_number(re.sub("^a ", "one ", text).replace("-", " "), "en")
        value = _WORDS.get(text, words)
    if value is None:
        raise ValueError("not a number")
    return int(value) if value == int(value) else float(value)


def money(text: str) -> Price:
    """A bare dollar is taken as the American one."""
    text = re.sub(r" ?(?:each|apiece|(?:per|a|an|/) ?(?:hour|day|night|week|month|year|person))$", "", text)
    codes = [code for code, pattern in _CURRENCIES.items() if pattern.search(text)]
    for code in codes:
        text = _CURRENCIES[code].sub("", text)
    return Price(value=number(text.strip()), currency=next(iter(codes), None))


def quantity(text: str) -> Amount | None:
    words = re.sub(r"(?<=\d)-?(?=[a-z%°])", " ", text).split()
    if "k" in words:  # "5k" is as often a distance as a count.
        return None
    for length in range(min(len(words), 8), 0, -1):
        unit = " ".join(words[length:])
        with suppress(ValueError):
            value = number(" ".join(words[:length]))
            return None if _VAGUE.search(unit) else Amount(value=value, unit=unit or None)
    return None


def duration(text: str) -> Length | None:
    """A month counts 30 days and a year 365. "24:10" may be hours or minutes, so it has no value."""
    if clock := re.fullmatch(r"(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)", text):
        return Length(value=timedelta(hours=int(clock[1]), minutes=int(clock[2]), seconds=float(clock[3])))
    seconds, position = 0.0, 0
    while part := _PART.match(text, position):
        unit = next(size for names, size in _SECONDS.items() if re.fullmatch(names, part[2]))
        seconds, position = seconds + (number(part[1].strip()) + 0.5 * bool(part[3])) * unit, part.end()
    return Length(value=timedelta(seconds=seconds)) if position and not _VAGUE.search(text[position:].strip()) else None
