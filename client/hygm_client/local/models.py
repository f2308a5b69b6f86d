"""Getting a model to run the demo or a preview with."""

from pathlib import Path

from hygm_client.terminal.printing import note, progress
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import DEFAULT_MODEL, STAND_IN, Settings
from hygm_sidecar.checkpoints import locate, stand_in_folder


def ensure_stand_in(settings: Settings) -> Path:
    folder = stand_in_folder(settings)
    if not folder.is_dir():
        from hygm_sidecar.stand_in.training import train

        with progress() as bar:
            task = bar.add_task("Training the stand-in, once", total=None)
            try:
                train(folder, lambda done, total: bar.update(task, completed=done, total=total))
            except OSError as error:
                raise ModelUnavailableError(
                    f"the stand-in could not be made ({error}); it needs the hub once, and HYGM_CACHE_DIR writable"
                ) from None
    return folder


def with_a_model(settings: Settings) -> Settings:
    """The settings' model, or the stand-in where the default one cannot be had. It says which."""
    if settings.model == DEFAULT_MODEL:
        try:
            locate(settings)
        except ModelUnavailableError:
            note(f"The weights of {DEFAULT_MODEL} cannot be had here.")
            settings = settings.model_copy(update={"model": STAND_IN})
    if settings.model == STAND_IN:
        ensure_stand_in(settings)
        note("Model: the stand-in, a small one trained here. It shows the plumbing, not the product's accuracy.")
    else:
        note(f"Model: {settings.model}")
    return settings
