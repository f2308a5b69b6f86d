"""Everything that is stored about one episode. A corpus's whole graph is built from its episodes."""

import json
from collections.abc import Iterator
from typing import Self

from pydantic import BaseModel

from hygm_procedures.api.episodes import LAYERS, Layer, Segment
from hygm_procedures.core.text import Text
from hygm_procedures.corpus.artifacts import Json
from hygm_procedures.corpus.ids import digest


class Episode(BaseModel, frozen=True):
    """One episode's files, with its transcript and its timed segments if it has them."""

    episode_id: str
    files: dict[Layer, Json] = {}
    """The files as they were loaded, after migration to the current schema."""
    enriched: dict[Layer, Json] = {}
    """The enriched version of each file that `enrich` has changed."""
    transcript: Text | None = None
    segments: list[Segment] | None = None

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Parse the text that `as_text` returns."""
        return cls.model_validate(json.loads(text))

    def as_text(self) -> str:
        """Return the episode as JSON. It is ASCII, so that a NUL or half a surrogate pair survives being stored."""
        return json.dumps(self.model_dump(exclude_defaults=True))

    def fingerprint(self) -> str:
        """Return a hash that changes whenever the episode does."""
        return digest(self.as_text())

    def replace(self, **fields: object) -> Self:
        """Return a copy with these fields changed."""
        return self.model_copy(update=fields)

    def document(self, layer: Layer) -> Json | None:
        """Return the layer's enriched file if there is one, or else its loaded file, or else None."""
        return self.enriched.get(layer) or self.files.get(layer)

    def documents(self) -> Iterator[Json]:
        """Yield the current document of each layer, in order of priority: where two disagree, the earlier wins."""
        for layer in LAYERS:
            if document := self.document(layer):
                yield document

    def loading(self, layer: Layer, document: Json) -> Self:
        """Return the episode with this file loaded.

        A changed KG or GI file discards the enriched files, because they were made from the old one.
        """
        if self.files.get(layer) == document:
            return self
        files = self.files | {layer: document}
        enriched = self.enriched if layer == "bridge" else {}
        return self.replace(files=dict(sorted(files.items())), enriched=enriched)
