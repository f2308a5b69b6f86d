"""Reads an SRT, WebVTT or Podcasting 2.0 JSON transcript as one text, with a time and a speaker for every word."""

import html
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Annotated, NamedTuple

import webvtt
from pydantic import BaseModel, Field, ValidationError
from webvtt.errors import MalformedCaptionError, MalformedFileError

from hygm_procedures.core.errors import InvalidFileError, validation_problems
from hygm_procedures.core.files import parse_json, read_text
from hygm_procedures.core.text import storable

# A speaker of one to four words at the start of a line: "Ann Lee: ", ">> Ann: " or "- [Ann]: ". U+FF1A is a wide colon.
_SPEAKER_LABEL = re.compile(
    r"(?:>>\s*|-\s*)?\[?((?:[^\W\d][\w.'\u2019-]*)(?: [\w.'\u2019-]+){0,3})\]?(?::\s+|:$|\uff1a)"
)
# WebVTT's tag for a speaker: <v Ann Lee> or <v.loud Ann Lee>.
_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
# Markup that is not speech: styling such as <i>, inline times such as <00:01.5>, and position codes such as {\an8}.
_MARKUP = re.compile(r"</?(?:[bciuv]|font|lang|rt|ruby)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_Seconds = Annotated[float, Field(lt=10**9, ge=0, allow_inf_nan=False)]


class Cue(NamedTuple):
    """A few words that one speaker said, and when."""

    speaker: str | None
    start_ms: int
    end_ms: int
    text: str


class Transcript:
    """Cues joined into one `text`, which has a line for each turn. A line starts with its speaker's name.

    A cue that names no speaker continues with the previous one. Offsets into the text count code points.
    """

    def __init__(self, cues: Iterable[Cue]) -> None:
        self.cues: list[Cue] = []
        self._cue_starts: list[int] = []
        pieces = []
        length = 0
        speaker = None
        for cue in cues:
            speaker = _clean(cue.speaker or "") or speaker
            words = _clean(cue.text)
            if not words:
                continue
            separator = self._separator_before(speaker)
            self.cues.append(cue._replace(speaker=speaker, text=words))
            self._cue_starts.append(length + len(separator))
            pieces += [separator, words]
            length += len(separator) + len(words)
        self.text = "".join(pieces)

    def _separator_before(self, speaker: str | None) -> str:
        """Return what goes before the next cue: a space within a turn, or else a new line and the speaker's name."""
        label = f"{speaker}: " if speaker else ""
        if not self.cues:
            return label
        if self.cues[-1].speaker == speaker:
            return " "
        return "\n" + label

    @cached_property
    def speakers(self) -> list[str]:
        """The speakers' names, in the order in which they first speak."""
        return list(dict.fromkeys(cue.speaker for cue in self.cues if cue.speaker))

    @property
    def length_ms(self) -> int:
        return max(cue.end_ms for cue in self.cues)

    def without_speaker(self, line: str) -> str:
        """Return the line without the speaker's name that it may start with."""
        name, colon, rest = line.partition(": ")
        if colon and name in self.speakers:
            return rest
        return line

    def is_spoken(self, offset: int) -> bool:
        """Return whether this offset is inside a cue, and not in a speaker's name or between two cues."""
        index = bisect_right(self._cue_starts, offset) - 1
        return index >= 0 and offset < self._cue_starts[index] + len(self.cues[index].text)

    def cues_between(self, start: int, end: int) -> list[Cue]:
        """Return the cues that overlap this range of the text. If it lies between two cues, return the next one."""
        first = bisect_right(self._cue_starts, start)
        if self.is_spoken(start):
            first -= 1
        after_last = bisect_right(self._cue_starts, end - 1)
        return self.cues[first : max(after_last, first + 1)]


class _JsonSegment(BaseModel):
    speaker: str | None = None
    start: _Seconds = Field(alias="startTime")
    end: _Seconds | None = Field(default=None, alias="endTime")
    body: str


class _JsonTranscript(BaseModel):
    """A transcript in the JSON format of Podcasting 2.0."""

    segments: list[_JsonSegment]


def read_transcript(path: Path) -> Transcript:
    """Read a transcript in any of the three formats. Raise `InvalidFileError` unless all of it can be read."""
    text = read_text(path).strip()
    is_json = text.startswith(("{", "["))
    try:
        cues = _cues_from_json(parse_json(text, path)) if is_json else _cues_from_captions(text)
        transcript = Transcript(cues)
    except ValidationError as error:
        problems = validation_problems(error)[:5]
        raise InvalidFileError(f"{path} is not a Podcasting 2.0 transcript", *problems) from None
    except (MalformedCaptionError, MalformedFileError) as error:
        raise InvalidFileError(f"{path} is not SRT, WebVTT or Podcasting 2.0 JSON ({error})") from None
    except ValueError:
        raise InvalidFileError(f"{path} has a number that is too long") from None
    if not transcript.cues:
        raise InvalidFileError(f"{path} has no timed text")
    return transcript


def _cues_from_json(document: object) -> Iterator[Cue]:
    for segment in _JsonTranscript.model_validate(document).segments:
        end = segment.end or segment.start
        yield Cue(segment.speaker, round(1000 * segment.start), round(1000 * end), segment.body)


def _cues_from_captions(raw_text: str) -> Iterator[Cue]:
    """Yield the cues of an SRT or WebVTT file. A caption with several lines or voices gives several cues."""
    lines = [" ".join(line.split()) for line in raw_text.split("\n")]
    text = "\n".join(lines)
    is_vtt = text.startswith("WEBVTT")
    captions = webvtt.from_buffer(io.StringIO(text), format="vtt" if is_vtt else "srt").captions
    # The parser silently skips a caption that it cannot read, so count the lines of times that have text below them.
    expected_captions = sum(1 for line, next_line in pairwise(lines) if "-->" in line and next_line)
    if len(captions) < expected_captions:
        raise MalformedFileError("some of its cues have times that cannot be read, or no blank line before them")

    # In a file that marks its speakers with tags, "Word: " at the start of a line is only speech.
    has_voice_tags = is_vtt and _VOICE_TAG.search(text) is not None
    for caption in captions:
        start_ms = 1000 * caption.start_time.in_seconds() + caption.start_time.milliseconds
        end_ms = 1000 * caption.end_time.in_seconds() + caption.end_time.milliseconds
        for line in caption.lines:
            for speaker, words in _split_by_speaker(line, read_labels=not has_voice_tags):
                yield Cue(speaker, start_ms, end_ms, words)


def _split_by_speaker(line: str, *, read_labels: bool) -> Iterator[tuple[str, str]]:
    """Yield each speaker in a caption's line, with their words. The speaker is "" where the line names none."""
    # Splitting gives the text before any tag, and then each tag's name followed by its text.
    pieces = _VOICE_TAG.split(line)
    voices = ["", *pieces[1::2]]
    marked_up_texts = pieces[0::2]
    for voice, marked_up in zip(voices, marked_up_texts, strict=True):
        words = html.unescape(_MARKUP.sub("", marked_up)).strip()
        label = _SPEAKER_LABEL.match(words) if read_labels else None
        if label and _looks_like_a_name(label[1]):
            yield html.unescape(label[1]), words[label.end() :]
        else:
            yield html.unescape(voice), words


def _looks_like_a_name(label: str) -> bool:
    """Return whether neither the first nor the last word is in lower case. "Here is the thing:" names no speaker."""
    words = label.split()
    return not words[0].islower() and not words[-1].islower()


def _clean(text: str) -> str:
    """Return the text with single spaces, and with the characters that Memgraph cannot store replaced."""
    return " ".join(storable(text).split())
