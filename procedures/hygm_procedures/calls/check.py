"""One user's check and repair inside Memgraph. `hygm check` itself checks a copy, and calls only `repair`."""

from collections.abc import Iterable
from contextlib import closing

from hygm_procedures.api.procedures.check import Checked, ProblemCount
from hygm_procedures.calls.context import Context
from hygm_procedures.store.check.inspection import Inspection
from hygm_procedures.store.check.workspace import IN_MEMORY, Workspace
from hygm_procedures.store.graph.protocol import Node


def check(context: Context, user: object, nodes: Iterable[Node]) -> Checked:
    return _inspect(context, user, nodes, mend=False)


def repair(context: Context, user: object, nodes: Iterable[Node]) -> Checked:
    return _inspect(context, user, nodes, mend=True)


def _inspect(context: Context, user: object, nodes: Iterable[Node], *, mend: bool) -> Checked:
    # A procedure writes no file on the database's machine, so its workspace is in memory.
    with closing(Workspace(IN_MEMORY)) as workspace:
        counts = Inspection(context.graph, context.settings, user, nodes, workspace).run(context.trash, mend=mend)
    return Checked(problems=[ProblemCount(problem=problem, count=count) for problem, count in sorted(counts.items())])
