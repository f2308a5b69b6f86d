"""The English nouns for people and pets, and what each tells about whom it can mean."""

from hygm_procedures.api.spans import Gender

ONLY_ONE = frozenset(
    {"mother", "father", "wife", "husband", "spouse", "stepmother", "stepfather", "mother-in-law", "father-in-law"}
)
"""A speaker has one of each, so "my mother" is the same person in every session."""
OFTEN_ONE = frozenset(
    {"sister", "brother", "son", "daughter", "partner", "girlfriend", "boyfriend", "fiancé", "fiancée"}
)
"""A speaker can have several of each. "My sister" takes a name only while nothing tells of a second sister."""
RELATIVES = ONLY_ONE | OFTEN_ONE
OFTEN_MANY = frozenset(
    {"friend", "buddy", "pal", "mate", "colleague", "classmate", "teammate", "neighbour", "cousin", "relative"}
    | {"acquaintance", "guest", "employee", "client", "customer", "student"}
)
"""A speaker has many of each, so "my friend" does not take the name that it had a few turns ago."""

_SYNONYMS = {
    **dict.fromkeys(("mom", "mum", "mommy", "mummy", "mama", "mam"), "mother"),
    **dict.fromkeys(("dad", "daddy", "papa"), "father"),
    **dict.fromkeys(("grandma", "granny", "gran", "nana"), "grandmother"),
    **dict.fromkeys(("grandpa", "granddad", "grandad"), "grandfather"),
    **dict.fromkeys(("stepmom", "stepmum"), "stepmother"),
    "stepdad": "stepfather",
    "mother in law": "mother-in-law",
    "father in law": "father-in-law",
    "sister in law": "sister-in-law",
    "brother in law": "brother-in-law",
    "hubby": "husband",
    "sis": "sister",
    "auntie": "aunt",
    "gf": "girlfriend",
    "bf": "boyfriend",
    "fiance": "fiancé",
    "fiancee": "fiancée",
    "neighbor": "neighbour",
    "coworker": "colleague",
    "co-worker": "colleague",
}
_FEMALE = (
    "mother wife stepmother mother-in-law sister daughter girlfriend fiancée grandmother granddaughter aunt niece "
    "sister-in-law daughter-in-law stepsister stepdaughter godmother woman lady girl bride actress waitress landlady"
)
_MALE = (
    "father husband stepfather father-in-law brother son boyfriend grandfather grandson uncle nephew brother-in-law "
    "son-in-law stepbrother stepson godfather man guy boy gentleman groom waiter"
)
_EITHER = (
    "spouse partner fiancé cousin sibling parent child kid baby toddler teenager twin relative ex person "
    "friend buddy pal mate roommate flatmate housemate classmate teammate neighbour acquaintance stranger guest "
    "colleague boss manager supervisor mentor employee assistant intern client customer founder owner landlord tenant "
    "teacher professor lecturer instructor tutor coach trainer student advisor adviser counselor counsellor "
    "doctor physician dentist nurse therapist surgeon specialist vet lawyer accountant agent realtor "
    "mechanic plumber electrician contractor barber hairdresser stylist nanny babysitter chef engineer designer "
    "author writer artist singer musician actor director photographer"
)
PETS = frozenset({"dog", "puppy", "pup", "cat", "kitten", "kitty", "horse", "rabbit", "hamster", "parrot"})

_GENDERS: dict[str, Gender | None] = {
    **dict.fromkeys(_FEMALE.split(), "she"),
    **dict.fromkeys(_MALE.split(), "he"),
    **dict.fromkeys((*_EITHER.split(), *PETS), None),
}
ALL_SPELLINGS = frozenset(_GENDERS.keys() | _SYNONYMS.keys())


def standard_form(noun: str) -> str:
    """Return "mother" for "Mom", and any other noun in lowercase."""
    return _SYNONYMS.get(noun.lower(), noun.lower())


def gender_of(noun: str) -> Gender | None:
    """Return the pronoun that a noun in its standard form takes, or None if it takes either."""
    return _GENDERS.get(noun)
