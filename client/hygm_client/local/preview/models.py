"""A sidecar for a preview."""

from collections.abc import Iterator
from contextlib import contextmanager

from hygm_client.local import temp_servers
from hygm_client.terminal.printing import note
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import SidecarUnavailableError
from hygm_procedures.core.settings import STAND_IN, Settings


@contextmanager
def sidecar_for(settings: Settings) -> Iterator[Sidecar]:
    """The one that is running, or else one of its own. It says which model reads."""
    try:
        model = Sidecar(settings).info().model
    except SidecarUnavailableError:
        if "sidecar_url" in settings.model_fields_set:
            raise
    else:
        note(f"Model: {model}" + ", which does not show the product's accuracy" * (model == STAND_IN))
        yield Sidecar(settings)
        return
    from hygm_client.local.models import with_a_model

    with temp_servers.sidecar(with_a_model(settings).model) as url:
        yield Sidecar(Settings.from_env(sidecar_url=url))
