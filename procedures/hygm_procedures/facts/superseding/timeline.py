"""Works out when a fact stops being true.

A timeline holds what was said about one head and one relation, such as the user and `lives_in`. Each statement is an
event: every negation, and every assertion too if the relation is single-valued. An asserted fact ends at the first
later event that contradicts it:

- a negation of the same tail ("I no longer live in Graz"),
- for a single-valued relation, an assertion of another tail ("I live in Oslo"), unless the two places nest, or
- a replacement of every other tail ("I changed jobs").

The assistant's events are kept apart from everyone else's, on a track of their own, because they can end only the
assistant's facts. A fact or an event of the assistant's is called an echo.

An event is stored as a line of fixed-width fields that begins with its moment. Sorted lines are therefore
in time order, and a search compares strings without parsing them. Optional fields follow, each after a bar.
"""

from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from hygm_procedures.core.ids import Id
from hygm_procedures.core.text import short_hash
from hygm_procedures.facts.superseding.paged_lines import PagedLines

TAIL_LENGTH = 15
"""An event identifies its tail by this many characters from the start of the entity's key."""
EVERY_TAIL = "*" * TAIL_LENGTH
"""Stands for all the tails of a timeline's head and relation. It is the tail of an event that names none."""

# The fields of a line. The time is the first half of the moment.
_TIME = slice(0, 16)
_MOMENT = slice(0, 32)
_STANCE = 32
_TAIL = slice(33, 33 + TAIL_LENGTH)
_UTC_OFFSET = slice(_TAIL.stop, _TAIL.stop + 5)
_TURN = slice(_UTC_OFFSET.stop, None)

_ASSERTED = "a"
_NEGATED = "n"
_REPLACED = "r"
_BAR = "|"
_AFTER_ALL = "~"
"""Sorts after every line. Added to a moment, it sorts after every line of that moment, and before the next moment."""

# A day is added to stored times and UTC offsets, so that they are never negative.
_YEAR_ONE = datetime(1, 1, 1, tzinfo=UTC)
_DAY_IN_SECONDS = 86_400
_DAY_IN_MICROSECONDS = _DAY_IN_SECONDS * 10**6


def sortable(at: datetime) -> str:
    """Return the time as 16 hex digits that sort in time order."""
    microseconds = (at - _YEAR_ONE) // timedelta(microseconds=1)
    return f"{microseconds + _DAY_IN_MICROSECONDS:016x}"


def moment_of(at: datetime, session_id: Id, position: int) -> str:
    """Return a turn's moment: a string that sorts turns by time, then by session, then by position in the session.

    Sessions are ordered by a hash of their ids, so the order of two at the same time does not depend on arrival.
    """
    return f"{sortable(at)}{short_hash(session_id)[:8]}{position:08x}"


class Event(NamedTuple):
    """One assertion or negation of a tail or, with `replaces`, a replacement of all the others."""

    moment: str
    negated: bool
    tail: str
    """The start of the tail's key, which every entity with the same name and type shares."""
    at: datetime
    turn: str
    """The key of the turn that states it."""
    replaces: bool = False
    told_at: datetime | None = None
    """When a backdated event was told. Its `at` and its moment are then those of when it happened."""
    since: datetime | None = None
    """When it began to hold, if its text says."""
    places: tuple[str, ...] = ()

    def as_line(self) -> str:
        """Return the event as it is stored. `event_of` reads it back."""
        stance = _NEGATED if self.negated else _ASSERTED
        if self.replaces:
            stance = _REPLACED
        utc_offset = self.at.utcoffset() or timedelta()
        stored_offset = int(utc_offset.total_seconds()) + _DAY_IN_SECONDS
        fixed_fields = f"{self.moment}{stance}{self.tail}{stored_offset:05x}{self.turn}"
        times = [time.isoformat() if time else "" for time in (self.told_at, self.since)]
        return _BAR.join([fixed_fields, ",".join(self.places), *times]).rstrip(_BAR)


