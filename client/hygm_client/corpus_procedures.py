"""The signatures of `corpus.*`, written once for both clients."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator

from hygm_client import lookups, results
from hygm_client.call import Call, many, one
from hygm_procedures.api.episodes import Layer
from hygm_procedures.corpus.artifacts import artifact_text
from hygm_procedures.corpus.episode import Episode

T = TypeVar("T")


class StoredEpisode(BaseModel):
    episode: Annotated[Episode, BeforeValidator(Episode.from_text)]


class EnrichedEpisode(BaseModel):
    episode_id: str


def corpus_load(
    corpus: str,
    artifact: str | Mapping[str, Any],
    *,
    strict: bool = False,
    transcript: str | None = None,
    segments: Sequence[Mapping[str, Any]] | None = None,
) -> Call[results.LoadedArtifact]:
    """Store a KG, GI or bridge document in place of the episode's last."""
    text = artifact_text(artifact)
    options = {"strict": strict, "transcript": transcript, "segments": segments}
    return _owned(one(results.LoadedArtifact, "corpus.load", "write", corpus, artifact=text, options=options))


def corpus_export(corpus: str, episode_id: str, layer: Layer) -> Call[results.Exported]:
    """An episode's file, as JSON text."""
    return _owned(one(results.Exported, "corpus.export", "read", corpus, episode_id=episode_id, layer=layer))


def corpus_episodes(corpus: str) -> Call[list[results.ListedEpisode]]:
    """The episodes, and which of their files have been loaded."""
    return _owned(many(results.ListedEpisode, "corpus.episodes", corpus))


def corpus_remove(corpus: str, episode_id: str) -> Call[results.Removed]:
    """Take out an episode's files, and all that no other episode gives."""
    return _owned(one(results.Removed, "corpus.remove", "write", corpus, episode_id=episode_id))


def corpus_report(corpus: str, *, limit: int | None = None) -> Call[results.CorpusReport]:
    """The corpus's size, how much of it is grounded, and what is wrong with it."""
    return _owned(one(results.CorpusReport, "corpus.report", "read", corpus, options={"limit": limit}))


def corpus_positions(corpus: str, person: str, topic: str) -> Call[list[results.Statement]]:
    """What a person said on a topic, oldest first."""
    return _owned(many(results.Statement, "corpus.positions", corpus, person=person, topic=topic))


def corpus_across_shows(corpus: str, topic: str) -> Call[list[results.Statement]]:
    """The grounded insights on a topic's concept, by show and then by time."""
    return _owned(many(results.Statement, "corpus.across_shows", corpus, topic=topic))


def read_episode(corpus: str, episode_id: str) -> Call[StoredEpisode]:
    return _owned(one(StoredEpisode, "hygm_worker.read_episode", "read", corpus, episode_id=episode_id))


def enrich_episode(corpus: str, before: Episode, after: Episode) -> Call[EnrichedEpisode]:
    enriched = json.dumps(list(after.enriched.values()))
    arguments = {"episode_id": before.episode_id, "fingerprint": before.fingerprint(), "enriched": enriched}
    return _owned(one(EnrichedEpisode, "hygm_worker.enrich_episode", "write", corpus, **arguments))


def _owned(call: Call[T]) -> Call[T]:
    return dataclasses.replace(call, owner=lookups.of_a_corpus)
