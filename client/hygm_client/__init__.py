"""The Python client, and the `hygm` command.

from hygm_client import Client

with Client.connect("bolt://127.0.0.1:7687") as hygm:
    hygm.ingest("ada", "monday", [{"role": "user", "text": "I moved to Graz."}])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hygm_client import errors
    from hygm_client.async_client import AsyncClient
    from hygm_client.client import Client
    from hygm_client.errors import HygmError

__all__ = ["AsyncClient", "Client", "HygmError", "errors"]

_MODULE_OF = {"AsyncClient": "async_client", "Client": "client", "HygmError": "errors"}


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, because the driver alone would make `hygm --help` slow."""
    if name == "errors":
        return import_module("hygm_client.errors")
    if name in _MODULE_OF:
        return getattr(import_module(f"hygm_client.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