def event_of(line: str) -> Event:
    """Parse a stored line. The event's time is in the time zone that it was stated in."""
    utc_offset = timedelta(seconds=int(line[_UTC_OFFSET], 16) - _DAY_IN_SECONDS)
    since_year_one = timedelta(microseconds=int(line[_TIME], 16) - _DAY_IN_MICROSECONDS)
    # The offset is added first, because a local time in the year 1 or 9999 can be out of range in UTC.
    at = _YEAR_ONE.replace(tzinfo=timezone(utc_offset)) + (since_year_one + utc_offset)
    turn, _, told_at, since, *_ = (line[_TURN] + _BAR * 3).split(_BAR)
    return Event(
        moment=line[_MOMENT],
        negated=line[_STANCE] == _NEGATED,
        tail=line[_TAIL],
        at=at,
        turn=turn,
        replaces=line[_STANCE] == _REPLACED,
        told_at=datetime.fromisoformat(told_at) if told_at else None,
        since=datetime.fromisoformat(since) if since else None,
        places=_places_of(line),
    )


def _is_assertion(line: str) -> bool:
    return line[_STANCE] == _ASSERTED


def _places_of(line: str) -> tuple[str, ...]:
    places = line.partition(_BAR)[2].partition(_BAR)[0]
    return tuple(places.split(",")) if places else ()


def _nest(places: tuple[str, ...], other_places: tuple[str, ...]) -> bool:
    """Return whether two names can mean the same place, or one that lies within the other."""
    return any(place.startswith(other) or other.startswith(place) for place in places for other in other_places)


def _contradicts(line: str, tail: str, single_valued: bool, places: tuple[str, ...]) -> bool:
    """Return whether the line's event contradicts an assertion of this tail, which can be these places."""
    if line[_STANCE] == _NEGATED:
        return line[_TAIL] == tail
    if line[_TAIL] == tail:
        return False
    if line[_STANCE] == _REPLACED:
        return True
    return single_valued and not _nest(places, _places_of(line))


class Track:
    """The assistant's events on a timeline, or everyone else's, as lines in time order."""

    def __init__(self, lines: PagedLines) -> None:
        self.lines = lines
        # By its other arguments: where the last search for a contradiction started, and the line that it found.
        self._last_searches: dict[tuple[str, bool, tuple[str, ...]], tuple[str, str]] = {}

    def change(self, line: str, *, adding: bool) -> None:
        """Add the line, or remove it."""
        self._last_searches.clear()
        self.lines.change(line, adding=adding)

    def assertion(self, moment: str, tail: str) -> str | None:
        """Return the track's assertion of this tail at this moment, if it has one."""
        prefix = moment + _ASSERTED + tail
        line = next(self.lines.lines_from(prefix), "")
        return line if line.startswith(prefix) else None

    def first_contradiction_after(
        self, moment: str, tail: str, single_valued: bool, places: tuple[str, ...]
    ) -> str | None:
        """Return the first line after the moment that contradicts an assertion of this tail, if there is one.

        The last search is reused if it passed this moment. A caller that asks in time order therefore pays only once
        for a long run of assertions of the same tail.
        """
        start = moment + _AFTER_ALL
        last_start, contradiction = self._last_searches.get((tail, single_valued, places), ("", ""))
        if not last_start <= start <= contradiction:
            contradiction = _AFTER_ALL
            for line in self.lines.lines_from(start):
                if _contradicts(line, tail, single_valued, places):
                    contradiction = line
                    break
            self._last_searches[tail, single_valued, places] = (start, contradiction)
        return None if contradiction == _AFTER_ALL else contradiction

    def contradiction_in_force(self, moment: str, tail: str, single_valued: bool) -> str | None:
        """Return the latest line before the moment that bears on this tail, if that line contradicts it.

        One turn can assert several tails. They do not contradict each other, so all of that turn's lines are read.
        """
        other_assertion: str | None = None
        for line in self.lines.lines_before(moment):
            if other_assertion is not None and line[_MOMENT] != other_assertion[_MOMENT]:
                break
            if line[_TAIL] == tail and line[_STANCE] != _REPLACED:
                return None if _is_assertion(line) else line
            if other_assertion is None and single_valued and _is_assertion(line):
                other_assertion = line
        return other_assertion

    def start_of_open_assertions(self, moment: str, tail: str) -> str:
        """Return the earliest moment whose assertions a new one, of this tail and at this moment, could end.

        That is the last turn with an assertion, unless places nest: "Canada" ends "Graz" across "Austria". The search
        then goes back to an assertion that is no place, or is of this tail. Either has ended all that this one would.
        """
        start = ""
        for line in self.lines.lines_before(moment):
            if _is_assertion(line):
                start = line[_MOMENT]
                if line[_TAIL] == tail or not _places_of(line):
                    break
        return start

    def next_assertion_moment(self, moment: str) -> str:
        """Return the moment of the first assertion after this moment, or `_AFTER_ALL` if there is none."""
        for line in self.lines.lines_from(moment + _AFTER_ALL):
            if _is_assertion(line):
                return line[_MOMENT]
        return _AFTER_ALL

    def assertions_between(self, start: str, end: str) -> list[str]:
        """Return the assertions that sort from `start` up to, but not including, `end`."""
        assertions = []
        for line in self.lines.lines_from(start):
            if line >= end:
                break
            if _is_assertion(line):
                assertions.append(line)
        return assertions


