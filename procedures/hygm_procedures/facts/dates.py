"""Works out when a fact held or happened, from the dates in its own clause. The sidecar parses their words."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from hygm_procedures.api.spans import Extraction, Mark, Relation
from hygm_procedures.api.turns import Turn
from hygm_procedures.api.values import Days, Wording
from hygm_procedures.facts import tense
from hygm_procedures.facts.clauses import SUBJECT, Clause, lowercase
from hygm_procedures.facts.job_changes import find_job_changes
from hygm_procedures.facts.judging import TurnText
from hygm_procedures.ontology.statements import is_event

LONG_AGO = timedelta(days=365)
"""A change that is told later than this after it happened is backdated: it cannot end what was said in between."""

_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?)"
)
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_LENGTH = r"(?:a couple of|\w+) (?:day|week|month|year)s?"
_RELATIVE = (
    r"(?:the day before )?yesterday|today|tonight|tomorrow|last night|this (?:morning|afternoon|evening)"
    rf"|(?<!the )(?<!my )(?:last|this past|this|next) (?:weekend|week|month|year|{_WEEKDAY}|{_MONTH})|{_LENGTH} ago"
)
_CALENDAR = (
    rf"{_YEAR}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]{_YEAR}|\d\d?/\d\d?"
    rf"|(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY}\b)?(?:,? (?:of )?{_YEAR})?|{_YEAR}|{_WEEKDAY}"
)
_DATE = rf"(?:{_RELATIVE}|{_CALENDAR})(?![\w'])"
_PHRASE = re.compile(
    rf"(?:\b(?:from|between) |\()(?P<first>{_DATE})(?: (?:to|and|until|till|through) | ?[-\u2013] ?)(?P<last>{_DATE})"
    rf"|\b(?:since|from|as of|starting(?: in| on)?) (?P<since>{_DATE})"
    rf"|\b(?:until|till) (?P<until>{_DATE})"
    rf"|\bfor (?:about |almost |over |nearly |the (?:last|past) )?(?P<length>{_LENGTH})\b(?! ago)"
    rf"|\b(?:(?:in|on|during) (?:the |early |late )?(?P<calendar>{_DATE})|(?P<relative>{_RELATIVE})(?![\w']))"
)
_ANOTHER_MATTER = re.compile(
    r"\b(?:and|or|before|after|when|who|which|where|about|because|to \w+ (?:a|an|the|my))\b"
    r"|\bfor (?:my|his|her|the|our)\b"
)
"""Between a fact and a date, one of these gives the date to something else."""
_HAS_SUBJECT = re.compile(rf"\b(?:{SUBJECT}|my\b)")
_PERFECT = re.compile(r"'ve\b|'s been\b|\b(?:have|has)\b")


class _DateWords(NamedTuple):
    """The words for the first and the last day of a fact. With `is_one_date`, both are those of a single date."""

    first: str | None = None
    last: str | None = None
    is_one_date: bool = False


class TurnDates:
    """Dates the relations and the changes of job of one judged turn. Parse its `wordings`, then call `with_dates`."""

    def __init__(self, text: TurnText, turn: Turn) -> None:
        self._text = text
        self._extraction = turn.extraction
        self._today = turn.at.date()
        self._words_by_relation: dict[int, _DateWords] = {}
        for index, relation in enumerate(turn.extraction.relations):
            if not (relation.refused or relation.own_stance or relation.stance == "hypothetical"):
                self._words_by_relation[index] = _date_words(text, turn.extraction, relation)
        self._words_by_job_change = {
            change: _words_of_date_at(text.text, offset)
            for change, offset in find_job_changes(text, turn.extraction, turn.role).items()
        }

    def wordings(self) -> list[Wording]:
        """Return the dates that the sidecar must parse."""
        all_words = list(self._words_by_job_change.values())
        for date_words in self._words_by_relation.values():
            all_words += [date_words.first, date_words.last]
        return [self._wording(words) for words in all_words if words]

    def without_new_dates(self) -> Extraction:
        """Return the extraction with the dates that it has, and with its changes of job."""
        job_changes = self._extraction.job_changes or tuple(self._words_by_job_change)
        return self._extraction.replace(job_changes=job_changes or None)

    def with_dates(self, parsed: Mapping[Wording, Days]) -> Extraction:
        """Return the extraction with the dates that were parsed, and with its changes of job."""
        relations = list(self._extraction.relations)
        for index, words in self._words_by_relation.items():
            if words.first or words.last:
                relations[index] = self._dated(relations[index], words, parsed)
        job_changes = []
        for change, change_words in self._words_by_job_change.items():
            days = self._days(change_words, parsed, ahead=False)
            job_changes.append(change.model_copy(update={"day": (days.end or days.value) if days else None}))
        return self._extraction.replace(relations=tuple(relations), job_changes=tuple(job_changes) or None)

    def _dated(self, relation: Relation, words: _DateWords, parsed: Mapping[Wording, Days]) -> Relation:
        clause = self._text.clause(self._extraction, relation)
        marks: list[Mark] = [mark for mark in relation.marks or () if mark != "backdated"]
        is_plan = relation.stance == "planned"
        has_both_ends = "past" in marks or is_event(self._text.relation_type(relation.label))
        is_over = has_both_ends and not is_plan

        first = self._days(words.first, parsed, ahead=is_plan)
        last = self._days(words.last, parsed, ahead=not is_over)
        if words.is_one_date and not has_both_ends:
            # "I moved in May" and "I left in May" date a change. "I work at Acme today" dates nothing.
            last = None
            if relation.stance == "asserted" and not tense.CHANGE.search(clause.lead):
                first = None
            is_long_ago = first and not is_plan and self._today - (first.end or first.value) > LONG_AGO
            if is_long_ago and not tense.STILL.search(clause.sentence):
                marks.append("backdated")

        first_day = first.value if first else None
        last_day = (last.end or last.value) if last else None
        if last_day and is_over:
            last_day = min(last_day, self._today)
        if first_day and last_day and first_day > last_day:
            first_day = last_day = None
        if last_day and last_day < self._today and relation.stance == "asserted" and not has_both_ends:
            marks.append("past")  # "Nokia (2006-2010)" is over, whatever the tense.
        return relation.replace(first_day=first_day, last_day=last_day, marks=tuple(marks) or None)

    def _days(self, words: str | None, parsed: Mapping[Wording, Days], *, ahead: bool) -> Days | None:
        """Return the days that some words mean. A month with no year is the next one if `ahead`, and else the last."""
        days = parsed.get(self._wording(words)) if words else None
        if words is None or days is None or not date.min.year + 1 < days.value.year < date.max.year - 2:
            return None
        on_the_wrong_side = (days.end or days.value) < self._today if ahead else days.value > self._today
        if not on_the_wrong_side or re.search(_YEAR, words) or re.fullmatch(_RELATIVE, words):
            return days
        return _a_year_away(days, 1 if ahead else -1)

    def _wording(self, words: str) -> Wording:
        return Wording(label="Date", text=words, today=self._today)


def _date_words(text: TurnText, extraction: Extraction, relation: Relation) -> _DateWords:
    """Return the words that date a relation, if its clause has any."""
    clause = text.clause(extraction, relation)
    phrase = _phrase_of(clause, text.text, extraction)
    if phrase is None:
        return _DateWords()
    if phrase["length"]:
        # "I have lived here for two years" gives a start, but "I lived there for two years" does not.
        is_until_now = _PERFECT.search(clause.lead) and not relation.marks
        return _DateWords(first=f"{phrase['length']} ago") if is_until_now else _DateWords()
    if words := phrase["calendar"] or phrase["relative"]:
        if re.fullmatch(_WEEKDAY, words) and relation.stance != "planned":
            words = f"last {words}"
        return _DateWords(words, words, is_one_date=True)
    return _DateWords(phrase["first"] or phrase["since"], phrase["last"] or phrase["until"])


def _words_of_date_at(text: str, offset: int | None) -> str | None:
    """Return the words of a date that directly follows this offset."""
    if offset is None:
        return None
    phrase = _PHRASE.match(lowercase(text[offset : offset + 60]).lstrip().removeprefix("back "))
    return (phrase["calendar"] or phrase["relative"]) if phrase else None


def _a_year_away(days: Days, years: int) -> Days:
    def moved(day: date) -> date:
        is_leap_day = (day.month, day.day) == (2, 29)
        return day.replace(year=day.year + years, day=28 if is_leap_day else day.day)

    return Days(value=moved(days.value), end=moved(days.end) if days.end else None)


def _phrase_of(clause: Clause, text: str, extraction: Extraction) -> re.Match[str] | None:
    """Return the date phrase that belongs to a fact: the first after its anchor, or else the last before it."""
    sentence = lowercase(text[clause.sentence_start : clause.sentence_start + len(clause.sentence)])
    anchor_start = len(clause.before)
    anchor_end = anchor_start + len(clause.anchor_text)
    is_date = clause.anchor.label == "Date"

    before_anchor = None
    for phrase in _PHRASE.finditer(sentence):
        if phrase.end() <= anchor_start:
            if phrase.start() >= _own_start(clause) and not _follows_another_tail(phrase, clause, extraction):
                before_anchor = phrase
        elif phrase.start() < anchor_end:
            if is_date:
                return phrase
        elif phrase.start() <= anchor_end + len(clause.rest):
            if not _ANOTHER_MATTER.search(sentence, anchor_end, phrase.start()):
                return phrase
            break
    return before_anchor


def _follows_another_tail(phrase: re.Match[str], clause: Clause, extraction: Extraction) -> bool:
    """Tell whether a date belongs to an earlier tail, as 2019 does to Rome in "I visited Rome in 2019 and Paris"."""
    start, end = clause.sentence_start + _own_start(clause), clause.sentence_start + phrase.start()
    return any(start <= span.start < end and span.label == clause.tail.label for span in extraction.entities)


def _own_start(clause: Clause) -> int:
    """Return where a clause starts in its sentence, counting an opening such as "In 2019," as part of it."""
    if len(clause.clause_starts) > 1:
        previous_start, start = clause.clause_starts[-2:]
        opening = clause.before[previous_start:start]
        if opening.rstrip().endswith(",") and not _HAS_SUBJECT.search(opening):
            return previous_start
    return clause.clause_starts[-1]
