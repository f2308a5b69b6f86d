"""The personal pronouns of the main European languages, for those who run a multilingual extractor."""

from hygm_procedures.core.text import normalise

_FIRST_PERSON = {
    "Czech and Slovak": "já mě mně můj moje náš môj",
    "Danish, Norwegian and Swedish": "jeg jag mig meg min mit mitt vi oss os vores vår vårt",
    "Dutch": "ik mij mijn wij ons onze",
    "English, without the apostrophe": "im ive",
    "Finnish": "minä minun minua meidän",
    "French": "je j' j m' moi mon ma mes nous notre nos",
    "German": "ich mich mir mein meine meiner meinem meinen meines wir uns unser unsere unserer unserem unseren",
    "Greek": "εγώ εμένα μου εμείς μας",
    "Hungarian": "én engem nekem",
    "Italian": "io mio mia miei mie noi nostro nostra",
    "Polish": "ja mnie mój moja nasz nasza",
    "Portuguese and Romanian": "eu mim meu minha meus minhas nós nosso nossa mea",
    "Russian and Ukrainian": "я меня мне мой моя моё мои мы нас наш мене мені мій ми",
    "Spanish": "yo mi mí mis mío nosotros nosotras nuestro nuestra",
}
_SECOND_PERSON = "du dich dir dein deine tu tú toi vous votre usted você voi jij jou jouw ty ты вы ти ви sinä εσύ"
_THIRD_PERSON = "er sie ihn ihm ihr il elle ils elles él ella ellos ele ela lui lei hij zij han hun hon hän он она ona"
_ALSO_NAMES = frozenset(
    {"meg", "min", "mitt", "vi", "oss", "j", "ma", "mon", "mia", "mio", "mie", "mim", "mea", "mir", "im", "ive"}
    | {"ty", "du", "ella", "elle", "ele", "ela", "lui", "lei", "han", "hun", "hon", "ona"}
)

_ENGLISH_BY_PRONOUN = {
    **dict.fromkeys(normalise(_THIRD_PERSON).split(), "they"),
    **dict.fromkeys(normalise(_SECOND_PERSON).split(), "you"),
    **dict.fromkeys(normalise(" ".join(_FIRST_PERSON.values())).split(), "I"),
}


def in_english(words: str) -> str:
    """Return "I", "you" or "they" for another language's pronoun, and any other words of a person's span unchanged.

    A pronoun that is also a name, such as "Mia", counts only in lowercase. Two capitals, as in "JA", are initials.
    """
    word = normalise(words)
    if word in _ALSO_NAMES and not words.islower():
        return words
    if len(word) == 2 and word.isalpha() and words.isupper():
        return words
    return _ENGLISH_BY_PRONOUN.get(word, words)
