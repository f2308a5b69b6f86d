"""A corpus to and from a folder of podcast_scraper's files."""

import json
import re
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hygm_client.client import Client
from hygm_client.corpus_procedures import read_episode
from hygm_client.results import LoadedArtifact
from hygm_procedures.api.episodes import LAYERS, Segment
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.files import read_text, write_text
from hygm_procedures.corpus.artifacts import Json, nodes_of, read_artifact
from hygm_procedures.corpus.ids import bare, digest, slug

_COMPANIONS = (".metadata.json", ".segments.json", ".schema.json")
_SEGMENTS = TypeAdapter(list[Segment])


def artifact_files(folder: Path) -> list[Path]:
    """Every JSON file under it, but for hidden ones and those that podcast_scraper keeps beside its artifacts."""
    if folder.is_file():
        return [folder]
    found = sorted(
        path
        for path in folder.rglob("*.[jJ][sS][oO][nN]")
        if not path.name.lower().endswith(_COMPANIONS)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    if not found:
        raise InvalidFileError(f"there is no KG, GI or bridge file in {folder}; check the path")
    return found


def import_file(client: Client, corpus: str, path: Path, within: Path, *, strict: bool = False) -> LoadedArtifact:
    """Its transcript comes too, if that is `within` the folder. A file cannot name one outside it."""
    text = read_text(path)
    transcript = _transcript_of(read_artifact(text).document, path, within.resolve())
    if transcript is None:
        return client.corpus_load(corpus, text, strict=strict)
    return client.corpus_load(
        corpus, text, strict=strict, transcript=read_text(transcript), segments=_segments_of(transcript)
    )


def export_episode(client: Client, corpus: str, episode_id: str, folder: Path) -> None:
    episode = client.run(read_episode(corpus, episode_id))
    name = bare(episode_id)
    stem = name if re.fullmatch("[a-z0-9_-]{1,80}", name) else f"{slug(name)}-{digest(name)[:8]}"
    for layer in LAYERS:
        if layer == "bridge" or layer in episode.files:
            write_text(folder / f"{stem}.{layer}.json", client.corpus_export(corpus, episode_id, layer).artifact + "\n")
    if episode.transcript is not None:
        write_text(folder / f"{stem}.txt", episode.transcript)
    if episode.segments is not None:
        write_text(folder / f"{stem}.segments.json", json.dumps(_SEGMENTS.dump_python(episode.segments), indent=2))


def _transcript_of(document: Json, path: Path, within: Path) -> Path | None:
    holders = [document.get("extraction"), *(quote.get("properties") for quote in nodes_of(document, "Quote"))]
    refs = (each.get("transcript_ref") for each in holders if isinstance(each, dict))
    ref = next((each.replace("\\", "/") for each in refs if isinstance(each, str) and each.endswith(".txt")), "")
    run = path.resolve().parent.parent
    candidates = [path.with_suffix("").with_suffix(".txt"), path.parent / ref, run / ref, run / "transcripts" / ref]
    return next((each for each in candidates if _is_file(each) and each.resolve().is_relative_to(within)), None)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # The name comes from a file, and can be too long.
        return False


def _segments_of(transcript: Path) -> list[Json] | None:
    if not (path := transcript.with_suffix(".segments.json")).is_file():
        return None
    try:
        return [each.model_dump() for each in _SEGMENTS.validate_json(read_text(path))]
    except ValidationError:
        raise InvalidFileError(f"{path} must be a JSON list of segments, each with its end in seconds") from None
