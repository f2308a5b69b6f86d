"""Cuts a turn into the windows that the LLM reads, and joins what it finds in them."""

import re
from collections.abc import Sequence

from hygm_procedures.api.blobs import blanked, find_blobs
from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_sidecar.extractors import windows

_WORD = re.compile(r"\S{1,40}")
_BYTES_PER_TOKEN = 4


def estimated_tokens(text: str) -> int:
    """Return about how many tokens a text has. The LLM's own tokenizer is not known."""
    return 1 + len(text.encode()) // _BYTES_PER_TOKEN


class CutTurn:
    """A turn cut into windows. Its blobs are blanked, so a blob is never sent and moves no offset."""

    def __init__(self, text: str) -> None:
        self._blobs = find_blobs(text)
        self._text = blanked(text, self._blobs)
        words = [windows.Word(*word.span(), estimated_tokens(word[0])) for word in _WORD.finditer(self._text)]
        self._windows = list(windows.split(words))
        self.window_texts = [self._text[window.start : window.end] for window in self._windows]

    def join(self, extractions: Sequence[Extraction]) -> Extraction:
        """Join the windows' extractions into the turn's. Unlike GLiNER2's, one span may lie within another."""
        spans: dict[tuple[int, int], Span] = {}
        links: list[tuple[tuple[int, int], str, tuple[int, int]]] = []
        for window, extraction in zip(self._windows, extractions, strict=True):
            kept = {}
            for index, span in enumerate(extraction.entities):
                start, end = window.start + span.start, window.start + span.end
                if not self._touches_a_cut(window, start, end):
                    kept[index] = start, end
                    spans.setdefault((start, end), span.replace(start=start, end=end))
            for relation in extraction.relations:
                if relation.head in kept and relation.tail in kept:
                    links.append((kept[relation.head], relation.label, kept[relation.tail]))

        indexes = {offsets: index for index, offsets in enumerate(sorted(spans))}
        relations = [
            Relation(label=label, head=indexes[head], tail=indexes[tail]) for head, label, tail in dict.fromkeys(links)
        ]
        joined = Extraction(
            entities=tuple(spans[offsets] for offsets in indexes),
            relations=tuple(relations),
            not_in_text=sum(extraction.not_in_text or 0 for extraction in extractions) or None,
        )
        return windows.end_spans_before_blobs(joined, self._blobs, self._text)

    def _touches_a_cut(self, window: windows.Window, start: int, end: int) -> bool:
        """Tell whether a cut may have shortened a span. The window on the cut's other side has read it whole."""
        starts_at_a_cut = start == window.start and window != self._windows[0]
        ends_at_a_cut = end == window.end and window != self._windows[-1]
        return starts_at_a_cut or ends_at_a_cut
