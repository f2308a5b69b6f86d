"""An episode's details, such as its title and date, and how they are read from a saved RSS feed."""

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
    """What is known of an episode apart from its transcript. It comes from the command line or from a feed."""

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


def read_feed(path: Path, guid_or_title: str | None, transcript: Path) -> Details:
    """Return the details of one episode from a saved RSS feed.

    It is the item with this guid or title. If none is given, it is the only item, or the one that links to the
    transcript.
    """
    channel = _read_channel(path)
    items = channel.findall("item")
    if guid_or_title:
        items = [item for item in items if _has_guid_or_title(item, guid_or_title)]
    elif len(items) > 1:
        items = [item for item in items if _links_to_transcript(item, transcript.name)]
    if len(items) != 1:
        raise InvalidFileError(f"{len(items)} items of {path} match; name one by its guid or title with --episode")
    (item,) = items
    enclosure = item.find("enclosure")
    # `{*}` matches a tag in any XML namespace, such as itunes:, atom: or podcast:.
    return Details(
        episode_id=_child_text(item, "guid"),
        title=_child_text(item, "title"),
        published=_parse_date(_child_text(item, "pubDate")),
        audio_url=None if enclosure is None else enclosure.get("url"),
        duration_ms=_parse_duration_ms(_child_text(item, "{*}duration")),
        podcast=_child_text(channel, "title"),
        rss_url=_feed_url(channel),
        publisher=_child_text(channel, "{*}author"),
        hosts=_people_with_role(item, "host", "co-host") or _people_with_role(channel, "host", "co-host"),
        guests=_people_with_role(item, "guest"),
    )


def _read_channel(path: Path) -> Element:
    try:
        with reading(path):
            channel = fromstring(path.read_bytes().lstrip()).find("channel")
    except (LookupError, ParseError, ValueError) as error:
        raise InvalidFileError(f"{path} is not XML ({error}); save the feed exactly as it is served") from None
    if channel is None:
        raise InvalidFileError(f"{path} is not an RSS feed: it has no channel")
    return channel


def _has_guid_or_title(item: Element, wanted: str) -> bool:
    return any(normalise(_child_text(item, tag) or "") == normalise(wanted) for tag in ("guid", "title"))


def _links_to_transcript(item: Element, file_name: str) -> bool:
    return any(_linked_file_name(link) == file_name for link in item.findall("{*}transcript"))


def _linked_file_name(link: Element) -> str:
    try:
        url = urlsplit(link.get("url", ""))
    except ValueError:  # Its host has a stray bracket, so it links to no file.
        return ""
    return PurePosixPath(unquote(url.path)).name


def _child_text(parent: Element, tag: str) -> str | None:
    """Return the text of the first child with this tag, with its spacing normalised, or None if there is no text."""
    return " ".join(parent.findtext(tag, "").split()) or None


def _feed_url(channel: Element) -> str | None:
    """Return the address that the feed gives for itself."""
    for link in channel.findall("{*}link"):
        if link.get("rel") == "self":
            return link.get("href")
    return None


def _people_with_role(parent: Element, *roles: str) -> tuple[str, ...]:
    """Return the names in the `podcast:person` tags that have one of these roles. The default role is host."""
    names = []
    for person in parent.findall("{*}person"):
        name = " ".join((person.text or "").split())
        if name and person.get("role", "host").lower() in roles:
            names.append(name)
    return tuple(names)


def _parse_date(text: str | None) -> datetime | None:
    """Read a date in the e-mail format that RSS asks for, or in ISO 8601, which many feeds use. Else return None."""
    with suppress(OverflowError, ValueError):
        return parse_time(parsedate_to_datetime(text or ""))
    with suppress(ValueError):
        return parse_time(text)
    return None


def _parse_duration_ms(text: str | None) -> int | None:
    """Read a duration in seconds, or as `MM:SS` or `H:MM:SS`. Return None unless it is a positive length."""
    if text is None:
        return None
    try:
        seconds_first = reversed(text.split(":"))
        seconds = sum(float(number) * 60**power for power, number in enumerate(seconds_first))
        milliseconds: int = round(1000 * seconds)
    except (OverflowError, ValueError):
        return None
    return milliseconds if milliseconds > 0 else None
