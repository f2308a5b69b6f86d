"""All that is stored about one episode. The corpus's graph is a function of these."""

import json
from collections.abc import Iterator
from typing import Self

from pydantic import BaseModel

from hygm_procedures.api.episodes import LAYERS, Layer, Segment
from hygm_procedures.core.text import Text
from hygm_procedures.corpus.artifacts import Json
from hygm_procedures.corpus.ids import digest


class Episode(BaseModel, frozen=True):
    """`files` are as loaded, in today's shape. `enriched` has those of them that `enrich` has changed."""

    episode_id: str
    files: dict[Layer, Json] = {}
    enriched: dict[Layer, Json] = {}
    transcript: Text | None = None
    segments: list[Segment] | None = None

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls.model_validate(json.loads(text))

    def as_text(self) -> str:
        """ASCII, so that a NUL or half a surrogate pair in a file comes back in its export."""
        return json.dumps(self.model_dump(exclude_defaults=True))

    def fingerprint(self) -> str:
        return digest(self.as_text())

    def replace(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    def document(self, layer: Layer) -> Json | None:
        return self.enriched.get(layer) or self.files.get(layer)

    def documents(self) -> Iterator[Json]:
        """Where two disagree, the earlier counts."""
        return filter(None, map(self.document, LAYERS))

    def loading(self, layer: Layer, document: Json) -> Self:
        """What was enriched came from the files as they were, so it goes when one of them changes."""
        if self.files.get(layer) == document:
            return self
        files = dict(sorted((self.files | {layer: document}).items()))
        return self.replace(files=files, enriched=self.enriched if layer == "bridge" else {})
