"""Decides whether a sentence asserts a fact, denies it, plans it or only imagines it. The rules are for English.

A fact is judged around its anchor, which is whichever of its two spans comes later. Within the anchor's clause, the
words before the anchor are the `lead`, and those after it are the `rest`. In "It rains, but I won't move to Oslo
yet", the anchor is "Oslo", the lead is "I won't move to" and the rest is "yet". The patterns match lowercase text.
"""

import re

from hygm_procedures.api.spans import Span, Stance
from hygm_procedures.facts.sentences import Sentences


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Compile a regex that matches any of the patterns, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?![\w'])")


# Clauses and questions

_SUBJECT = r"(?:i|we|you|he|she|they|it|there)\b"
_QUESTION_WORD = (
    r"(?:(?:do|does|did|can|could|would|will|should|shall|is|are|am|was|were|have|has)(?:n't)?"
    r"|what|where|when|which|who|why|how|any)\b"
)
_CLAUSE_BREAK = re.compile(
    # Punctuation, or a conjunction that always starts a clause.
    r"[;(\u2014\u2013]|:\s|\s-+\s|\b(?:but|because|although|though|whereas|while|however)\b"
    # A comma or conjunction before a new subject: "and we", "so my".
    rf"|(?:,|\band|\bso|\bas|\bsince|\bafter|\bthen|\bnow)\s+(?=(?:{_SUBJECT}|my\b))"
    # A comma or conjunction before a question: ", can you".
    rf"|(?:,|\bso|\band)\s+(?={_QUESTION_WORD}\s(?!i\b(?:'| (?:got|bought|had))))(?!which|who|where|when)"
    # A comma before a relative clause: ", which".
    r"|,\s+(?=(?:which|who|where|when)\b)"
    # An "and" before a second verb: "and then", "and moved".
    r"|\band\s+(?=(?:now|then|also|still|just|will|was|am|have|had|need|want|plan|\w{3,}ed)\b)"
)
_QUESTION_START = re.compile(rf"\W*(?:(?:also|and|so|oh|but|now|by the way)\W+)*{_QUESTION_WORD}")
_REASON = re.compile(r"\b(?:because|since|considering|given|by the way)\b")

# What a sentence takes for granted

_RELATIVE_CLAUSE = re.compile(
    r"\b(?:(?:the|my|our|this|that|these|those|some)(?: [\w'-]+){1,4}?(?: that| which)?|which|where|who)"
    r" (?=(?:i|we)(?:'ve| have| had| just| recently| already)* "
    r"(?:\w+ed|been|got|bought|saw|met|went|took|made|read|use)\b)"
)
"""The words "the camera that " in "the camera that I bought", which takes the buying for granted."""
_RELATIVE_CLAUSE_AFTER = re.compile(r" (?:that |which )?i(?: just| recently)? (?:bought|got|\w+ed)\b")
"""The words " that I bought", where the anchor is the camera itself."""
_POSSESSIVE = re.compile(r"\b(?:my|our)\b(?! (?:next|future|dream|upcoming|first|own)\b)")
_PREPOSITION = _any_of("to", "in", "at", "for", "with", "on", "from", "about", "and", "or", "like", "by", "is", "be")

# Hypotheses and plans

_CONDITION = _any_of("if", "unless", "whether", "suppose", "supposing", "imagine", "assuming", "pretend", "in case")
_UNSURE = _any_of(
    "might",
    r"may(?= (?!\d))(?<!in may)(?<!of may)(?<!last may)",  # The verb, and not the month.
    "maybe",
    "perhaps",
    "possibly",
    r"could(?! not)",
    "would(?:n't)?",
    r"\w+'d(?! (?:been|never|already|just|\w+ed)\b)",  # "I would", and not "I had".
    "should(?:n't)?",
    "wish",
    "wished",
    r"(?:day)?dream(?:s|t|ed|ing)? (?:of|about|that)",
    "some ?day",
    r"almost(?= \w+(?:ed|ght)\b)",
    "doubt",
    "wonder(?:s|ed|ing)?",
    "not sure",
    "curious",
)
_INTENT = _any_of(
    "will",
    r"\w+'ll",
    "won't",
    "gonna",
    "(?:going|about|due|set|scheduled|supposed|meaning|ready|open) to",
    "plan(?:s|ned)? (?:to|on)",
    "planning",
    "intend(?:s|ing)?",
    "hop(?:e|es|ing)",
    "aim(?:s|ing)? (?:to|for)",
    "want(?:s|ed|ing)?",
    "wanna",
    "need(?:s)?",
    r"(?:'d|would)(?: \w+)? (?:like|love) to",
    "consider(?:ing)?",
    "thinking (?:of|about)",
    r"thought (?:of|about) \w+ing",
    "looking (?:to|for|forward|into|at)",
    "eyeing",
    "(?:excited|eager|keen|tempted|decided|can't wait) to",
    "leaning towards?",
    r"interested in \w+ing",
    "upcoming",
    "(?:training|preparing|saving(?: up)?|applying|applied|signed up|registered) (?:for|to)",
    "trying to",
)
_WOULD_LIKE = re.compile(r"(?:\b\w+'d|\bwould)(?= (?:\w+ )?(?:like|love) to\b)")
"""The "would" of "would like to", which states a plan, unlike any other "would"."""
_FUTURE_TIME = _any_of("tomorrow", "soon", r"next (?:week|weekend|month|year|spring|summer|autumn|fall|winter|\w+day)")
_PRESENT_TENSE = re.compile(r"(?:'m|'re|'s|\bam|\bare|\bis)(?: \w+)? \w+ing\b|\b(?:move|start|fly|leave)\b")
"""A verb such as "I'm moving" or "we fly", which states a plan if a future time goes with it."""

# Denials and endings

_DENIAL = re.compile(r"(?:\b(?:not|never|no|neither|nor|cannot|dont|didnt|doesnt|havent)|n't)(?![\w'.,])")
_NOT_A_DENIAL = re.compile(
    r"\bnot (?:only|just|until)\b|(?:n't|\bnot) (?:wait|believe|stop|help|regret|forget|realize|realise)\b"
    r"|\bno (?:doubt|wonder|matter|problem)\b|^\W*no\b(?! longer| one)"
)
_ATTITUDE = re.compile(r"\b(lik|lov|enjoy|mind|hat|happy|know|knew|recommend)\w* (?:\w+ )*?(?=\w+ing\b|that\b|i\b)")
"""A verb that is about another verb, as in "like living" or "knew that". Group 1 is its stem."""
_ENDING = _any_of(
    "(?<!'m )(?<!am )(?<!get )(?<!got )used to",
    "quit",
    "stopped",
    "left",
    "resigned",
    "former(?:ly)?",
    "gave up",
    r"(?:moved|moving|relocated|retired|fired|laid off)(?: \w+){0,3}? (?:from|out of)",
    "sold",
    "ex",
)
_DESTINATION = re.compile(r"\b(?:to|for|joined)\b")
_NOW_OVER = re.compile(r"^[^,.;]*\b(?:until|any ?more)\b")
_LONG_AGO = re.compile(r"^[^,.;]*\b(?:since|in (?:years|months|ages|a while))\b")

# Verbs

_PAST_ENDING = re.compile(r"ed\b")
_VERB_ENDING = re.compile("(?:ed|es|s|e)$")
_PAST_FORMS = {"bought", "met", "read", "saw", "spent", "paid", "won", "went", "made", "sold", "wrote", "ran", "took"}
_IRREGULAR_STEMS = {"bought": "buy", "met": "meet", "saw": "see", "went": "go"}


def judge(sentences: Sentences, label: str, head: Span, tail: Span) -> Stance:
    """Return the stance that the text takes on the relation with this label between the two spans."""
    anchor = max(head, tail, key=lambda span: span.start)
    sentence_start, sentence_end = sentences.bounds(anchor.start, anchor.end)
    before = _lowercase(sentences.text[sentence_start : anchor.start])
    anchor_text = _lowercase(sentences.text[anchor.start : anchor.end])
    after = _lowercase(sentences.text[anchor.end : sentence_end])

    clause_starts = _clause_starts(before, anchor_text)
    if "?" in after and _is_in_question(before + anchor_text + after, clause_starts):
        return "hypothetical"

    earlier_clauses = before[: clause_starts[-1]]
    lead = before[clause_starts[-1] :]
    rest = _CLAUSE_BREAK.split(after, maxsplit=1)[0]
    if _CONDITION.search(earlier_clauses) and _UNSURE.search(lead):
        return "hypothetical"
    if relative_clause := _last_match(_RELATIVE_CLAUSE, lead):
        return _clause_stance(lead[relative_clause.end() :], rest, label)
    if anchor is tail and _is_possession(lead, anchor_text, label):
        return "asserted"
    if _RELATIVE_CLAUSE_AFTER.match(after) and _is_event(label):
        return "asserted"
    return _clause_stance(lead, rest, label)


def _clause_starts(before: str, anchor_text: str) -> list[int]:
    """Return the offset of each clause of the sentence, up to and including the anchor's clause."""
    # The anchor is searched too, because it can be the new subject that makes an "and" a break.
    ends = [clause_break.end() for clause_break in _CLAUSE_BREAK.finditer(before + anchor_text)]
    return [0] + [end for end in ends if end <= len(before)]


def _is_in_question(sentence: str, clause_starts: list[int]) -> bool:
    """Return whether the anchor's clause is part of the question, in a sentence that has a question mark.

    The question starts at the first clause that opens like one. A reason that is given inside it is not part of it.
    If no clause opens like a question, the whole sentence is one.
    """
    anchor_clause = clause_starts[-1]
    for start in clause_starts:
        if _QUESTION_START.match(sentence, start):
            return not _REASON.search(sentence, start, anchor_clause)
    for clause_break in _CLAUSE_BREAK.finditer(sentence):
        start = clause_break.end()
        if start > anchor_clause and (_QUESTION_START.match(sentence, start) or "wondering" in sentence[start:]):
            return False
    return True


def _clause_stance(lead: str, rest: str, label: str) -> Stance:
    """Return the stance of one clause, given its words before and after the anchor."""
    if _CONDITION.search(lead) or _UNSURE.search(_WOULD_LIKE.sub("", lead)):
        return "hypothetical"
    denied = _is_denied(lead, label)
    if _is_plan(lead, rest):
        # "I don't want to live in Porto" does not say that I don't live there.
        return "hypothetical" if denied else "planned"
    if denied:
        # "I haven't visited Rome since 2010" says that I did visit it.
        return "asserted" if _is_event(label) and _LONG_AGO.match(rest) else "negated"
    if not _is_event(label) and _has_ended(lead, rest):
        return "negated"
    return "asserted"


def _is_plan(lead: str, rest: str) -> bool:
    """Return whether the clause states an intention, or puts a verb in the present tense at a future time."""
    if _INTENT.search(lead) or _WOULD_LIKE.search(lead):
        return True
    return bool(_PRESENT_TENSE.search(lead) and _FUTURE_TIME.search(lead + rest))


def _has_ended(lead: str, rest: str) -> bool:
    """Return whether the clause says that a state is over, as in "I left Acme" or "I lived there until May"."""
    if ending := _last_match(_ENDING, lead):
        # In "I left Acme for Initech", the anchor Initech is the new state, and not the one that ended.
        anchor_is_destination = ending[0] != "used to" and _DESTINATION.search(lead[ending.end() :])
        if not anchor_is_destination:
            return True
    return bool(_NOW_OVER.match(rest) and _PAST_ENDING.search(lead))


def _is_possession(lead: str, anchor_text: str, label: str) -> bool:
    """Return whether the anchor follows "my" or "our", so that the sentence takes the fact for granted.

    "I hope to beat my best of 24:10" takes the best for granted. "I don't use my Kindle" does not take `uses` for
    granted, because the sentence is about that very verb.
    """
    possessive = _last_match(_POSSESSIVE, lead + anchor_text[: len("our ")])
    if possessive is None:
        return False
    before_possessive = lead[: possessive.start()]
    after_possessive = lead[possessive.end() :]
    if _has_word_of_label(before_possessive, label):
        return False
    ends_in_if = _CONDITION.search(before_possessive[-len(" if ") :])
    if ends_in_if or _ENDING.search(lead):
        return False
    return _is_short_noun_phrase(after_possessive)


def _has_word_of_label(text: str, label: str) -> bool:
    """Return whether the text has some form of a word of the label. Words of up to three letters do not count."""
    for word in label.lower().split("_"):
        if len(word) > 3:
            stem = _IRREGULAR_STEMS.get(word, _VERB_ENDING.sub("", word))
            if re.search(rf"\b{re.escape(stem)}", text):
                return True
    return False


def _is_short_noun_phrase(text: str) -> bool:
    """Return whether the text has at most four words, and no preposition, denial, intention or doubt."""
    if len(text.split()) > 4:
        return False
    return not any(pattern.search(text) for pattern in (_PREPOSITION, _DENIAL, _INTENT, _UNSURE))


def _is_denied(lead: str, label: str) -> bool:
    """Return whether the words before the anchor deny the relation with this label."""
    # Idioms such as "can't wait" are blanked out and not removed, so that the offsets still fit `lead`.
    without_idioms = _NOT_A_DENIAL.sub(lambda idiom: " " * len(idiom[0]), lead)
    denial = _last_match(_DENIAL, without_idioms)
    if denial is None:
        return False
    # "I don't like living in Graz" denies the liking, and not the living.
    attitude = _ATTITUDE.search(lead, denial.end())
    return attitude is None or attitude[1] in label


def _is_event(label: str) -> bool:
    """Return whether the label names an event, such as `visited`, and not a state, such as `lives_in` or `based_in`.

    An event stays true: one can stop living somewhere, but cannot stop having visited it.
    """
    verb, _, preposition = label.lower().partition("_")
    return verb in _PAST_FORMS or (verb.endswith("ed") and preposition not in ("in", "by", "to", "with"))


def _last_match(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    matches = list(pattern.finditer(text))
    return matches[-1] if matches else None


def _lowercase(text: str) -> str:
    """Return the text in lowercase and with straight apostrophes, as the patterns expect."""
    return text.lower().replace("\u2019", "'")
