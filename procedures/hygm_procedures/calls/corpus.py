"""The procedures that move a corpus's files in and out."""

import json

from hygm_procedures.api.episodes import LAYERS, Segment
from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.core.errors import InvalidArgumentError, StaleOutputError, UnknownEpisodeError
from hygm_procedures.core.schema import KeyKind
from hygm_procedures.core.text import Text
from hygm_procedures.corpus.artifacts import read_artifact
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.corpus.exporting import exported
from hygm_procedures.corpus.migration import migrate
from hygm_procedures.store.corpus.corpus import Corpus
from hygm_procedures.store.corpus.edits import as_edited
from hygm_procedures.store.corpus.writer import write_episode


class LoadOptions(Options):
    strict: bool = False
    transcript: Text | None = None
    segments: list[Segment] | None = None


def load(context: Context, corpus: object, artifact: object, options: object = None) -> list[Row]:
    chosen, read = LoadOptions.of(options), read_artifact(artifact)
    migrated = migrate(read, strict=chosen.strict)
    opened, episode_id = context.corpus(corpus), read.document["episode_id"]
    before = as_edited(opened, record) if (record := opened.record(episode_id)) else Episode(episode_id=episode_id)
    given = {name: value for name, value in chosen if name != "strict" and value is not None}
    episode = before.loading(read.layer, read.document).replace(**given)
    write_episode(opened, episode.replace(episode_id=min(each["episode_id"] for each in episode.documents())))
    return [
        {
            "episode_id": episode_id,
            "layer": read.layer,
            "nodes": len(read.document.get("nodes") or read.document.get("identities", ())),
            "edges": len(read.document.get("edges", ())),
            "migrated": migrated,
            "changed": episode != before,
        }
    ]


def export(context: Context, corpus: object, episode_id: str, layer: str) -> list[Row]:
    if layer not in LAYERS:
        raise InvalidArgumentError(f"layer must be one of {', '.join(LAYERS)}")
    if (document := exported(_episode(context.corpus(corpus), episode_id), layer)) is None:
        raise UnknownEpisodeError(f"no {layer} file has been loaded for {episode_id!r}; see corpus.episodes")
    # Only half a surrogate pair cannot be encoded, and this writes it as its JSON escape.
    return [{"artifact": json.dumps(document, ensure_ascii=False, indent=2).encode(errors="backslashreplace").decode()}]


def episodes(context: Context, corpus: object) -> list[Row]:
    records = sorted(context.corpus(corpus).walk(KeyKind.RECORD), key=lambda record: record.get("rank"))
    return [{"episode_id": record.get("episode_id"), "layers": list(record.get("layers"))} for record in records]


def remove(context: Context, corpus: object, episode_id: str) -> list[Row]:
    opened = context.corpus(corpus)
    if removed := opened.record(episode_id) is not None:
        write_episode(opened, Episode(episode_id=episode_id))
    return [{"removed": removed}]


def read_episode(context: Context, corpus: object, episode_id: str) -> list[Row]:
    return [{"episode": _episode(context.corpus(corpus), episode_id).as_text()}]


def enrich_episode(context: Context, corpus: object, episode_id: str, fingerprint: str, enriched: str) -> list[Row]:
    opened = context.corpus(corpus)
    episode = _episode(opened, episode_id)
    if episode.fingerprint() != fingerprint:
        raise StaleOutputError(f"{episode_id!r} changed while it was being enriched; enrich the corpus again")
    artifacts = [read_artifact(each) for each in json.loads(enriched)]
    write_episode(opened, episode.replace(enriched={each.layer: each.document for each in artifacts}))
    return [{"episode_id": episode_id}]


def _episode(corpus: Corpus, episode_id: str) -> Episode:
    if (record := corpus.record(episode_id)) is None:
        raise UnknownEpisodeError(f"the corpus {corpus.name!r} has no episode {episode_id!r}; see corpus.episodes")
    return as_edited(corpus, record)