class Ending(NamedTuple):
    """When a fact stopped being true, and the event that contradicts it."""

    at: datetime
    by: Event

    @classmethod
    def of(cls, event: Event, said_at: datetime) -> "Ending":
        """Return the ending that an event gives a fact. It cannot be known before both of them have been told."""
        return cls(max(event.told_at or event.at, said_at), event)


class Timeline:
    """The events of one head and one relation. `echoed` has the assistant's, and `said` has everyone else's."""

    def __init__(self, said: PagedLines, echoed: PagedLines) -> None:
        self.said = Track(said)
        self.echoed = Track(echoed)
        self._last_word_cache: dict[tuple[Event, datetime | None], Event] = {}

    def change(self, line: str, *, echo: bool, adding: bool) -> set[str]:
        """Add or remove an event, and return the tails whose other facts may now end at a different time."""
        track = self.echoed if echo else self.said
        track.change(line, adding=adding)
        self._last_word_cache.clear()
        moment = line[_MOMENT]
        tail = line[_TAIL]
        if line[_STANCE] == _REPLACED:
            return {EVERY_TAIL}
        if line[_STANCE] == _NEGATED:
            return {tail}

        # An assertion ends the assertions of other tails that come just before it.
        previous_moment = track.start_of_open_assertions(moment, tail)
        earlier_lines = track.assertions_between(previous_moment, moment)
        later_lines = []
        if not echo:
            # It also ends the echoes since then, and overrules the echoes that follow it, up to the next assertion.
            next_moment = track.next_assertion_moment(moment)
            earlier_lines += self.echoed.assertions_between(previous_moment, moment)
            later_lines = self.echoed.assertions_between(moment, next_moment + _AFTER_ALL)
        earlier_tails = {earlier[_TAIL] for earlier in earlier_lines}
        later_tails = {later[_TAIL] for later in later_lines}
        return (earlier_tails - {tail}) | later_tails

    def ending(self, at: datetime, moment: str, tail: str, *, echo: bool) -> Ending | None:
        """Return how an assertion of this tail ends, or None if it still holds. It was told at the time `at`.

        An echo that goes against what the user last said ends at its own time, so it never holds.
        """
        own_track = self.echoed if echo else self.said
        # Assertions are recorded only for single-valued relations.
        own_line = own_track.assertion(moment, tail)
        single_valued = own_line is not None
        places = _places_of(own_line or "")
        if echo:
            overruling_line = self.said.contradiction_in_force(moment, tail, single_valued)
            if overruling_line is not None:
                return Ending(at, event_of(overruling_line))

        tracks = [self.said, self.echoed] if echo else [self.said]
        contradictions = []
        for track in tracks:
            line = track.first_contradiction_after(moment, tail, single_valued, places)
            if line is not None:
                contradictions.append(line)
        if not contradictions:
            return None
        return Ending.of(event_of(min(contradictions)), at)

    def last_word(self, event: Event, as_of: datetime | None) -> Event:
        """Return the event that stands in this one's place at the time `as_of`, or in the end if that is None.

        That is the event itself if nothing has ended it. Otherwise it is the event that ended it, or the one that
        ended that, and so on. The answer is cached for every event on the way, so a chain is followed only once.
        """
        chain = []
        while (event, as_of) not in self._last_word_cache:
            chain.append(event)
            successor = self._successor(event, as_of)
            if successor is None:
                self._last_word_cache[event, as_of] = event
            else:
                event = successor
        last_event = self._last_word_cache[event, as_of]
        for earlier_event in chain:
            self._last_word_cache[earlier_event, as_of] = last_event
        return last_event

    def _successor(self, event: Event, as_of: datetime | None) -> Event | None:
        """Return the event that had ended this one by the time `as_of`, if it is an assertion and any had."""
        if event.negated or event.replaces:
            return None
        echo = self.said.assertion(event.moment, event.tail) is None
        ending = self.ending(event.told_at or event.at, event.moment, event.tail, echo=echo)
        if ending is None or (as_of is not None and ending.at > as_of):
            return None
        return ending.by
