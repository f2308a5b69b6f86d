"""Gives each span of a turn the meaning that its session makes plain. Where two people fit, a span gets none."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hygm_procedures.api.spans import Gender, Meaning, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.core.ids import Id
from hygm_procedures.core.text import normalise
from hygm_procedures.facts.identity import is_lowercase
from hygm_procedures.facts.judging import TurnText
from hygm_procedures.facts.people import nouns
from hygm_procedures.facts.people.lowercase_names import is_a_lowercase_name
from hygm_procedures.facts.people.mentions import PeopleInTurn, PersonMention
from hygm_procedures.facts.pronouns import is_pronoun, subject_pronoun
from hygm_procedures.ontology.types import Ontology

REACH_TURNS = 20
"""How many turns back a first name can find its full name."""
PRONOUN_REACH_TURNS = 6
PRONOUN_REACH_CHARACTERS = 1500
"""How far back within its own turn a pronoun looks."""

_NOT_PART_OF_A_NAME = frozenset({"dr", "dr.", "prof", "prof.", "professor", "doctor"})


class References:
    """Resolves the turns of one session, in order. Each turn that is added can be referred to by later ones."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._turns: dict[int, Turn] = {}
        self._people: dict[int, PeopleInTurn] = {}

    def add(self, turn: Turn) -> None:
        """Add a turn whose spans have their meanings already."""
        self._turns[turn.position] = turn
        self._people.pop(turn.position, None)

    def may_look_back(self, turn: Turn) -> bool:
        """Tell whether earlier turns can matter to this one, which is when it mentions someone other than a speaker."""
        text = TurnText(turn.text, self._ontology)
        spans = [span for span in turn.extraction.entities if text.is_person(span) or text.is_pet(span)]
        return any(not subject_pronoun(text.words_in_english(span)) for span in spans)

    def resolve(self, turn: Turn) -> Turn:
        """Return a turn with its meanings and namings, and add it."""
        spans = [span.replace(meaning=None) for span in turn.extraction.entities]
        text = TurnText(turn.text, self._ontology)
        people = PeopleInTurn(replace(turn, extraction=turn.extraction.replace(entities=tuple(spans))), text)
        if self.may_look_back(turn):
            earlier = [self._people_at(position) for position in self._positions_before(turn.position)]
            _complete_names(people, earlier)
            _name_descriptions(people, earlier)
            _resolve_pronouns(people, earlier[:PRONOUN_REACH_TURNS])

        for index, span in enumerate(spans):
            if _may_be_a_name(text, span) and is_a_lowercase_name(turn.text, span):
                spans[index] = span.replace(meaning=Meaning(words=text.words(span)))
        for mention in people.mentions:
            for index in mention.spans:
                spans[index] = spans[index].replace(meaning=_if_it_adds_anything(mention.meaning, text, spans[index]))
        resolved = replace(
            turn, extraction=turn.extraction.replace(entities=tuple(spans), namings=people.namings or None)
        )
        self.add(resolved)
        return resolved

    def _positions_before(self, position: int) -> list[int]:
        """Return the positions within reach, nearest first. A gap is a forgotten turn, and nothing reaches past it."""
        positions = []
        for earlier in range(position - 1, position - 1 - REACH_TURNS, -1):
            if earlier not in self._turns:
                break
            positions.append(earlier)
        return positions

    def _people_at(self, position: int) -> PeopleInTurn:
        if position not in self._people:
            turn = self._turns[position]
            people = self._people[position] = PeopleInTurn(turn, TurnText(turn.text, self._ontology))
            for mention in people.mentions:
                stored = [turn.extraction.entities[index].meaning for index in mention.spans]
                mention.meaning = next(filter(None, stored), mention.meaning)
                if mention.meaning and mention.meaning.turn_id is None:
                    mention.meaning = mention.meaning.model_copy(update={"turn_id": turn.turn_id})
        return self._people[position]


def _may_be_a_name(text: TurnText, span: Span) -> bool:
    """Tell whether a span's type is one whose names hold across sessions. A person's are handled apart."""
    node_type = text.node_type(span.label)
    if node_type is None or node_type.identity != "global" or text.is_person(span):
        return False
    return not is_pronoun(text.words(span))


def _if_it_adds_anything(meaning: Meaning | None, text: TurnText, span: Span) -> Meaning | None:
    """Return None for a meaning that the span's own words would give anyway."""
    if meaning is None or (text.is_pet(span) and meaning.label is None):
        return None
    words = text.words(span)
    if (
        meaning.words == words
        and bool(meaning.in_session) == is_lowercase(words)
        and meaning.label in (None, span.label)
    ):
        return None
    return meaning


def _all_mentions(people: PeopleInTurn, earlier: Sequence[PeopleInTurn]) -> list[PersonMention]:
    return [mention for turn in (people, *earlier) for mention in turn.mentions if not mention.is_pronoun]


