"""Finds the folders of weights that the settings `HYGM_MODEL` and `HYGM_VERIFIER` name."""

from pathlib import Path
from typing import NamedTuple

from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import LLM, STAND_IN, Settings
from hygm_sidecar.stand_in import cache

VERIFIER_ADVICE = "set HYGM_VERIFIER to an entailment model on the hub, a folder of weights, or `off`"
_CONFIG_AND_TOKENIZER_FILES = ["*.json", "*.model", "*.txt"]


class Checkpoint(NamedTuple):
    """A model's folder of weights, and the name that is stored on every turn that the model reads."""

    name: str
    folder: Path


def stand_in_folder(settings: Settings) -> Path:
    """Return the folder of the stand-in's checkpoint, whether or not it has been trained yet."""
    return cache.folder(settings.cache_dir.expanduser())


def locate(settings: Settings) -> Checkpoint:
    """Return the settings' checkpoint, downloading it if it is on the hub. It never falls back to the stand-in."""
    if settings.model == STAND_IN:
        if not stand_in_folder(settings).is_dir():
            raise ModelUnavailableError("the stand-in has not been trained; run `hygm stand-in`")
        return Checkpoint(STAND_IN, stand_in_folder(settings))
    folder = Path(settings.model).expanduser()
    if folder.is_dir():
        return Checkpoint(folder.resolve().name, folder)
    return Checkpoint(settings.model, _download(settings))


def _download(settings: Settings) -> Path:
    """Download the model from the hub, unless it is already cached, and return its folder."""
    from huggingface_hub import snapshot_download

    # GLiNER2's own loader applies the revision to config.json alone, and takes the rest from main.
    try:
        return Path(snapshot_download(settings.model, revision=settings.model_revision))
    except (OSError, ValueError) as error:
        cause = first_line(error)
        raise ModelUnavailableError(
            f"{settings.model} is not a folder, and could not be downloaded from the hub ({cause}); set HYGM_MODEL "
            f"to a folder of weights, to `{LLM}` to extract with the LLM at HYGM_LLM_URL, "
            f"or to `{STAND_IN}` to try hygm without the real model"
        ) from None


def locate_verifier(settings: Settings) -> Checkpoint:
    """Return the verifier's checkpoint, downloading it if it is on the hub."""
    folder = Path(settings.verifier).expanduser()
    if folder.is_dir():
        return Checkpoint(folder.resolve().name, folder)
    try:
        return Checkpoint(settings.verifier, _download_one_copy(settings.verifier))
    except Exception as error:  # A connection that breaks raises whatever the hub's HTTP library does.
        raise ModelUnavailableError(
            f"the verifier {settings.verifier} is not a folder, and could not be downloaded from the hub "
            f"({first_line(error)}); {VERIFIER_ADVICE}"
        ) from None


def _download_one_copy(name: str) -> Path:
    """Download a model's weights in one format, of the several that its repository may have, and return its folder."""
    from huggingface_hub import snapshot_download

    for weights in ("model*.safetensors", "pytorch_model*.bin"):
        patterns = [weights, *_CONFIG_AND_TOKENIZER_FILES]
        folder = Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*"))
        if any(folder.glob(weights)):
            return folder
    raise FileNotFoundError("no weights were found")


def first_line(error: Exception) -> str:
    """Return the first line of an error's message, or its type if it has none."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
