"""Finds or starts the sidecar for a preview."""

from collections.abc import Iterator
from contextlib import contextmanager

from hygm_client.local.verifier_notice import announce_verifier
from hygm_client.terminal.printing import note
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.sidecar_messages import ModelInfo
from hygm_procedures.core.errors import SidecarUnavailableError
from hygm_procedures.core.settings import STAND_IN, Settings


@contextmanager
def running_or_temporary_sidecar(settings: Settings) -> Iterator[Sidecar]:
    """Yield the sidecar that is already running, or else start one for the `with` block. Print its models' names."""
    info = _info_of_running_sidecar(settings)
    if info is None:
        # This import needs the `sidecar` extra, which a preview with a running sidecar does not.
        from hygm_client.local.models import temporary_sidecar

        with temporary_sidecar(settings) as url:
            yield Sidecar(Settings.from_env(sidecar_url=url))
        return
    if info.model == STAND_IN:
        note(f"Model: {info.model}, which does not show how accurate hygm is")
    else:
        note(f"Model: {info.model}")
    announce_verifier(info, settings)
    yield Sidecar(settings)


def _info_of_running_sidecar(settings: Settings) -> ModelInfo | None:
    """Return what the sidecar runs, or None if there is no sidecar. If its address was set, it must be there."""
    try:
        return Sidecar(settings).info()
    except SidecarUnavailableError:
        if "sidecar_url" in settings.model_fields_set:
            raise
        return None
