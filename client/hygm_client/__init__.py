"""The Python client, and the `hygm` command.

from hygm_client import Client

with Client.connect("bolt://127.0.0.1:7687") as hygm:
    hygm.ingest("ada", "monday", [{"role": "user", "text": "I moved to Graz."}])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hygm_client.async_client import AsyncClient
    from hygm_client.client import Client
    from hygm_procedures.core import errors
    from hygm_procedures.core.errors import HygmError

__all__ = ["AsyncClient", "Client", "HygmError", "errors"]

_HOMES = {"AsyncClient": "hygm_client.async_client", "Client": "hygm_client.client"}


def __getattr__(name: str) -> Any:
    """Imports on first use, because the driver alone would make `hygm --help` slow."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_HOMES.get(name, "hygm_procedures.core.errors"))
    return module if name == "errors" else getattr(module, name)
