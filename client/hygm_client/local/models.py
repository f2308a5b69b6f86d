"""Finds or trains a model to run the demo or a preview with."""

from pathlib import Path

from hygm_client.terminal.printing import note
from hygm_client.terminal.progress import progress_bar
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import DEFAULT_MODEL, STAND_IN, Settings
from hygm_sidecar.checkpoints import locate, stand_in_folder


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
            settings = settings.model_copy(update={"model": STAND_IN})
    if settings.model == STAND_IN:
        ensure_stand_in(settings)
        note("Model: the stand-in, a small one trained here. It shows how hygm works, but not how accurate it is.")
    else:
        note(f"Model: {settings.model}")
    return settings
