"""Finds or trains the models for the demo or a preview, and runs a sidecar with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hygm_client.local import temp_servers
from hygm_client.local.verifier_notice import announce_verifier
from hygm_client.terminal.printing import note
from hygm_client.terminal.progress import progress_bar
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import DEFAULT_MODEL, LLM, OFF, STAND_IN, Settings
from hygm_sidecar.checkpoints import locate, locate_verifier, stand_in_folder
from hygm_sidecar.extractors.llm.engine import LlmEngine


def ensure_stand_in(settings: Settings) -> Path:
    """Return the folder of the stand-in model, after training it if it is not in the cache."""
    folder = stand_in_folder(settings)
    if folder.is_dir():
        return folder
    from hygm_sidecar.stand_in.training import train

    with progress_bar() as bar:
        task = bar.add_task("Training the stand-in, once", total=None)
        try:
            train(folder, lambda done, total: bar.update(task, completed=done, total=total))
        except OSError as error:
            raise ModelUnavailableError(
                f"the stand-in could not be trained ({error}); "
                "it needs access to the Hugging Face hub once, and a writable HYGM_CACHE_DIR"
            ) from None
    return folder


def with_a_model(settings: Settings) -> Settings:
    """Return the settings, with the stand-in instead of the default model if that is unavailable. Print the choice."""
    if settings.model == DEFAULT_MODEL:
        try:
            locate(settings)
        except ModelUnavailableError:
            note(f"The weights of {DEFAULT_MODEL} are not available here.")
            note(f"To extract with an LLM instead, set HYGM_MODEL={LLM}, HYGM_LLM_URL and HYGM_LLM_MODEL.")
            settings = settings.model_copy(update={"model": STAND_IN})
    if settings.model == STAND_IN:
        ensure_stand_in(settings)
        note("Model: the stand-in, a small one trained here. It shows how hygm works, but not how accurate it is.")
    elif settings.model == LLM:
        engine = LlmEngine(settings)
        note(f"Model: {engine.name}, so the turns are sent to {engine.address}")
    else:
        note(f"Model: {settings.model}")
    return settings


def available_verifier(settings: Settings) -> str:
    """Download the settings' verifier, and return its name. Only the default gives way to `off` if that fails."""
    if settings.verifier == OFF:
        return OFF
    try:
        locate_verifier(settings)
    except ModelUnavailableError:
        if "verifier" in settings.model_fields_set:
            raise
        note(f"The weights of {settings.verifier} are not available here.")
        return OFF
    return settings.verifier


@contextmanager
def temporary_sidecar(settings: Settings) -> Iterator[str]:
    """Run a sidecar with the best models that are available, print which they are, and yield its URL."""
    verifier = available_verifier(settings)
    with temp_servers.sidecar(with_a_model(settings).model, {"HYGM_VERIFIER": verifier}) as url:
        announce_verifier(Sidecar(Settings.from_env(sidecar_url=url)).info(), settings)
        yield url
