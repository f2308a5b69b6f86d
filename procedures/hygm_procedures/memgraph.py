"""The border between a query module and the rest: Memgraph's values go in, and records and coded errors come out."""

import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import _mgp
import mgp
from pydantic import BaseModel

from hygm_procedures.api.procedures.declaration import OBSOLETE
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.calls import Context, LeavingDeletions
from hygm_procedures.core.errors import HygmError, LimitExceededError, UnexpectedError, WriteConflictError
from hygm_procedures.core.settings import Settings
from hygm_procedures.store.graph.memgraph_host import MgpElement, MgpGraph, MgpNode
from hygm_procedures.store.graph.search_terms import FoundByQuery

# `hygm_procedures/__init__.py` puts these modules back after a reload, and says why.
_KEPT_PACKAGES = {*sys.stdlib_module_names, "typing_extensions", "typing_inspection"}
vars(sys)["hygm_kept_modules"] = {
    name: module for name, module in sys.modules.copy().items() if name.split(".")[0] in _KEPT_PACKAGES
}


class CallFailedError(Exception):
    """Memgraph sends the client a traceback. This puts `[code] ...` alone on its last line."""

    def __init__(self, error: HygmError) -> None:
        super().__init__(f"\n{error}")


def run(ctx: mgp.ProcCtx, procedure: Callable[..., Any] | LeavingDeletions, *arguments: Any) -> list[mgp.Record]:
    """Run a function of `calls` for a query module, and return its rows as records.

    The module may have been installed by an earlier release, whose procedure has fewer fields. Memgraph refuses a
    record with any field too many, so the fields are read from the return annotation of the function that calls this.
    """
    caller = sys._getframe(1)
    declared_record = caller.f_globals[caller.f_code.co_name].__annotations__["return"]
    return run_for_fields(ctx, procedure, arguments, declared_record.fields)


def run_for_fields(
    ctx: mgp.ProcCtx, procedure: Callable[..., Any] | LeavingDeletions, arguments: Iterable[Any], fields: Iterable[str]
) -> list[mgp.Record]:
    """Run a function of `calls`, and return these fields of its rows as records."""
    wanted_fields = set(fields)
    graph = MgpGraph(ctx)
    try:
        settings = Settings.from_env()
        context = Context(graph, settings, Sidecar(settings, graph.check_abort))
        values = [_from_memgraph(argument) for argument in arguments]
        if isinstance(procedure, LeavingDeletions):
            row = _function(procedure.procedure)(context, *values)
            obsolete = [*context.trash.edges.values(), *context.trash.nodes.values()]
            elements = [element.raw for element in obsolete if isinstance(element, MgpElement)]
            return [_record(row, wanted_fields, **{OBSOLETE: elements})]
        result = context.run(_function(procedure), *values)
    except HygmError as error:
        raise CallFailedError(error) from None
    except _mgp.SerializationError:
        # This must always raise: Memgraph 3.6 dies if a procedure carries on after a conflict.
        conflict = WriteConflictError("another transaction wrote for this user first; run this one again")
        raise CallFailedError(conflict) from None
    except RecursionError:
        raise CallFailedError(LimitExceededError("an argument is nested too deeply; flatten it")) from None
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        advice = "if hygm's nodes were changed by hand, run `hygm check --repair`, and otherwise report it"
        raise CallFailedError(UnexpectedError(f"{type(error).__name__}; {advice}")) from error
    if not isinstance(result, list):
        return [_record(result, wanted_fields)]
    # Each row is replaced by its record, so that a long result is never held twice.
    for index, row in enumerate(result):
        result[index] = _record(row, wanted_fields)
    return result


def _function(procedure: Callable[..., Any] | ModuleType) -> Callable[..., Any]:
    """Return the function to run. The first release's query modules say `calls.ingest` for `calls.ingest.ingest`."""
    if isinstance(procedure, ModuleType):
        function: Callable[..., Any] = getattr(procedure, procedure.__name__.rpartition(".")[2])
        return function
    return procedure


def _from_memgraph(value: Any) -> Any:
    """Return an argument with its vertices as our nodes. The client's `{id, hygm_found}` becomes a `FoundByQuery`."""
    if isinstance(value, tuple):
        return tuple(_from_memgraph(item) for item in value)
    if isinstance(value, dict) and isinstance(value.get("hygm_found"), tuple):
        nodes = tuple(MgpNode(item) for item in value["hygm_found"] if isinstance(item, mgp.Vertex))
        return FoundByQuery(value.get("id"), nodes)
    if isinstance(value, dict):
        return {key: MgpNode(item) if isinstance(item, mgp.Vertex) else item for key, item in value.items()}
    return MgpNode(value) if isinstance(value, mgp.Vertex) else value


def _record(row: BaseModel, wanted_fields: set[str], **extra_fields: object) -> mgp.Record:
    values = row.model_dump(include=wanted_fields)
    fields = {name: value.raw if isinstance(value, MgpElement) else value for name, value in values.items()}
    return mgp.Record(**fields, **extra_fields)
