"""Finds the clause that states a fact. The rules for stance, endings and time all read that clause.

A fact's anchor is usually the later of its two spans. Within the anchor's clause, the words before the anchor are the
`lead`, and those after it are the `rest`. In "It rains, but I won't move to Oslo yet", the anchor is "Oslo", the lead
is "i won't move to " and the rest is " yet". The rules are for English, and their patterns match lowercase text.
"""

import re
from dataclasses import dataclass

from hygm_procedures.api.spans import Span
from hygm_procedures.facts.pronouns import is_pronoun, subject_pronoun
from hygm_procedures.facts.sentences import MAX_CONTEXT, Sentences

SUBJECT = r"(?:i|we|you|he|she|they|it|there)\b"
QUESTION_WORD = (
    r"(?:(?:do|does|did|can|could|would|will|should|shall|is|are|am|was|were|have|has)(?:n't)?"
    r"|what|where|when|which|who|why|how|any)\b"
)
CLAUSE_BREAK = re.compile(
    # Punctuation, or a conjunction that always starts a clause.
    r"[;(\u2014\u2013]|:\s|\s-+\s"
    r"|\b(?:but|because|although|though|whereas|while|however|given that|now that|seeing as)\b"
    # Words that only announce what follows: "you should know that", "I'd like to mention".
    r"|\b(?:you (?:should|must|need to|ought to|(?:might|may) (?:want|like) to|to) (?:also )?(?:know|remember)"
    r"|(?:should|must|to) (?:also |probably )?(?:mention|add|say|admit|point out|tell you|let you know))"
    rf"(?: that\b|,)?\s+(?=(?:{SUBJECT}|my\b|our\b))|\b(?:let you know|should know|you to know) that\s"
    # A comma or conjunction before a new subject: "and we", "so my".
    rf"|(?:,|\band|\bso|\bas|\bsince|\bafter|\bthen|\bnow)\s+(?=(?:{SUBJECT}|my\b))"
    # A comma or conjunction before a question: ", can you".
    rf"|(?:,|\bso|\band)\s+(?={QUESTION_WORD}\s(?!i\b(?:'| (?:got|bought|had))))(?!which|who|where|when)"
    # A comma before a relative clause: ", which".
    r"|,\s+(?=(?:which|who|where|when)\b)"
    # An "and" before a second verb: "and then", "and moved".
    r"|\band\s+(?=(?:now|then|also|still|just|will|was|am|have|had|need|want|plan|\w{3,}ed)\b)"
)
_NAME_LIKE_A_VERB = re.compile(r"\b(?:Will|May|Hope)\b(?! (?:I|you|we|he|she|they|it|be|to|not|do|have|try|go)\b)")


def any_of(*patterns: str) -> re.Pattern[str]:
    """Compile a regex that matches any of the patterns, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?![\w'])")


def last_match(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    matches = list(pattern.finditer(text))
    return matches[-1] if matches else None


def lowercase(text: str) -> str:
    """Return the text in lowercase and with straight apostrophes, as the patterns expect. Its length stays the same."""
    return text.replace("\u0130", "I").lower().replace("\u2019", "'")


@dataclass(frozen=True)
class Clause:
    """The sentence of a fact's anchor, in lowercase. Names in it are blanked out, so that none reads as a verb."""

    head: Span
    tail: Span
    anchor: Span
    sentence_start: int
    """The offset of the sentence in the turn's text."""
    before: str
    """The sentence up to the anchor."""
    anchor_text: str
    after: str
    """The sentence after the anchor."""
    clause_starts: list[int]
    """The offset in `before` of each clause, up to and including the anchor's."""
    next_sentence: str

    @property
    def sentence(self) -> str:
        return self.before + self.anchor_text + self.after

    @property
    def earlier_clauses(self) -> str:
        return self.before[: self.clause_starts[-1]]

    @property
    def lead(self) -> str:
        return self.before[self.clause_starts[-1] :]

    @property
    def rest(self) -> str:
        return CLAUSE_BREAK.split(self.after, maxsplit=1)[0]


def clause_of(sentences: Sentences, head: Span, tail: Span) -> Clause:
    """Return the clause that states a relation between these two spans."""
    text = sentences.text
    anchor, other = (head, tail) if _is_anchored_at_the_head(text, head, tail) else (tail, head)
    start, end = sentences.bounds(anchor.start, anchor.end)
    before = _NAME_LIKE_A_VERB.sub(lambda name: "x" * len(name[0]), text[start : anchor.start])
    if start <= other.start and other.end <= anchor.start and _is_name(text[other.start : other.end]):
        before = before[: other.start - start] + "x" * (other.end - other.start) + before[other.end - start :]
    before = lowercase(before)
    anchor_text = lowercase(text[anchor.start : anchor.end])

    # The anchor is searched too, because it can be the new subject that makes an "and" a break.
    break_ends = [clause_break.end() for clause_break in CLAUSE_BREAK.finditer(before + anchor_text)]
    clause_starts = [0] + [break_end for break_end in break_ends if break_end <= len(before)]
    _, next_end = sentences.bounds(end, end + 1) if end < len(text) else (end, end)
    after = lowercase(text[anchor.end : end])
    return Clause(head, tail, anchor, start, before, anchor_text, after, clause_starts, lowercase(text[end:next_end]))


def _is_anchored_at_the_head(text: str, head: Span, tail: Span) -> bool:
    """Tell whether the head comes last, as in "Graz, where I live", and is not just the "I" of some later clause."""
    if head.start < tail.start:
        return False
    if subject_pronoun(text[head.start : head.end]) is None:
        return True
    between = lowercase(text[tail.end : head.start][:MAX_CONTEXT])
    without_relative_pronoun = re.sub(r"^,? (?:which|who|where)\b", "", between)
    return not (CLAUSE_BREAK.search(without_relative_pronoun + "i") or re.search(r"[.!?\n]", between))


def _is_name(words: str) -> bool:
    return len(words) > 1 and words.istitle() and not is_pronoun(words.split()[0])
