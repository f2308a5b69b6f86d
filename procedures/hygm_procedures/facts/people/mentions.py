"""Lists the people and pets that one turn mentions, as far as that turn alone can tell who they are."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

from hygm_procedures.api.spans import Gender, Meaning, Naming, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.text import normalise
from hygm_procedures.facts.identity import is_lowercase
from hygm_procedures.facts.judging import TurnText
from hygm_procedures.facts.people import nouns
from hygm_procedures.facts.people.descriptions import (
    DETERMINERS,
    Description,
    find_descriptions,
    is_given_the_name,
    relatives_in_the_plural,
)
from hygm_procedures.facts.people.lowercase_names import is_a_lowercase_name
from hygm_procedures.facts.pronouns import gender_of_pronoun, is_pronoun

_TITLES: dict[str, Gender] = {"mr": "he", "sir": "he", "mrs": "she", "ms": "she", "miss": "she"}
_NAME_AT_THE_END = re.compile(r",? (?:named |called )?((?:[^\W\d_a-z][\w'.-]* ?)+)")
_GREETING = re.compile(r"\b(?:hey|hi|hello|dear|thanks|thank you|bye|wow|oh|yes|yeah|congrats|sorry),? $", re.I)
_SET_OFF_AT_THE_END = re.compile(r"\s*(?:[.!?]|$)")
_LONGEST_GAP = 40
"""The most characters between a description and its name."""


@dataclass
class PersonMention:
    """One mention of a person or a pet. "My sister Anna" is one mention, with two spans.

    `meaning` is None if no other span may take it over, as for "a friend" whom the extractor did not mark.
    """

    start: int
    end: int
    meaning: Meaning | None
    gender: Gender | None = None
    spans: list[int] = field(default_factory=list)
    name_span: int | None = None
    noun: str | None = None
    own_description: str | None = None
    """Its description, if that is by its tie to the speaker. For "my mom Anna" it is "my mother"."""
    is_pronoun: bool = False
    is_addressed: bool = False
    """Whether the speaker is talking to this person, who is then not "he" or "she"."""

    @property
    def key(self) -> str:
        """Return a text that is equal for mentions that plainly have the same person in mind."""
        return normalise(self.meaning.words) if self.meaning else f"{self.noun}@{self.start}"


class PeopleInTurn:
    """The mentions in one turn, in order, and what it says about the names of the speaker's relatives."""

    def __init__(self, turn: Turn, text: TurnText) -> None:
        self.turn = turn
        self._text = text
        self._namings: list[Naming] = []
        self.mentions = sorted(self._find_mentions(), key=lambda mention: (mention.start, mention.end))

    @cached_property
    def namings(self) -> tuple[Naming, ...]:
        """Return the names that the turn gives to relatives. The assistant's are no evidence."""
        if self.turn.role == "assistant":
            return ()
        namings = list(self._namings)
        for offset, noun in relatives_in_the_plural(self.turn.text):
            if self._owner and not self._text.quotations.is_quoted_at(offset):
                namings.append(Naming(relative=f"{self._owner} {noun}"))
        return tuple(dict.fromkeys(namings))

    @cached_property
    def _owner(self) -> str | None:
        """Return how a description starts that ties someone to the speaker, or in the assistant's turn to the user."""
        if self.turn.role in ("user", "assistant"):
            return "my"
        return f"{self.turn.speaker}'s" if self.turn.speaker else None

    def _find_mentions(self) -> list[PersonMention]:
        descriptions = find_descriptions(self.turn.text)
        described = [self._mention_of_description(description) for description in descriptions]
        ends = [description.end for description in descriptions]
        others = []
        for index, span in enumerate(self.turn.extraction.entities):
            if not (self._text.is_person(span) or self._text.is_pet(span)):
                continue
            if is_pronoun(self._text.words_in_english(span)):
                if gender := gender_of_pronoun(self._text.words(span)):
                    others.append(PersonMention(span.start, span.end, span.meaning, gender, [index], is_pronoun=True))
                continue
            # A description that ends within the span, or else the nearest one on either side, may be the same person.
            nearest = bisect_left(ends, span.end + 1) - 1
            has_its_noun = nearest >= 0 and span.start < ends[nearest]
            if has_its_noun and self._add_described_span(described[nearest], descriptions[nearest], index):
                continue
            mention = self._mention_of_span(index, span)
            for number in (nearest, nearest + 1):
                if 0 <= number < len(descriptions) and self._add_name(described[number], descriptions[number], mention):
                    break
            else:
                others.append(mention)
        pairs = zip(described, descriptions, strict=True)
        return others + [mention for mention, description in pairs if self._is_someone(mention, description)]

    def _is_someone(self, mention: PersonMention, description: Description) -> bool:
        """Tell whether a description brings in a person. An assistant's advice, such as "ask a friend", does not."""
        if mention.spans:
            return True
        if self.turn.role == "assistant" and mention.own_description is None:
            return False
        return not description.is_a_role

    def _meaning_of(self, span: Span, words: str, *, in_session: bool) -> Meaning:
        label = span.label if self._text.is_pet(span) else None
        return Meaning(words=words, in_session=in_session or None, label=label)

    def _mention_of_description(self, description: Description) -> PersonMention:
        mention = PersonMention(description.start, description.end, None, nouns.gender_of(description.noun))
        mention.noun = description.noun
        if not self._is_the_speakers_own(description):
            return mention
        modifiers = () if description.is_plain else description.modifiers
        mention.own_description = " ".join((str(self._owner), *modifiers, description.noun))
        if description.noun not in nouns.PETS:
            is_the_only_one = description.is_plain and description.noun in nouns.ONLY_ONE
            mention.meaning = Meaning(words=mention.own_description, in_session=None if is_the_only_one else True)
        if description.noun in nouns.OFTEN_ONE and description.is_one_of_several:
            self._namings.append(Naming(relative=f"{self._owner} {description.noun}"))
        return mention

    def _is_the_speakers_own(self, description: Description) -> bool:
        determiners = ("your",) if self.turn.role == "assistant" else ("my", "our")
        if self._owner is None or description.determiner not in determiners:
            return False
        return not self._text.quotations.is_quoted_at(description.start)

    def _add_described_span(self, mention: PersonMention, description: Description, index: int) -> bool:
        """Add a span that has a description's noun in it to that mention, and tell whether it is about that person."""
        span = self.turn.extraction.entities[index]
        after_the_noun = self.turn.text[description.end : span.end]
        name = _NAME_AT_THE_END.fullmatch(after_the_noun)
        if after_the_noun and name is None:
            return False  # "My friend from college" can be another friend.
        words = self._text.words(span)
        if words.istitle() and description.determiner != "my" and span.start > description.start:
            return False  # "The Doctor" is a name.
        mention.spans.append(index)
        if name:
            mention.meaning = self._meaning_of(span, name[1].strip(), in_session=False)
            mention.name_span = index
            self._note_the_naming(mention, description)
        elif mention.name_span is None and (mention.meaning is None or self._text.is_pet(span)):
            mention.meaning = self._meaning_of(span, mention.own_description or words, in_session=True)
        return True

    def _mention_of_span(self, index: int, span: Span) -> PersonMention:
        """Return the mention for a name, or for a description whose noun is not one that we know."""
        mention = PersonMention(span.start, span.end, None, span.goes_by, [index])
        words = self._text.words(span)
        first_word, *other_words = words.split()
        is_described = first_word.lower() in DETERMINERS and any(word.islower() for word in other_words)
        is_named = not is_described and (not is_lowercase(words) or is_a_lowercase_name(self.turn.text, span))
        if not is_described:
            mention.name_span = index
        mention.meaning = self._meaning_of(span, words, in_session=not is_named)
        mention.gender = _TITLES.get(first_word.lower().rstrip("."), span.goes_by)
        mention.is_addressed = self._is_addressed(span)
        return mention

    def _add_name(self, mention: PersonMention, description: Description, name: PersonMention) -> bool:
        """Give a described person the name next to the description, and tell whether it is theirs."""
        if name.name_span is None or mention.name_span is not None:
            return False
        if max(name.start - description.end, description.start - name.end) > _LONGEST_GAP:
            return False
        if not is_given_the_name(self.turn.text, description, name.start, name.end):
            return False
        if mention.gender and name.gender and mention.gender != name.gender and "," in self._between(mention, name):
            return False  # "I went with my wife, Tom."
        mention.start, mention.end = min(mention.start, name.start), max(mention.end, name.end)
        mention.meaning = name.meaning and name.meaning.model_copy(update={"in_session": None})
        mention.gender = mention.gender or name.gender
        mention.spans += name.spans
        mention.name_span = name.name_span
        self._note_the_naming(mention, description)
        return True

    def _between(self, one: PersonMention, other: PersonMention) -> str:
        return self.turn.text[min(one.end, other.end) : max(one.start, other.start)]

    def _note_the_naming(self, mention: PersonMention, description: Description) -> None:
        """Note that the speaker has a relative of this name. "My little sister Anna" is one of their sisters too."""
        if mention.own_description is None or description.noun not in nouns.RELATIVES:
            return
        if mention.meaning is None or mention.meaning.label:
            return
        if description.is_a_role and self._text.sentences.around(description.start, description.end).endswith("?"):
            return
        if description.is_plain:
            self._namings.append(Naming(relative=mention.own_description, span=mention.name_span))
        elif description.noun in nouns.OFTEN_ONE and description.is_about_age:
            self._namings.append(Naming(relative=f"{self._owner} {description.noun}", span=mention.name_span))

    def _is_addressed(self, span: Span) -> bool:
        """Tell whether a name is a greeting or ends a sentence after a comma, as in "Hi Mel" and "Well done, Mel!"."""
        before = self.turn.text[max(0, span.start - 12) : span.start]
        if _GREETING.search(before):
            return True
        is_set_off = before.endswith(", ") and _SET_OFF_AT_THE_END.match(self.turn.text, span.end) is not None
        return is_set_off and self.turn.speaker is not None
