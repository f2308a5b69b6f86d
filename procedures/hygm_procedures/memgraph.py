"""The border between a query module and the rest: values in, records and coded errors out."""

import sys
from collections.abc import Callable
from typing import Any

import _mgp
import mgp

from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.calls import Context, Row
from hygm_procedures.core.errors import HygmError, LimitExceededError, UnexpectedError, WriteConflictError
from hygm_procedures.core.settings import Settings
from hygm_procedures.store.graph.memgraph_host import MgpElement, MgpGraph, MgpNode
from hygm_procedures.store.graph.search_terms import FoundByQuery

_KEPT = {*sys.stdlib_module_names, "typing_extensions", "typing_inspection"}
vars(sys)["hygm_kept_modules"] = {
    name: each for name, each in sys.modules.copy().items() if name.split(".")[0] in _KEPT
}


class CallFailedError(Exception):
    """Memgraph sends the client a traceback. This puts `[code] ...` alone on its last line."""

    def __init__(self, error: HygmError) -> None:
        super().__init__(f"\n{error}")


def run(ctx: mgp.ProcCtx, procedure: Callable[..., list[Row]], *arguments: Any) -> list[mgp.Record]:
    graph = MgpGraph(ctx)
    try:
        settings = Settings.from_env()
        context = Context(graph, settings, Sidecar(settings, graph.check_abort))
        rows = context.run(procedure, *map(_incoming, arguments))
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
    return [mgp.Record(**{name: _outgoing(value) for name, value in row.items()}) for row in rows]


def _incoming(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_incoming, value))
    if isinstance(value, dict) and isinstance(value.get("hygm_found"), tuple):
        nodes = (node for node in value["hygm_found"] if isinstance(node, mgp.Vertex))
        return FoundByQuery(value.get("id"), tuple(map(MgpNode, nodes)))
    if isinstance(value, dict):
        return {key: MgpNode(item) if isinstance(item, mgp.Vertex) else item for key, item in value.items()}
    return MgpNode(value) if isinstance(value, mgp.Vertex) else value


def _outgoing(value: Any) -> Any:
    if isinstance(value, list):
        return [_outgoing(each) for each in value]
    return value.raw if isinstance(value, MgpElement) else value
