"""What is known of an episode apart from its transcript: from flags, or from a saved RSS feed."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element, ParseError, fromstring

from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.files import reading
from hygm_procedures.core.text import normalise
from hygm_procedures.core.times import parse_time


@dataclass(frozen=True)
class Details:
    episode_id: str | None = None
    title: str | None = None
    published: datetime | None = None
    audio_url: str | None = None
    duration_ms: int | None = None
    podcast: str | None = None
    rss_url: str | None = None
    publisher: str | None = None
    hosts: tuple[str, ...] = ()
    guests: tuple[str, ...] = ()


def read_feed(path: Path, wanted: str | None, transcript: Path) -> Details:
    """Of the item with this guid or title, or else the only one, or else the one that links to the transcript."""
    try:
        with reading(path):
            channel = fromstring(path.read_bytes().lstrip()).find("channel")
    except (LookupError, ParseError, ValueError) as error:
        raise InvalidFileError(f"{path} is not XML ({error}); save the feed as it is served") from None
    if channel is None:
        raise InvalidFileError(f"{path} is no RSS feed: it has no channel")
    items = channel.findall("item")
    if wanted:
        items = [
            each for each in items if normalise(wanted) in (normalise(_text(each, n) or "") for n in ("guid", "title"))
        ]
    elif len(items) > 1:
        items = [each for each in items if transcript.name in map(_file_name, each.findall("{*}transcript"))]
    if len(items) != 1:
        raise InvalidFileError(f"{len(items)} items of {path} fit; name one by its guid or title with --episode")
    (item,) = items
    return Details(
        episode_id=_text(item, "guid"),
        title=_text(item, "title"),
        published=_date(_text(item, "pubDate")),
        audio_url=next((each.get("url") for each in item.findall("enclosure")), None),
        duration_ms=_duration_ms(_text(item, "{*}duration")),
        podcast=_text(channel, "title"),
        rss_url=next((each.get("href") for each in channel.findall("{*}link") if each.get("rel") == "self"), None),
        publisher=_text(channel, "{*}author"),
        hosts=_people(item, "host", "co-host") or _people(channel, "host", "co-host"),
        guests=_people(item, "guest"),
    )


def _text(parent: Element, name: str) -> str | None:
    return " ".join(parent.findtext(name, "").split()) or None


def _file_name(link: Element) -> str:
    try:
        return PurePosixPath(unquote(urlsplit(link.get("url", "")).path)).name
    except ValueError:  # Its host has a stray bracket, so it is no link to any file.
        return ""


def _people(parent: Element, *roles: str) -> tuple[str, ...]:
    people = (each for each in parent.findall("{*}person") if each.get("role", "host").lower() in roles)
    return tuple(filter(None, (_text(each, ".") for each in people)))


def _date(text: str | None) -> datetime | None:
    """RSS asks for e-mail's form, and many feeds have ISO 8601."""
    with suppress(OverflowError, ValueError):
        return parse_time(parsedate_to_datetime(text or ""))
    with suppress(ValueError):
        return parse_time(text)
    return None


def _duration_ms(text: str | None) -> int | None:
    """Seconds, or hours, minutes and seconds with colons."""
    with suppress(OverflowError, ValueError):
        parts = reversed((text or "").split(":"))
        return max(0, round(1000 * sum(float(part) * 60**power for power, part in enumerate(parts)))) or None
    return None
