"""The forms of English verbs, as far as relation labels and statements need them."""

import re

_IRREGULAR = """
    be:was become:became begin:began bring:brought build:built buy:bought catch:caught choose:chose come:came do:did
    drink:drank drive:drove eat:ate feel:felt find:found fly:flew get:got give:gave go:went grow:grew have:had
    hear:heard hold:held keep:kept know:knew lead:led leave:left lose:lost make:made meet:met pay:paid read:read
    ride:rode run:ran see:saw sell:sold send:sent sing:sang speak:spoke spend:spent take:took teach:taught
    wear:wore win:won write:wrote
"""
_PAST_BY_BASE = dict(pair.split(":") for pair in _IRREGULAR.split())
_BASE_BY_FORM = {past: base for base, past in _PAST_BY_BASE.items()} | {"is": "be", "has": "have"}
_LOST_AN_E = re.compile(r"(?:[cuvz]|[^s]s|[^aeiou][aeiou]k|[^aeo]at|[^aeiou][aiou][dr]|[dr]g|[bcdgkpt]l|let|vit|am)$")
"""The end of a stem such as "liv" or "creat", whose verb ends in an "e"."""


def is_past(verb: str) -> bool:
    """Tell whether a verb is in the simple past."""
    return verb in _PAST_BY_BASE.values() or (verb.endswith("ed") and not verb.endswith("eed"))


def is_present(verb: str) -> bool:
    """Tell whether a word looks like a verb in the third person, as "lives" does and "address" does not."""
    return verb.endswith("s") and not verb.endswith(("ss", "us"))


def base_form(verb: str) -> str:
    """Return "live" for "lives" or "lived". Spelling cannot always tell, so a rare verb may be one letter off."""
    if verb in _BASE_BY_FORM:
        return _BASE_BY_FORM[verb]
    if verb.endswith(("ies", "ied")) and len(verb) > len("dies"):
        return verb[:-3] + "y"
    if verb.endswith(("ches", "shes", "sses", "xes", "oes")):
        return verb[:-2]
    if is_present(verb):
        return verb[:-1]
    if not is_past(verb):
        return verb
    stem = verb[:-2]
    if re.search(r"([bgmnprt])\1$", stem):
        return stem[:-1]
    return stem + "e" if _LOST_AN_E.search(stem) else stem


def past_form(verb: str) -> str:
    """Return "lived" for "live" or "lives"."""
    if is_past(verb):
        return verb
    base = base_form(verb)
    if base in _PAST_BY_BASE:
        return _PAST_BY_BASE[base]
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ied"
    return base.removesuffix("e") + "ed"
