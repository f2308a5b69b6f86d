"""Places a statement in time, and works out when a negation or a plan is over.

Saying a fact again ends its negation, and doing something ends the plan to do it. `timeline.py` ends assertions.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from hygm_procedures.api.spans import Mark, Stance
from hygm_procedures.core.ids import Id
from hygm_procedures.facts.superseding.timeline import Event, moment_of

ENDED_BY_AN_ASSERTION = ("negated", "planned")


class Statement(NamedTuple):
    """One turn's word on a fact."""

    session_id: Id
    turn_id: Id
    position: int
    said_at: datetime
    by_assistant: bool
    stance: Stance
    marks: tuple[Mark, ...] = ()
    valid_from: datetime | None = None
    valid_to: datetime | None = None

    @property
    def is_backdated(self) -> bool:
        return "backdated" in self.marks

    @property
    def placed_at(self) -> datetime:
        """Return the time at which it stands among the other statements."""
        return self.valid_from if self.is_backdated and self.valid_from else self.said_at

    @property
    def moment(self) -> str:
        return moment_of(self.placed_at, self.session_id, self.position)

    @property
    def asserts_the_present(self) -> bool:
        return self.stance == "asserted" and "past" not in self.marks

    def as_event(self, tail: str, turn_key: str, *, negated: bool) -> Event:
        """Return its event on a timeline."""
        # "I worked there until May" negates the fact from May on.
        since = self.valid_to if "past" in self.marks else self.valid_from
        told_at = self.said_at if self.is_backdated else None
        return Event(self.moment, negated, tail, self.placed_at, turn_key, told_at=told_at, since=since)


def first_to_end(statement: Statement, statements_of_the_fact: Iterable[Statement]) -> Statement | None:
    """Return the statement that ends a negation or a plan, if any does."""
    moment = statement.moment
    enders = [later for later in statements_of_the_fact if _ends(later, statement) and later.moment > moment]
    return min(enders, key=lambda ender: ender.moment, default=None)


def _ends(later: Statement, earlier: Statement) -> bool:
    if later.by_assistant and not earlier.by_assistant:
        return False
    if earlier.stance == "negated":
        return later.asserts_the_present
    # A visit in 2019 does not fulfil this year's plan, and "I have never been there" does not give it up.
    happened_before_the_plan = later.valid_to is not None and later.valid_to < earlier.said_at
    return "cancels" in later.marks or (later.asserts_the_present and not happened_before_the_plan)
