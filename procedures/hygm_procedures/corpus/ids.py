"""Slugs and hashed ids, as podcast_scraper makes them."""

import hashlib
import re
import unicodedata

from hygm_procedures.core.text import normalise

SLUG_LENGTH = 80


def slug(name: str) -> str:
    """Where a name is not in Latin letters, its ASCII would not tell it from others, so it gets a hash too."""
    decomposed = unicodedata.normalize("NFKD", name)
    kept = re.sub(r"[^\w\s-]", "", decomposed.encode("ascii", "ignore").decode().lower())
    plain = re.sub(r"[\s_-]+", "-", kept).strip("-")
    lost = (each for each in decomposed if each.isalnum() and not each.isascii())
    if plain and all(unicodedata.name(each, "").startswith(("LATIN", "MODIFIER")) for each in lost):
        return plain[:SLUG_LENGTH].rstrip("-")
    return f"{plain[: SLUG_LENGTH - 11]}-{digest(normalise(name))[:10]}".lstrip("-")


def topic_slug(topic_id: str) -> str:
    return slug(topic_id.removeprefix("concept:topic-").removeprefix("topic:"))


def digest(*fields: object) -> str:
    return hashlib.sha256("\0".join(map(str, fields)).encode(errors="surrogatepass")).hexdigest()[:16]


def insight_id(episode_id: str, index: int, text: str) -> str:
    return f"insight:{digest(episode_id, index, text.strip()[:2000])}"


def quote_id(episode_id: str, index: int, text: str, start: int, end: int) -> str:
    return f"quote:{digest(episode_id, index, text.strip()[:2000], start, end)}"


def bare(episode_id: str) -> str:
    """Files name their episode with and without the prefix of its node's id."""
    return episode_id.removeprefix("episode:")