def _complete_names(people: PeopleInTurn, earlier: Sequence[PeopleInTurn]) -> None:
    """Give a first name or a surname the full name that came before it, if only one has that word."""
    full_names: dict[str, dict[str, PersonMention]] = defaultdict(dict)
    for mention in _all_mentions(people, earlier):
        words = _words_of_name(mention)
        if len(words) > 1:
            for word in {words[0], words[-1]}:
                full_names[word].setdefault(" ".join(words), mention)
    speakers = {normalise(turn.turn.speaker) for turn in (people, *earlier) if turn.turn.speaker}
    for mention in people.mentions:
        words = _words_of_name(mention)
        if len(words) != 1 or len(full_names[words[0]]) != 1:
            continue
        ((full_name, other),) = full_names[words[0]].items()
        assert other.meaning is not None
        comes_before = other.meaning.turn_id is not None or other.start < mention.start
        # "My daughter Ines" introduces someone, unless Ines Varga was described in the same way.
        is_introduced = mention.noun is not None and mention.noun != other.noun
        is_another_speaker = any(words[0] in speaker.split() and speaker != full_name for speaker in speakers)
        if comes_before and not is_introduced and not is_another_speaker:
            mention.meaning = other.meaning
            mention.gender = other.gender


def _words_of_name(mention: PersonMention) -> list[str]:
    if mention.name_span is None or mention.meaning is None or mention.meaning.in_session:
        return []
    return [word for word in normalise(mention.meaning.words).split() if word not in _NOT_PART_OF_A_NAME]


def _name_descriptions(people: PeopleInTurn, earlier: Sequence[PeopleInTurn]) -> None:
    """Give "my boss" the name that "my boss" has had nearby, if it has had one only."""
    named: dict[str, dict[str, PersonMention]] = defaultdict(dict)
    for mention in _all_mentions(people, earlier):
        if mention.own_description and mention.name_span is not None:
            named[mention.own_description].setdefault(mention.key, mention)
    several = {naming.relative for turn in (people, *earlier) for naming in turn.namings if naming.span is None}
    for mention in people.mentions:
        if mention.name_span is not None or mention.noun in nouns.OFTEN_MANY or mention.own_description in several:
            continue
        if mention.own_description and len(named[mention.own_description]) == 1:
            (other,) = named[mention.own_description].values()
            mention.meaning = other.meaning
            mention.gender = other.gender


def _resolve_pronouns(people: PeopleInTurn, earlier: Sequence[PeopleInTurn]) -> None:
    """Give each "he" and "she" the meaning of the only person whom it fits."""
    starts = [mention.start for mention in people.mentions]
    for number, pronoun in enumerate(people.mentions):
        if not pronoun.is_pronoun:
            continue
        assert pronoun.gender is not None
        before = people.mentions[bisect_left(starts, pronoun.start - PRONOUN_REACH_CHARACTERS) : number]
        candidates = _who_fits(pronoun.gender, (mention for mention in before if mention.end <= pronoun.start))
        if not candidates and pronoun.start <= PRONOUN_REACH_CHARACTERS:
            candidates = _who_fits_in_earlier_turns(pronoun.gender, people.turn, earlier)
        if len(candidates) == 1:
            (pronoun.meaning,) = candidates.values()


def _who_fits_in_earlier_turns(
    gender: Gender, turn: Turn, earlier: Sequence[PeopleInTurn]
) -> dict[str, Meaning | None]:
    """Return who fits in the turns back to the speaker's own last one, and further until someone does."""
    mentions: list[PersonMention] = []
    has_passed_own_turn = False
    for people in earlier:
        is_own_turn = (people.turn.role, people.turn.speaker) == (turn.role, turn.speaker)
        # Messages that follow one another with no reply between them count as one turn.
        if has_passed_own_turn and not is_own_turn and _who_fits(gender, mentions):
            break
        mentions += people.mentions
        has_passed_own_turn = has_passed_own_turn or is_own_turn
    return _who_fits(gender, mentions)


def _who_fits(gender: Gender, mentions: Iterable[PersonMention]) -> dict[str, Meaning | None]:
    """Return the meaning of each different person whom a pronoun could mean, by their key."""
    known = [mention for mention in mentions if mention.meaning or not mention.is_pronoun]
    fitting = {mention.key for mention in known if mention.gender == gender}
    unfitting = {mention.key for mention in known if mention.gender not in (gender, None)} - fitting
    return {
        mention.key: mention.meaning for mention in known if mention.key not in unfitting and not mention.is_addressed
    }


def without_copies(turn: Turn, texts_by_turn_id: dict[Id, str], ontology: Ontology) -> Turn:
    """Return a turn without the meanings that it copied from these other turns, unless their texts still have them.

    Such a span gets the meaning that its own turn alone gives it, if any.
    """
    spans = list(turn.extraction.entities)
    stale = [index for index, span in enumerate(spans) if _has_lost_its_source(span.meaning, texts_by_turn_id)]
    if not stale:
        return turn
    spans_alone = References(ontology).resolve(turn).extraction.entities
    for index in stale:
        spans[index] = spans_alone[index]
    return replace(turn, extraction=turn.extraction.replace(entities=tuple(spans)))


def _has_lost_its_source(meaning: Meaning | None, texts_by_turn_id: dict[Id, str]) -> bool:
    if meaning is None or meaning.turn_id is None or meaning.turn_id not in texts_by_turn_id:
        return False
    return meaning.words not in texts_by_turn_id[meaning.turn_id]
