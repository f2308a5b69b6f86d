"""SRT, WebVTT and Podcasting 2.0 JSON as one text, in which every character has a time and a speaker."""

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

_LABEL = re.compile(r"(?:>>\s*|-\s*)?\[?((?:[^\W\d][\w.'\u2019-]*)(?: [\w.'\u2019-]+){0,3})\]?(?::\s+|:$|\uff1a)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_TAG = re.compile(r"</?(?:[bciuv]|font|lang|rt|ruby)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_Seconds = Annotated[float, Field(lt=10**9, ge=0, allow_inf_nan=False)]


class Cue(NamedTuple):
    speaker: str | None
    start_ms: int
    end_ms: int
    text: str


class Transcript:
    """`text` has a line for each turn, which starts with its speaker's name. Offsets count its code points."""

    def __init__(self, cues: Iterable[Cue]) -> None:
        self.cues: list[Cue] = []
        self.offsets: list[int] = []
        pieces, length, speaker = [], 0, None
        for cue in cues:
            named = " ".join(storable(cue.speaker or "").split()) or speaker
            if words := " ".join(storable(cue.text).split()):
                same = self.cues and self.cues[-1].speaker == named
                lead = " " if same else "\n" * bool(self.cues) + (f"{named}: " if named else "")
                self.cues.append(cue._replace(speaker=named, text=words))
                self.offsets.append(length + len(lead))
                pieces += [lead, words]
                length += len(lead) + len(words)
            speaker = named
        self.text = "".join(pieces)

    @cached_property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(cue.speaker for cue in self.cues if cue.speaker))

    @property
    def length_ms(self) -> int:
        return max(cue.end_ms for cue in self.cues)

    def without_speaker(self, line: str) -> str:
        name, colon, rest = line.partition(": ")
        return rest if colon and name in self.speakers else line

    def is_spoken(self, offset: int) -> bool:
        """The name that starts a line was not."""
        index = bisect_right(self.offsets, offset) - 1
        return index >= 0 and offset < self.offsets[index] + len(self.cues[index].text)

    def cues_between(self, start: int, end: int) -> list[Cue]:
        first = bisect_right(self.offsets, start) - self.is_spoken(start)
        return self.cues[first : max(first + 1, bisect_right(self.offsets, end - 1))]


class _Segment(BaseModel):
    speaker: str | None = None
    start: _Seconds = Field(alias="startTime")
    end: _Seconds | None = Field(default=None, alias="endTime")
    body: str


class _Podcasting(BaseModel):
    segments: list[_Segment]


def read_transcript(path: Path) -> Transcript:
    text = read_text(path).strip()
    try:
        cues = _from_json(parse_json(text, path)) if text.startswith(("{", "[")) else _from_captions(text)
        transcript = Transcript(cues)
    except ValidationError as error:
        raise InvalidFileError(f"{path} is no Podcasting 2.0 transcript", *validation_problems(error)[:5]) from None
    except (MalformedCaptionError, MalformedFileError) as error:
        raise InvalidFileError(f"{path} is not SRT, WebVTT or Podcasting 2.0 JSON ({error})") from None
    except ValueError:
        raise InvalidFileError(f"{path} has a number that is too long") from None
    if not transcript.cues:
        raise InvalidFileError(f"{path} has no timed text")
    return transcript


def _from_json(document: object) -> Iterator[Cue]:
    for each in _Podcasting.model_validate(document).segments:
        yield Cue(each.speaker, round(1000 * each.start), round(1000 * (each.end or each.start)), each.body)


def _from_captions(text: str) -> Iterator[Cue]:
    text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    is_vtt = text.startswith("WEBVTT")
    captions = webvtt.from_buffer(io.StringIO(text), format="vtt" if is_vtt else "srt").captions
    if len(captions) < sum(1 for line, following in pairwise(text.split("\n")) if "-->" in line and following):
        raise MalformedFileError("some of its cues have times that cannot be read, or no blank line before them")
    # Where voices are marked, a colon is only a colon.
    labelled = not (is_vtt and _VOICE.search(text))
    for caption in captions:
        times = [1000 * each.in_seconds() + each.milliseconds for each in (caption.start_time, caption.end_time)]
        for line in caption.lines:
            parts = ["", *_VOICE.split(line)]
            for voice, said in zip(parts[::2], parts[1::2], strict=True):
                words = html.unescape(_TAG.sub("", said)).strip()
                if labelled and (label := _LABEL.match(words)) and _is_name(label[1]):
                    voice, words = label[1], words[label.end() :]
                yield Cue(html.unescape(voice), times[0], times[1], words)


def _is_name(label: str) -> bool:
    """So that "Here is the thing:" is not taken for a speaker."""
    words = label.split()
    return not words[0].islower() and not words[-1].islower()
