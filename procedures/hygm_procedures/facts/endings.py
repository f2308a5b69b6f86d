"""Finds the words that end a fact: "I left Acme", "that is false" and "forget that"."""

import re
from typing import Literal

from hygm_procedures.facts.clauses import Clause, any_of, last_match, lowercase
from hygm_procedures.ontology.statements import label_words
from hygm_procedures.ontology.types import RelationType

# A state that has stopped

_STOPS = (
    "quit(?:ting)?",
    r"stopped(?! (?:by|at|in|off|over)\b)",
    "left",
    "resigned",
    "gave up",
    "given up",
    r"(?:moved|moving|relocated|retired|fired|laid off|let go|switched|migrated)(?: \w+){0,3}? (?:from|out of|off)",
    "(?:fired|laid off|let go|made redundant) (?:by|at)",
    r"lost (?:my|his|her|their) \w+ (?:at|with)",
    "lost (?:touch|contact) with",
    "sold",
    "cancell?ed",
    "unsubscribed",
    "uninstalled",
    "deleted",
    "deactivated",
    "ditched",
    "dropped",
    "(?:got|gotten) rid of",
    "(?:gave|given|threw|thrown) (?:away|out)",
    "(?:done|finished|through) with",
)
_DISLIKES = (
    "(?:hate|dislike|detest|loathe|despise)[sd]?",
    "(?:sick|tired|bored) of",
    "(?:fed up|bored) with",
    "(?:gone|went) off",
    "lost (?:all )?interest",
    "out of love with",
)
_STOP = any_of(*_STOPS)
_STOP_OR_DISLIKE = any_of(*_STOPS, *_DISLIKES)
_LIKING = {"likes", "loves", "enjoys", "prefers", "interested"}
_NEW_OBJECT = re.compile(r"\b(?:to|for|joined|and|at work)\b(?<!subscription to)(?<!working for)(?<!going to)")
"""In "I left Acme for Initech", what follows "for" is the new state, and not the one that ended."""
_FORMERLY = re.compile(
    r"(?<!'m )(?<!am )(?<!get )(?<!got )\bused to\b|\bformerly\b|\ban? (?:ex|former)[ -]$"
    r"|\b(?:former|ex|previous|old)[ -](?:employer|company|job|workplace|role|home|address|employee)(?: \w+)?,? $"
)
_ANY_MORE = re.compile(r"[^,.;]*\b(?:any ?more|any longer)\b")
_STOPPED_BY_THE_ANCHOR = re.compile(
    r" (?:just )?(?:fired me|laid me off|let me go|made me redundant)"
    r"| (?:subscription|membership|account)(?: \w+)? (?:lapsed?|expired?|ended|r[au]n out|cancell?ed)\b"
)
_CALLED_OFF = any_of(
    "cancell?ed", "called off", "backed out of", "decided (?:against|not to)", "changed (?:my|our) mind", "fell through"
)
_NO_LONGER_PLANNED = re.compile(r"(?:n't|\bnot|\bno longer) (?:be )?(?:\w+ing|plan)\b|\bwon't\b")

# A fact that was wrong

