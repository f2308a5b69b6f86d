"""Turns a relation's statement into the sentence that the verifier checks, such as "I no longer live in Graz."."""

import re
from typing import Literal

from hygm_procedures.facts.pronouns import gender_of_pronoun, subject_pronoun
from hygm_procedures.ontology import verbs
from hygm_procedures.ontology.statements import HEAD, TAIL

Form = Literal["plain", "begun", "past", "denied", "stopped", "future", "wanted", "possible"]

_SUBJECT_AND_VERB = re.compile(r"\{head\} (?P<adverb>\w+ly )?(?P<verb>[a-z]+)(?P<rest>\b.*)", re.DOTALL)
_PLACEHOLDER = re.compile(r"(\{head\}|\{tail\})('s)?")
_POSSESSIVES = {"I": "my", "we": "our", "you": "your", "he": "his", "she": "her"}
_OBJECTS = {"I": "me", "we": "us", "you": "you", "he": "him", "she": "her"}
_OPENINGS: dict[Form, str] = {
    "plain": "",
    "begun": "Now ",
    "past": "At one time, ",
    "denied": "It is not true that ",
    "stopped": "It is no longer true that ",
    "future": "In the future, ",
    "wanted": "The plan is that ",
    "possible": "It is possible that ",
}
"""How each form is made from a statement that does not start with its head and a verb."""


def hypothesis(statement: str, head: str, tail: str, form: Form) -> str:
    """Return the statement in a form, about the head and the tail as the text words them.

    A speaker stays "I", as in the premise, and "she" stays "she". So the sentence is the same whoever is meant.
    """
    if parts := _SUBJECT_AND_VERB.fullmatch(statement):
        verb = _verb_phrase(parts["adverb"] or "", parts["verb"], subject_pronoun(head), form)
        template = f"{HEAD} {verb}{parts['rest']}"
    else:
        template = _OPENINGS[form] + statement

    def fill(placeholder: re.Match[str]) -> str:
        words = tail if placeholder[1] == TAIL else head
        pronoun = (subject_pronoun(words) or gender_of_pronoun(words)) if words != "US" else None
        if pronoun is None:
            return words + (placeholder[2] or "")
        if placeholder[2]:
            return _POSSESSIVES[pronoun]
        return pronoun if placeholder.start() == 0 else _OBJECTS[pronoun]

    sentence = _PLACEHOLDER.sub(fill, template)
    return sentence[0].upper() + sentence[1:]


def _verb_phrase(adverb: str, verb: str, pronoun: str | None, form: Form) -> str:
    """Return a statement's verb in a form, so that it agrees with the pronoun, or else with a name."""
    base = verbs.base_form(verb)
    agreeing = _agreeing(verb, pronoun)
    if form == "plain":
        return adverb + agreeing
    if form == "begun":
        return f"{agreeing} now {adverb}".rstrip() if base == "be" else f"now {adverb}{agreeing}"
    if form == "past":
        return adverb + _agreeing(verbs.past_form(verb), pronoun)
    if form == "future":
        return f"will {adverb}{base}"
    if form == "wanted":
        return f"{_agreeing('wants', pronoun)} to {adverb}{base}"
    if form == "possible":
        return f"might {adverb}{base}"
    negation = "no longer" if form == "stopped" else "not"
    if base == "be":
        return f"{agreeing} {negation} {adverb}".rstrip()
    if form == "stopped":
        return f"no longer {adverb}{agreeing}"
    auxiliary = "did" if verbs.is_past(verb) else _agreeing("does", pronoun)
    return f"{auxiliary} not {adverb}{base}"


def _agreeing(verb: str, pronoun: str | None) -> str:
    if pronoun is None:
        return verb
    if verb == "is":
        return "am" if pronoun == "I" else "are"
    if verb == "was":
        return "was" if pronoun == "I" else "were"
    return verb if verbs.is_past(verb) else verbs.base_form(verb)


def verb_of(statement: str) -> str | None:
    """Return the base form of the verb that follows a statement's head, if one does."""
    parts = _SUBJECT_AND_VERB.fullmatch(statement)
    return verbs.base_form(parts["verb"]) if parts else None
