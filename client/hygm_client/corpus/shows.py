"""Gives each show one id. A KG file names a show after its feed, and a GI file names it after its title."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hygm_procedures.corpus.artifacts import Json, nodes_of, text_of
from hygm_procedures.corpus.episode import Episode

_UNKNOWN_SHOW = "podcast:unknown"


class _ShowIds(NamedTuple):
    """The ids that an episode's two files give to its show."""

    in_kg: str | None
    in_gi: str | None


def unify_shows(episodes: Sequence[Episode]) -> None:
    """Edit each episode's documents so that they all use the same id for its show."""
    ids_per_episode = [
        _ShowIds(_show_id(episode.document("kg")), _show_id(episode.document("gi"))) for episode in episodes
    ]
    kg_ids_by_gi_id: dict[str, set[str]] = defaultdict(set)
    for ids in ids_per_episode:
        if ids.in_kg and ids.in_gi and _UNKNOWN_SHOW not in ids:
            kg_ids_by_gi_id[ids.in_gi].add(ids.in_kg)

    for episode, ids in zip(episodes, ids_per_episode, strict=True):
        show_id = _choose_show_id(ids, kg_ids_by_gi_id)
        if show_id is None:
            continue
        old_ids = [old_id for old_id in ids if old_id is not None and old_id != show_id]
        for document in episode.documents():
            for old_id in old_ids:
                _rename_show(document, old_id, show_id)


def _choose_show_id(ids: _ShowIds, kg_ids_by_gi_id: Mapping[str, set[str]]) -> str | None:
    """Return the KG file's id. An episode without one takes that of the other episodes with the same GI id.

    Two feeds can have the same title. So if those other episodes disagree, the episode keeps its GI id.
    """
    if ids.in_kg and ids.in_kg != _UNKNOWN_SHOW:
        return ids.in_kg
    if not ids.in_gi:
        return None
    kg_ids = kg_ids_by_gi_id.get(ids.in_gi, set())
    if len(kg_ids) == 1:
        return next(iter(kg_ids))
    return ids.in_gi


def _show_id(document: Json | None) -> str | None:
    """Return the `podcast_id` of a document's Episode node, or else the id of its Podcast node."""
    for episode_node in nodes_of(document, "Episode"):
        if podcast_id := text_of(episode_node, "podcast_id"):
            return podcast_id
    podcasts = nodes_of(document, "Podcast")
    return podcasts[0]["id"] if podcasts else None


def _rename_show(document: Json, old_id: str, new_id: str) -> None:
    for podcast in nodes_of(document, "Podcast"):
        if podcast["id"] == old_id:
            podcast["id"] = new_id
    for episode_node in nodes_of(document, "Episode"):
        if episode_node["properties"].get("podcast_id") == old_id:
            episode_node["properties"]["podcast_id"] = new_id
    for edge in document.get("edges", ()):
        for end in ("from", "to"):
            if edge.get(end) == old_id:
                edge[end] = new_id
