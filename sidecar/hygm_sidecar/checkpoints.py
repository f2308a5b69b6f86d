"""From the `HYGM_MODEL` setting to a folder of weights."""

from pathlib import Path
from typing import NamedTuple

from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_sidecar.stand_in import cache


class Checkpoint(NamedTuple):
    """`name` is stored on every turn that the model reads."""

    name: str
    folder: Path


def stand_in_folder(settings: Settings) -> Path:
    return cache.folder(settings.cache_dir.expanduser())


def locate(settings: Settings) -> Checkpoint:
    """Downloads the model if it is on the hub. Nothing ever falls back to the stand-in."""
    if settings.model == STAND_IN:
        if not stand_in_folder(settings).is_dir():
            raise ModelUnavailableError("the stand-in has not been trained; run `hygm stand-in`")
        return Checkpoint(STAND_IN, stand_in_folder(settings))
    folder = Path(settings.model).expanduser()
    if folder.is_dir():
        return Checkpoint(folder.resolve().name, folder)
    return Checkpoint(settings.model, _download(settings))


def _download(settings: Settings) -> Path:
    from huggingface_hub import snapshot_download

    # GLiNER2's own loader applies the revision to config.json alone, and takes the rest from main.
    try:
        return Path(snapshot_download(settings.model, revision=settings.model_revision))
    except (OSError, ValueError) as error:
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        raise ModelUnavailableError(
            f"{settings.model} is no folder, and the hub did not give it ({cause}); set HYGM_MODEL to a "
            f"folder of weights, or to `{STAND_IN}` to try hygm without the real model"
        ) from None