_WRONG = (
    r"(?:wrong|false|untrue|incorrect|inaccurate|mistaken|nonsense|a (?:mistake|lie|joke)|out of date|outdated"
    r"|not (?:true|right|correct|accurate|the case))"
)
_THAT_IS_WRONG = (
    rf"(?:that|which|this|it)(?:'?s| is| was)(?: (?:just|simply|totally|completely|all|plain))? {_WRONG}"
    r"|(?:that|which|this|it)(?: isn't| wasn't|'s no longer| is no longer) (?:true|right|correct|accurate|the case)"
    r"|you(?:'re| are) (?:wrong|mistaken)|you(?:'ve)? (?:got|have) (?:that|it|this) wrong"
)
_TAKE_IT_BACK = (
    r"(?:forget|scratch|ignore|disregard|strike|delete) (?:that|this|what i (?:just )?said|i said that)"
    r"|(?:forget|erase|wipe) (?:it|that)"
    r"|(?:remove|delete|take) (?:it|that) (?:from|out of) (?:your|what you)[\w' ]*"
    r"|just kidding|jk|i was (?:just |only )?(?:joking|kidding)|i take (?:that|it) back|i lied|i made that up"
)
_REBUTTAL_BEFORE = re.compile(
    # "Please forget that", but neither "don't forget that" nor "I forget that".
    r"(?:^|[,.:;-]|\b(?:please|so|and|can you|could you|want you to|you can|just))\s*"
    r"(?:forget|disregard|ignore|erase|delete|remove|scratch|stop (?:saying|thinking|assuming|telling \w+))"
    r"(?: from (?:your )?memory)? "
    r"[\"\u201c]?(?:that|about|the (?:fact|part|bit|idea|note|memory)|what i|i|my (?:\w+ )?(?:saying|message))\b"
    r"|\b(?:don't|do not|didn't|not to) (?:remember|store|keep|save) that\b(?<!i don't remember that)"
    r"|\b(?:got|have) (?:it|that|this) wrong\b"
    rf"|(?:\bit's|\bit is|\bits) {_WRONG} that\b|\bisn't true that\b"
    r"|\bi (?:lied|was (?:joking|kidding|lying|wrong)) (?:about|when)\b|\bi never (?:said|told you)\b"
    r"|\byou(?:'re| are| were) (?:wrong|mistaken) (?:that|about|to|in)\b|\byou (?:wrongly|mistakenly|incorrectly)\b"
)
_ATTRIBUTED = re.compile(
    r"(?<!as )(?<!like )\b(?:you|your \w+|i)(?:'ve| have| keep| kept| still| just| always| earlier| seem to)*"
    r" (?:sa(?:ys?|id|ying)|think(?:ing)?|thought|claim\w*|assum\w+|believe|insist\w*|t(?:old|elling) \w+|wrote"
    r"|mentioned|noted|remember\w*|(?:have|got) (?:it|me) down)\b"
)
"""Words such as "you keep saying", which give the fact as something that was said before."""
_CONTRADICTION = re.compile(
    rf"\b(?:{_THAT_IS_WRONG}|{_WRONG}[.!]|nope"
    r"|(?:i|we)(?: do not| don't| didn't| haven't|'m not| never (?:have|did))[.!,])"
)
_FILLER = (
    r"(?:(?:no+|nope|nah|actually|wait|sorry|oh|um+|hm+|what|huh|ok|okay|please|but|(?:can|could) you|haha|lol)\b\W+)*"
)
_WITHDRAWAL = re.compile(rf"\W*{_FILLER}(?:{_TAKE_IT_BACK})\b(?! (?:i|we)\b)")
_END_OF_REMARK = r"(?: at all| please| actually| though)?\s*(?:[.,;:!\u2014-]|$)"
_BARE_DENIAL = re.compile(
    rf"\W*{_FILLER}(?:{_THAT_IS_WRONG}|{_WRONG}|that's not me|i never said that"
    r"|you(?:'ve|'re| have| are| must have| must be)? (?:mix|confus)\w+ me[\w ]*"
    r"|you(?:'re| are) thinking of someone else"
    rf"|where did you get that(?: from| idea)?\?|i (?:don't|do not|didn't|never (?:did|have))|i'm not){_END_OF_REMARK}"
)
_STARTLED_NO = re.compile(r"\W*(?:what|huh|um+|uh|er+m?|wait)\W+(?:no+|nope)\s*(?:[.!?]|$)")
_BARE_WITHDRAWAL = re.compile(rf"\W*{_FILLER}(?:{_TAKE_IT_BACK}){_END_OF_REMARK}")


def has_ended(lead: str, clause: Clause, relation: RelationType) -> bool:
    """Tell whether a clause says that a state is over, as "I left Acme" and "I used to live there" do."""
    if _FORMERLY.search(lead) or _ANY_MORE.match(clause.rest) or has_ending_verb(lead, relation):
        return True
    return _STOPPED_BY_THE_ANCHOR.match(clause.after) is not None


def has_ending_verb(lead: str, relation: RelationType) -> bool:
    """Tell whether the anchor is the object of a verb that ends the relation. "I hate" ends only a liking."""
    is_liking = not _LIKING.isdisjoint(label_words(relation.label))
    verb = last_match(_STOP_OR_DISLIKE if is_liking else _STOP, lead)
    return verb is not None and not _NEW_OBJECT.search(lead, verb.end())


def calls_off(clause: Clause) -> bool:
    """Tell whether a clause gives up a plan, as "I cancelled my trip to Rome" does."""
    return bool(_CALLED_OFF.search(clause.lead + clause.rest) or _NO_LONGER_PLANNED.search(clause.lead))


def is_rebutted(clause: Clause) -> bool:
    """Tell whether the text gives a fact only to say that it is wrong, or to ask that it be forgotten."""
    lead_with_break = clause.before[max(0, clause.clause_starts[-1] - 1) :]
    if _REBUTTAL_BEFORE.search(lead_with_break.lstrip()):
        return True
    if _WITHDRAWAL.match(clause.after[len(clause.rest) :]) or _WITHDRAWAL.match(clause.next_sentence):
        return True
    return bool(_ATTRIBUTED.search(clause.lead) and _CONTRADICTION.search(clause.after + clause.next_sentence + "."))


def whom_it_takes_back(text: str) -> Literal["assistant", "both"] | None:
    """Return whose last turn a user's turn takes back with its opening words, if anyone's.

    "No, that's wrong" denies what the assistant said. "Forget that" also withdraws what the user said before it.
    """
    opening = lowercase(text[:200])
    if _BARE_WITHDRAWAL.match(opening):
        return "both"
    return "assistant" if _BARE_DENIAL.match(opening) or _STARTLED_NO.match(opening) else None
