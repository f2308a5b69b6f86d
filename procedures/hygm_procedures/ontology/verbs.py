"""The forms of English verbs, as far as relation labels and statements need them."""

import re

_IRREGULAR = """
    be:was beat:beat become:became begin:began break:broke bring:brought build:built buy:bought catch:caught
    choose:chose come:came cost:cost cut:cut do:did draw:drew drink:drank drive:drove eat:ate fall:fell feel:felt
    fight:fought find:found fly:flew forget:forgot get:got give:gave go:went grow:grew have:had hear:heard hold:held
    hurt:hurt keep:kept know:knew lead:led leave:left lend:lent lose:lost make:made meet:met pay:paid put:put quit:quit
    read:read ride:rode run:ran say:said see:saw sell:sold send:sent set:set sing:sang sit:sat sleep:slept speak:spoke
    spend:spent steal:stole swim:swam take:took teach:taught tell:told think:thought undergo:underwent wear:wore win:won
    write:wrote
"""
_PAST_BY_BASE = dict(pair.split(":") for pair in _IRREGULAR.split())
_BASE_BY_FORM = {past: base for base, past in _PAST_BY_BASE.items()} | {"is": "be", "has": "have"}
_BASE_BY_FORM |= {"added": "add", "agreed": "agree", "cancelled": "cancel", "travelled": "travel", "tasted": "taste"}
_USUALLY_NOT_PAST = {"beat", "cost", "cut", "hurt", "put", "quit", "set"}
"""These are their own past, but in a label they are as often a noun or a present."""
_PAST_FORMS = (set(_PAST_BY_BASE.values()) - _USUALLY_NOT_PAST) | {"agreed"}
_IRREGULAR_PARTICIPLES = {"been", "born", "chosen", "drawn", "driven", "given", "known", "seen", "spoken", "written"}
_LOST_AN_E = re.compile(
    r"(?:[cuvz]|[^s]s|[^aeiou][aeiou]k|[^aeo]at|creat|[^aeiou][aiou][dr]|uir|[dr]g|[ae]ng|ag|[bcdfgkpt]l|let|vit|[^aeo]am"
    r"|[^aeiou](?:ut|ot|in|ib|ul|ap|um)|pet|^[^aeiou]*[aiouy][^aeiouwxy]?)$"
)
"""The end of a stem such as "liv" or "creat", whose verb ends in an "e"."""
_ENDS_IN_OR = re.compile(r"(?:auth|col|fav|hon|ment|monit|spons|tut)ou?r$")
_DOUBLES_ITS_END = re.compile(r"(?:^[^aeiou]*[aeiou][bdgmnprt]|(?:pre|re|trans)fer|(?:ad|com|per|sub)mit|[oe]c?cur)$")


def is_past(verb: str) -> bool:
    """Tell whether a verb is in the simple past."""
    return verb in _PAST_FORMS or (len(verb) > len("red") and verb.endswith("ed") and not verb.endswith("eed"))


def is_participle(verb: str) -> bool:
    """Tell whether a verb can follow "has" or "was", as "visited" and "written" can."""
    return verb in _IRREGULAR_PARTICIPLES or is_past(verb)


def is_present(verb: str) -> bool:
    """Tell whether a word looks like a verb in the third person, as "lives" does and "address" does not."""
    if verb in ("is", "has"):
        return True
    return len(verb) > len("was") and verb.endswith("s") and not verb.endswith(("ss", "us", "sis", "ias"))


def base_form(verb: str) -> str:
    """Return "live" for "lives" or "lived". Spelling cannot always tell, so a rare verb may be one letter off."""
    if verb in _BASE_BY_FORM:
        return _BASE_BY_FORM[verb]
    if verb.endswith(("ies", "ied")) and len(verb) > len("dies"):
        return verb[:-3] + "y"
    if verb.endswith(("ches", "shes", "sses", "xes", "oes", "focuses")):
        return verb[:-2]
    if is_present(verb):
        return verb[:-1]
    if not is_past(verb):
        return verb
    stem = verb[:-2]
    if re.search(r"([bdgmnprt])\1$", stem):
        return stem[:-1]
    return stem + "e" if _LOST_AN_E.search(stem) and not _ENDS_IN_OR.search(stem) else stem


def present_form(base: str) -> str:
    """Return "lives" for "live"."""
    if base == "have":
        return "has"
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ies"
    return base + "es" if base.endswith(("ch", "sh", "s", "x", "o")) else base + "s"


def past_form(verb: str) -> str:
    """Return "lived" for "live" or "lives"."""
    if is_past(verb):
        return verb
    base = base_form(verb)
    if base in _PAST_BY_BASE:
        return _PAST_BY_BASE[base]
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ied"
    if _DOUBLES_ITS_END.search(base):
        return base + base[-1] + "ed"
    return base.removesuffix("e") + "ed"
