"""Whatever the words and the spans, judging a turn raises nothing and gives an extraction that can be stored."""

import random
from datetime import UTC, datetime

from hygm_procedures.api.sidecar_messages import Score, VerifyResponse
from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.api.turns import Turn
from hygm_procedures.facts.dates import TurnDates
from hygm_procedures.facts.judging import TurnText, judge_by_rules
from hygm_procedures.facts.verification import verify
from hygm_sidecar import values
from tests.support.models import bundled

PIECES = [
    *("I", "you", "my", "Will", "it", "lived in", "moved to", "left", "never", "will", "if", "said", "changed jobs"),
    *("in 2019", "since May", "until 29 February", "from 2009 to 2001", "9999 years ago", "for 0 days", "tomorrow"),
    *('"', "'", ".", "?", ":", ",", "\n", ">", "```", "<memory>", "{tail}", "İ", "ß", "😀", "Translate this:"),
]
LABELS = ["lives_in", "visited", "works_for", "likes", "RELATED", "_", "personal_best"]


class RandomVerifier:
    def __init__(self, generator):
        self._generator = generator

    def verify(self, pairs):
        scores = [
            Score(entailment=self._generator.choice([0, 0.9, 1]), contradiction=self._generator.choice([0, 1]))
            for _ in pairs
        ]
        return VerifyResponse(model="random", threshold=0.8, scores=scores)


def random_span(generator, text):
    start = generator.choice([index for index, character in enumerate(text) if not character.isspace()])
    end = min(len(text), start + generator.choice([1, 1, 3, 12]))
    return Span(label=generator.choice(["User", "Location", "Date"]), start=start, end=end)


def test_random_turns_are_judged_verified_and_dated():
    generator = random.Random(1)
    outcomes = set()
    for _ in range(1500):
        text = " ".join(["I", *generator.choices(PIECES, k=generator.randint(1, 14))])
        spans = [Span(label="User", start=0, end=1), random_span(generator, text), random_span(generator, text)]
        relation = Relation(label=generator.choice(LABELS), head=generator.randrange(2), tail=2)
        turn_text = TurnText(text, bundled())
        judged = judge_by_rules(turn_text, Extraction(entities=spans, relations=[relation]))
        (verified,) = verify([(turn_text, judged)], RandomVerifier(generator))
        at = datetime(generator.choice([1, 2024, 9999]), 2, 10, tzinfo=UTC)
        dates = TurnDates(turn_text, Turn("s", 0, 0, "user", None, text, at, verified, 0, None))
        dated = dates.with_dates({wording: days for wording in dates.wordings() if (days := values.read(wording))})

        assert Extraction.model_validate_json(dated.model_dump_json()) == dated
        (result,) = dated.relations
        assert not (result.first_day and result.last_day) or result.first_day <= result.last_day
        outcomes.add(result.refused or result.stance)
    assert outcomes == {"quoted", "unsupported", "asserted", "negated", "planned", "hypothetical"}
