"""The Python signatures of `corpus.*`, written once for both clients."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from hygm_client import lookups, results
from hygm_client.call import Call, all_rows, one_row
from hygm_procedures.api.episodes import Layer
from hygm_procedures.api.procedures.corpus import (
    ACROSS_SHOWS,
    ENRICH_EPISODE,
    EPISODES,
    EXPORT,
    LOAD,
    POSITIONS,
    READ_EPISODE,
    REMOVE,
    REPORT,
    EnrichedEpisode,
    LoadOptions,
    ReportOptions,
)
from hygm_procedures.corpus.artifacts import artifact_text
from hygm_procedures.corpus.episode import Episode

T = TypeVar("T")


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
    options = LoadOptions(strict=strict, transcript=transcript, segments=segments)
    return _on_a_corpus(one_row(LOAD, corpus, artifact=text, options=options))


def corpus_export(corpus: str, episode_id: str, layer: Layer) -> Call[results.Exported]:
    """Return an episode's file, as JSON text."""
    return _on_a_corpus(one_row(EXPORT, corpus, episode_id=episode_id, layer=layer))


def corpus_episodes(corpus: str) -> Call[list[results.ListedEpisode]]:
    """Return the episodes, and which of their files have been loaded."""
    return _on_a_corpus(all_rows(EPISODES, corpus))


def corpus_remove(corpus: str, episode_id: str) -> Call[results.Removed]:
    """Take out an episode's files, and all that no other episode gives."""
    return _on_a_corpus(one_row(REMOVE, corpus, episode_id=episode_id))


def corpus_report(corpus: str, *, limit: int | None = None) -> Call[results.CorpusReport]:
    """Report the corpus's size, how much of it is grounded, and what is wrong with it."""
    return _on_a_corpus(one_row(REPORT, corpus, options=ReportOptions(limit=limit)))


def corpus_positions(corpus: str, person: str, topic: str) -> Call[list[results.Statement]]:
    """Return what a person said on a topic, oldest first."""
    return _on_a_corpus(all_rows(POSITIONS, corpus, person=person, topic=topic))


def corpus_across_shows(corpus: str, topic: str) -> Call[list[results.Statement]]:
    """Return the grounded insights on a topic's concept, by show and then by time."""
    return _on_a_corpus(all_rows(ACROSS_SHOWS, corpus, topic=topic))


def read_episode(corpus: str, episode_id: str) -> Call[Episode]:
    """Return all that is stored about an episode."""
    call = one_row(READ_EPISODE, corpus, episode_id=episode_id)
    return _on_a_corpus(call.then(lambda stored: Episode.from_text(stored.episode)))


def enrich_episode(corpus: str, before: Episode, after: Episode) -> Call[EnrichedEpisode]:
    """Store the enriched files of `after`, unless the stored episode is no longer `before`."""
    enriched = json.dumps(list(after.enriched.values()))
    return _on_a_corpus(
        one_row(
            ENRICH_EPISODE, corpus, episode_id=before.episode_id, fingerprint=before.fingerprint(), enriched=enriched
        )
    )


def _on_a_corpus(call: Call[T]) -> Call[T]:
    """Return the call with its first argument looked up as a corpus, and not as a user."""
    return dataclasses.replace(call, find_owner=lookups.of_a_corpus)
