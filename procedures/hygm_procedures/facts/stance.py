"""Whether a sentence asserts a fact, denies it, plans it or only imagines it. The rules are for English.

A fact is judged by the words that lead up to its later end, within that end's own clause.
"""

import re
from collections.abc import Iterator

from hygm_procedures.api.spans import Span, Stance
from hygm_procedures.facts.sentences import Sentences


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?![\w'])")


_SUBJECT = r"(?:i|we|you|he|she|they|it|there)\b"
_ASKING = (
    r"(?:(?:do|does|did|can|could|would|will|should|shall|is|are|am|was|were|have|has)(?:n't)?"
    r"|what|where|when|which|who|why|how|any)\b"
)
_BREAK = re.compile(
    rf"[;(\u2014\u2013]|:\s|\s-+\s|\b(?:but|because|although|though|whereas|while|however)\b"
    rf"|(?:,|\band|\bso|\bas|\bsince|\bafter|\bthen|\bnow)\s+(?=(?:{_SUBJECT}|my\b))"
    rf"|(?:,|\bso|\band)\s+(?={_ASKING}\s(?!i\b(?:'| (?:got|bought|had))))(?!which|who|where|when)"
    rf"|,\s+(?=(?:which|who|where|when)\b)"
    r"|\band\s+(?=(?:now|then|also|still|just|will|was|am|have|had|need|want|plan|\w{3,}ed)\b)"
)
_GIVEN = re.compile(r"\b(?:because|since|considering|given|by the way)\b")
# "the camera that I bought" takes the buying for granted.
_RELATIVE = re.compile(
    r"\b(?:(?:the|my|our|this|that|these|those|some)(?: [\w'-]+){1,4}?(?: that| which)?|which|where|who)"
    r" (?=(?:i|we)(?:'ve| have| had| just| recently| already)* "
    r"(?:\w+ed|been|got|bought|saw|met|went|took|made|read|use)\b)"
)
_POSSESSED = re.compile(r"\b(?:my|our)\b(?! (?:next|future|dream|upcoming|first|own)\b)")
_PREPOSITION = _any_of("to", "in", "at", "for", "with", "on", "from", "about", "and", "or", "like", "by", "is", "be")

_CONDITION = _any_of("if", "unless", "whether", "suppose", "supposing", "imagine", "assuming", "pretend", "in case")
_UNSURE = _any_of(
    *("might", r"may(?= (?!\d))(?<!in may)(?<!of may)(?<!last may)", "maybe", "perhaps", "possibly", r"could(?! not)"),
    *("would(?:n't)?", r"\w+'d(?! (?:been|never|already|just|\w+ed)\b)", "should(?:n't)?", "wish", "wished"),
    *(r"(?:day)?dream(?:s|t|ed|ing)? (?:of|about|that)", "some ?day", "almost(?= \\w+(?:ed|ght)\\b)", "doubt"),
    *("wonder(?:s|ed|ing)?", "not sure", "curious"),
)
_INTENT = _any_of(
    *("will", r"\w+'ll", "won't", "gonna", "(?:going|about|due|set|scheduled|supposed|meaning|ready|open) to"),
    *(r"plan(?:s|ned)? (?:to|on)", "planning", r"intend(?:s|ing)?", r"hop(?:e|es|ing)", r"aim(?:s|ing)? (?:to|for)"),
    *(r"want(?:s|ed|ing)?", "wanna", r"need(?:s)?", r"(?:'d|would)(?: \w+)? (?:like|love) to", r"consider(?:ing)?"),
    *(r"thinking (?:of|about)", r"thought (?:of|about) \w+ing", r"looking (?:to|for|forward|into|at)", "eyeing"),
    *(r"(?:excited|eager|keen|tempted|decided|can't wait) to", "leaning towards?", r"interested in \w+ing", "upcoming"),
    *(r"(?:training|preparing|saving(?: up)?|applying|applied|signed up|registered) (?:for|to)", "trying to"),
)
_WOULD_LIKE = re.compile(r"(?:\b\w+'d|\bwould)(?= (?:\w+ )?(?:like|love) to\b)")
_AHEAD = _any_of("tomorrow", "soon", "next (?:week|weekend|month|year|spring|summer|autumn|fall|winter|\\w+day)")
_UNDER_WAY = re.compile(r"(?:'m|'re|'s|\bam|\bare|\bis)(?: \w+)? \w+ing\b|\b(?:move|start|fly|leave)\b")
_DENIAL = re.compile(r"(?:\b(?:not|never|no|neither|nor|cannot|dont|didnt|doesnt|havent)|n't)(?![\w'.,])")
_NO_DENIAL = re.compile(
    r"\bnot (?:only|just|until)\b|(?:n't|\bnot) (?:wait|believe|stop|help|regret|forget|realize|realise)\b"
    r"|\bno (?:doubt|wonder|matter|problem)\b|^\W*no\b(?! longer| one)"
)
_ATTITUDE = re.compile(r"\b(lik|lov|enjoy|mind|hat|happy|know|knew|recommend)\w* (?:\w+ )*?(?=\w+ing\b|that\b|i\b)")
_ENDING = _any_of(
    "(?<!'m )(?<!am )(?<!get )(?<!got )used to",
    "quit",
    "stopped",
    "left",
    "resigned",
    "former(?:ly)?",
    "gave up",
    "(?:moved|moving|relocated|retired|fired|laid off)(?: \\w+){0,3}? (?:from|out of)",
    "sold",
    "ex",
)
_NOW_OVER = re.compile(r"^[^,.;]*\b(?:until|any ?more)\b")
_LONG_AGO = re.compile(r"^[^,.;]*\b(?:since|in (?:years|months|ages|a while))\b")
_PAST_FORMS = {"bought", "met", "read", "saw", "spent", "paid", "won", "went", "made", "sold", "wrote", "ran", "took"}
_STEMS = {"bought": "buy", "met": "meet", "saw": "see", "went": "go"}


def judge(sentences: Sentences, label: str, head: Span, tail: Span) -> Stance:
    anchor = max(head, tail, key=lambda span: span.start)
    first, last = sentences.bounds(anchor.start, anchor.end)
    before, words, after = (
        _plain(sentences.text[a:b]) for a, b in ((first, anchor.start), (anchor.start, anchor.end), (anchor.end, last))
    )
    starts = [0, *(each.end() for each in _BREAK.finditer(before + words) if each.end() <= len(before))]
    if "?" in after and _is_asked(before + words + after, starts):
        return "hypothetical"
    lead, rest = before[starts[-1] :], _BREAK.split(after, maxsplit=1)[0]
    if _CONDITION.search(before[: starts[-1]]) and _UNSURE.search(lead):
        return "hypothetical"
    if relative := _last(_RELATIVE, lead):
        lead = lead[relative.end() :]
    elif (_is_possessed(lead, words, label) and anchor is tail) or (
        re.match(r" (?:that |which )?i(?: just| recently)? (?:bought|got|\w+ed)\b", after) and _is_event(label)
    ):
        return "asserted"
    return _stance(lead, rest, label)


def _stance(lead: str, rest: str, label: str) -> Stance:
    denied = _denies(lead, label)
    if _CONDITION.search(lead) or _UNSURE.search(_WOULD_LIKE.sub("", lead)):
        return "hypothetical"
    if _INTENT.search(lead) or _WOULD_LIKE.search(lead) or (_UNDER_WAY.search(lead) and _AHEAD.search(lead + rest)):
        # "I don't want to live in Porto" does not say that I don't.
        return "hypothetical" if denied else "planned"
    if denied:
        return "asserted" if _is_event(label) and _LONG_AGO.match(rest) else "negated"
    ending = _last(_ENDING, lead)
    moved_on = ending and re.search(r"\b(?:to|for|joined)\b", lead[ending.end() :]) and ending[0] != "used to"
    if not _is_event(label) and ((ending and not moved_on) or (_NOW_OVER.match(rest) and re.search(r"ed\b", lead))):
        return "negated"
    return "asserted"


def _is_asked(sentence: str, starts: list[int]) -> bool:
    """A question starts at its first asking clause. A reason that it gives is still asserted."""
    asking = re.compile(rf"\W*(?:(?:also|and|so|oh|but|now|by the way)\W+)*{_ASKING}")
    opened = next((start for start in starts if asking.match(sentence, start)), None)
    if opened is not None:
        return not _GIVEN.search(sentence, opened, starts[-1])
    return not any(
        asking.match(sentence, each.end()) or "wondering" in sentence[each.end() :]
        for each in _later(sentence, starts[-1])
    )


def _later(sentence: str, start: int) -> Iterator[re.Match[str]]:
    return (each for each in _BREAK.finditer(sentence) if each.end() > start)


def _is_possessed(lead: str, words: str, label: str) -> bool:
    """ "I hope to beat my best of 24:10" takes the best for granted, but "I don't use my Kindle" is about the using."""
    if not (owner := _last(_POSSESSED, lead + words[:4])):
        return False
    inside, outside = lead[owner.end() :], lead[: owner.start()]
    stems = [_STEMS.get(word, re.sub("(?:ed|es|s|e)$", "", word)) for word in label.lower().split("_") if len(word) > 3]
    if any(re.search(rf"\b{re.escape(stem)}", outside) for stem in stems):
        return False
    simple = len(inside.split()) <= 4 and not (
        _PREPOSITION.search(inside) or _ENDING.search(lead) or _DENIAL.search(inside)
    )
    return simple and not _INTENT.search(inside) and not _UNSURE.search(inside) and not _CONDITION.search(outside[-4:])


def _denies(lead: str, label: str) -> bool:
    if not (denial := _last(_DENIAL, _NO_DENIAL.sub(lambda found: " " * len(found[0]), lead))):
        return False
    # "I don't like living in Graz" denies the liking.
    attitude = _ATTITUDE.search(lead, denial.end())
    return not attitude or attitude[1] in label


def _is_event(label: str) -> bool:
    """What has happened stays true: one can stop living somewhere, but not having visited it."""
    verb, _, rest = label.lower().partition("_")
    return verb in _PAST_FORMS or (verb.endswith("ed") and rest not in ("in", "by", "to", "with"))


def _last(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return max(pattern.finditer(text), key=re.Match.start, default=None)


def _plain(text: str) -> str:
    return text.lower().replace("\u2019", "'")
