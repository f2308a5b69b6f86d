"""Makes slugs and hashed ids, in the same way as podcast_scraper."""

import hashlib
import re
import unicodedata

from hygm_procedures.core.text import normalise

SLUG_LENGTH = 80
_SLUG_HASH_LENGTH = 10
_MAX_HASHED_CHARACTERS = 2000


def slug(name: str) -> str:
    """Return the name in lowercase ASCII, with hyphens between its words.

    A name that is not in Latin letters gets a hash too, because its ASCII alone would not tell it from other names.
    """
    decomposed = unicodedata.normalize("NFKD", name)
    ascii_name = decomposed.encode("ascii", "ignore").decode().lower()
    without_punctuation = re.sub(r"[^\w\s-]", "", ascii_name)
    hyphenated = re.sub(r"[\s_-]+", "-", without_punctuation).strip("-")
    if hyphenated and _is_latin(decomposed):
        return hyphenated[:SLUG_LENGTH].rstrip("-")
    name_hash = digest(normalise(name))[:_SLUG_HASH_LENGTH]
    prefix = hyphenated[: SLUG_LENGTH - _SLUG_HASH_LENGTH - 1]
    return f"{prefix}-{name_hash}" if prefix else name_hash


def _is_latin(text: str) -> bool:
    """Return whether every letter and digit of the text is ASCII or belongs to the Latin script."""
    non_ascii = [character for character in text if character.isalnum() and not character.isascii()]
    return all(unicodedata.name(character, "").startswith(("LATIN", "MODIFIER")) for character in non_ascii)


def topic_slug(topic_id: str) -> str:
    """Return the slug of a topic or a concept, from its id."""
    return slug(topic_id.removeprefix("concept:topic-").removeprefix("topic:"))


def digest(*fields: object) -> str:
    """Return a hash of the fields, as 16 hex digits."""
    joined = "\0".join(str(field) for field in fields)
    return hashlib.sha256(joined.encode(errors="surrogatepass")).hexdigest()[:16]


def insight_id(episode_id: str, index: int, text: str) -> str:
    return f"insight:{digest(episode_id, index, text.strip()[:_MAX_HASHED_CHARACTERS])}"


def quote_id(episode_id: str, index: int, text: str, start: int, end: int) -> str:
    return f"quote:{digest(episode_id, index, text.strip()[:_MAX_HASHED_CHARACTERS], start, end)}"


def bare(episode_id: str) -> str:
    """Return the id without its "episode:" prefix. Files name their episode both with it and without."""
    return episode_id.removeprefix("episode:")
