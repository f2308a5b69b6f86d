"""Finds or starts the sidecar for a preview."""

from collections.abc import Iterator
from contextlib import contextmanager

from hygm_client.local import temp_servers
from hygm_client.terminal.printing import note
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import SidecarUnavailableError
from hygm_procedures.core.settings import STAND_IN, Settings


@contextmanager
def running_or_temporary_sidecar(settings: Settings) -> Iterator[Sidecar]:
    """Yield the sidecar that is already running, or else start one for the `with` block. Print its model's name."""
    model = _model_of_running_sidecar(settings)
    if model is None:
        # This import needs the `sidecar` extra, which a preview with a running sidecar does not.
        from hygm_client.local.models import with_a_model

        with temp_servers.sidecar(with_a_model(settings).model) as url:
            yield Sidecar(Settings.from_env(sidecar_url=url))
        return
    if model == STAND_IN:
        note(f"Model: {model}, which does not show how accurate hygm is")
    else:
        note(f"Model: {model}")
    yield Sidecar(settings)


def _model_of_running_sidecar(settings: Settings) -> str | None:
    """Return the sidecar's model, or None if there is no sidecar. If its address was set, it must be there."""
    try:
        return Sidecar(settings).info().model
    except SidecarUnavailableError:
        if "sidecar_url" in settings.model_fields_set:
            raise
        return None
