"""`status` and `settings`: what these modules are, and whether they can work."""

import platform
from collections.abc import Callable

from pydantic import SecretStr

from hygm_procedures import __version__
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.calls.context import Context, Row
from hygm_procedures.core.errors import HygmError
from hygm_procedures.core.schema import FORMAT
from hygm_procedures.core.settings import STAND_IN, Bounds, environment_variable
from hygm_procedures.ontology.sources import starting_catalog

_READ_HERE = (
    "sidecar_url",
    "sidecar_token",
    "sidecar_timeout",
    "sidecar_waiters",
    "label_prefix",
    "default_ontology",
    "relabel_batch",
    "skip_assistant",
    "recall_index",
    "recall_cache_mb",
    "recall_timeout",
    *Bounds.model_fields,
)


def settings(context: Context) -> list[Row]:
    """A secret shows only whether it is set."""
    values = {name: getattr(context.settings, name) for name in _READ_HERE}
    return [{"name": environment_variable(name), "value": _shown(value)} for name, value in values.items()]


def status(context: Context) -> list[Row]:
    def ontology() -> str:
        model = starting_catalog(context.settings.default_ontology).active
        sizes = f"{len(model.entity_types)} node and {len(model.relation_types)} relation types"
        return f"{model.name or 'unnamed'}: {sizes}"

    rows = [
        _check("version", lambda: f"{__version__} on Python {platform.python_version()}"),
        _check("format", lambda: str(FORMAT)),
        _check("settings", lambda: " ".join(f"{row['name']}={row['value']}" for row in settings(context))),
        _check("default_ontology", ontology),
    ]
    try:
        info = Sidecar(context.settings, context.graph.check_abort).info()
    except HygmError as error:
        return [*rows, {"check": "sidecar", "ok": False, "detail": str(error)}]
    caveat = ", which is for tests and demos only" if info.model == STAND_IN else ""
    return [
        *rows,
        _check("sidecar", lambda: f"{info.version} on {info.device}"),
        _check("model", lambda: info.model + caveat),
    ]


def _shown(value: object) -> str:
    return "(set)" if isinstance(value, SecretStr) else "" if value is None else str(value)


def _check(name: str, detail: Callable[[], str]) -> Row:
    try:
        return {"check": name, "ok": True, "detail": detail()}
    except HygmError as error:
        return {"check": name, "ok": False, "detail": str(error)}
