"""When a fact stops being true, from all that was said of one head and one relation.

A timeline has two tracks, because the assistant's word ends only its own. A track holds every negation, and for a
single-valued relation every assertion. It is sorted lines of one width, so that finding a place in it parses nothing.
"""

from datetime import UTC, datetime, timedelta, timezone
from itertools import takewhile
from typing import NamedTuple

from hygm_procedures.core.ids import Id
from hygm_procedures.core.text import short_hash
from hygm_procedures.facts.superseding.paged_lines import PagedLines

TAIL_LENGTH = 15
_MOMENT, _TAIL = slice(0, 32), slice(33, 33 + TAIL_LENGTH)
_ASSERTED, _NEGATED, _PAST_ALL = "a", "n", "~"
_ZERO = datetime(1, 1, 1, tzinfo=UTC)
_A_DAY = 86_400
_MARGIN = _A_DAY * 10**6


def sortable(at: datetime) -> str:
    return f"{(at - _ZERO) // timedelta(microseconds=1) + _MARGIN:016x}"


def moment_of(at: datetime, session_id: Id, position: int) -> str:
    """Sorts as turns follow each other. Two sessions at one time get an order that does not depend on arrival."""
    return f"{sortable(at)}{short_hash(session_id)[:8]}{position:08x}"


class Event(NamedTuple):
    """`tail` stands for every entity of one name and type. `turn` is the key of the turn that says it."""

    moment: str
    negated: bool
    tail: str
    at: datetime
    turn: str

    def as_line(self) -> str:
        offset = int((self.at.utcoffset() or timedelta()).total_seconds()) + _A_DAY
        return f"{self.moment}{_NEGATED if self.negated else _ASSERTED}{self.tail}{offset:05x}{self.turn}"


def event_of(line: str) -> Event:
    offset, turn = line[_TAIL.stop : _TAIL.stop + 5], line[_TAIL.stop + 5 :]
    zone = timezone(timedelta(seconds=int(offset, 16) - _A_DAY))
    since = timedelta(microseconds=int(line[:16], 16) - _MARGIN) + zone.utcoffset(None)
    return Event(line[_MOMENT], not _asserts(line), line[_TAIL], _ZERO.replace(tzinfo=zone) + since, turn)


def _asserts(line: str) -> bool:
    return line[_MOMENT.stop] == _ASSERTED


class Track:
    def __init__(self, lines: PagedLines) -> None:
        self.lines = lines
        self._searched: dict[tuple[str, bool], tuple[str, str]] = {}

    def holds(self, moment: str, tail: str) -> bool:
        start = moment + _ASSERTED + tail
        return next(self.lines.lines_from(start), "").startswith(start)

    def change(self, line: str, *, adding: bool) -> None:
        self._searched.clear()
        self.lines.change(line, adding=adding)

    def contradiction(self, moment: str, tail: str, exclusive: bool) -> str | None:
        """The first after this moment. Asked in time order, a long run of one tail is searched once."""
        start = moment + _PAST_ALL
        since, found = self._searched.get((tail, exclusive), ("", ""))
        if not since <= start <= found:
            later = (line for line in self.lines.lines_from(start) if _contradicts(line, tail, exclusive))
            found = next(later, _PAST_ALL)
            self._searched[tail, exclusive] = start, found
        return None if found == _PAST_ALL else found

    def standing_against(self, moment: str, tail: str, exclusive: bool) -> str | None:
        """The last word on this tail before the moment, if it is a contradiction."""
        against = None
        for line in self.lines.lines_before(moment):
            if against and line[_MOMENT] != against[_MOMENT]:
                break
            if line[_TAIL] == tail:
                return None if _asserts(line) else line
            against = against or (line if exclusive and _asserts(line) else None)
        return against

    def last_assertions(self, moment: str) -> list[str]:
        """Those of the last turn before the moment that made any."""
        last = next(filter(_asserts, self.lines.lines_before(moment)), None)
        return self.assertions(last[_MOMENT], last[_MOMENT] + _PAST_ALL) if last else []

    def next_assertion(self, moment: str) -> str:
        return next(filter(_asserts, self.lines.lines_from(moment + _PAST_ALL)), _PAST_ALL)

    def assertions(self, start: str, end: str) -> list[str]:
        return list(filter(_asserts, takewhile(lambda line: line < end, self.lines.lines_from(start))))


def _contradicts(line: str, tail: str, exclusive: bool) -> bool:
    return (exclusive and line[_TAIL] != tail) if _asserts(line) else line[_TAIL] == tail


class Ending(NamedTuple):
    """`by` is what was said instead."""

    at: datetime
    by: Event


class Timeline:
    def __init__(self, said: PagedLines, echoed: PagedLines) -> None:
        self.said, self.echoed = Track(said), Track(echoed)
        self._last: dict[tuple[Event, datetime | None], Event] = {}

    def change(self, line: str, *, echo: bool, adding: bool) -> set[str]:
        """Adds or removes an event, and gives the tails whose other facts may now end at another time."""
        track, moment, tail = self.echoed if echo else self.said, line[_MOMENT], line[_TAIL]
        track.change(line, adding=adding)
        self._last.clear()
        if not _asserts(line):
            return {tail}
        earlier, later = track.last_assertions(moment), []
        if not echo:
            earlier += self.echoed.assertions(earlier[0][_MOMENT] if earlier else "", moment)
            later = self.echoed.assertions(moment, track.next_assertion(moment)[_MOMENT] + _PAST_ALL)
        return {each[_TAIL] for each in earlier} - {tail} | {each[_TAIL] for each in later}

    def ending(self, at: datetime, moment: str, tail: str, *, echo: bool) -> Ending | None:
        """Of an assertion. One by the assistant that goes against the user's last word ends as it begins."""
        exclusive = (self.echoed if echo else self.said).holds(moment, tail)
        if echo and (against := self.said.standing_against(moment, tail, exclusive)):
            return Ending(at, event_of(against))
        tracks = (self.said, self.echoed) if echo else (self.said,)
        first = min(filter(None, (track.contradiction(moment, tail, exclusive) for track in tracks)), default=None)
        return Ending(event_of(first).at, event_of(first)) if first else None

    def last_word(self, event: Event, as_of: datetime | None) -> Event:
        """The event itself if it still stands, else what ended it, or ended that. A chain is followed once."""
        passed = []
        while (event, as_of) not in self._last:
            passed.append((event, as_of))
            echo = not self.said.holds(event.moment, event.tail)
            ending = None if event.negated else self.ending(event.at, event.moment, event.tail, echo=echo)
            if ending and (as_of is None or ending.at <= as_of):
                event = ending.by
            else:
                self._last[event, as_of] = event
        self._last |= dict.fromkeys(passed, self._last[event, as_of])
        return self._last[event, as_of]
