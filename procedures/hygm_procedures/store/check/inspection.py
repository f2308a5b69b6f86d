"""One user's check, from their nodes to their problems."""

from collections import Counter
from collections.abc import Iterable, Iterator

from hygm_procedures.core import schema
from hygm_procedures.core.schema import KEY, ORPHAN_OF, KeyKind
from hygm_procedures.core.settings import Settings
from hygm_procedures.ontology.labels import USER
from hygm_procedures.store.check.comparison import NOUNS, Comparison
from hygm_procedures.store.check.fresh_build import FreshBuild
from hygm_procedures.store.check.indexes import Indexes
from hygm_procedures.store.check.inventory import Inventory
from hygm_procedures.store.check.ownership import labels_by_kind
from hygm_procedures.store.check.recovery import Salvage
from hygm_procedures.store.check.sqlite_graph import SqliteGraph
from hygm_procedures.store.check.workspace import Workspace
from hygm_procedures.store.graph.protocol import Graph, Node, targets
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.jobs.job_nodes import add_job
from hygm_procedures.store.memory import orphans
from hygm_procedures.store.memory.users import find_user

USER_IS_MISSING = "user is missing"
LEFT_BEHIND = "memory was left by a deleted user who had this id, and a repair erases it"
RELABELLING = "relabelling is unfinished, so nothing else was checked"


class Inspection:
    """`given` are nodes that may be the user's. All that grows with the user is kept in the workspace."""

    def __init__(
        self, graph: Graph, settings: Settings, user: object, given: Iterable[Node], workspace: Workspace
    ) -> None:
        self._graph = graph
        self._settings = settings
        self._workspace = workspace
        self._names, self._user = find_user(graph, settings.label_prefix, user)
        self._set_aside: list[Node] = []
        self._inventory = Inventory(graph, self._names, self._user, self._starting_points(given), workspace)

    def run(self, trash: Trash, *, mend: bool) -> Counter[str]:
        """With `mend`, what is surplus goes into the trash."""
        for memory in (*self._inventory.nodes(KeyKind.MEMORY), *self._set_aside):
            schema.check_format(stored if type(stored := memory.get("format")) is int else None, "user's graph")
        problems = Counter({LEFT_BEHIND: len(self._set_aside)})
        if mend:
            for memory in self._set_aside:
                orphans.erase_set_aside(memory, sum(1 for _ in memory.out_edges()), trash)
        if self._inventory.is_empty():
            return +problems
        if self._user_is_new():
            problems[LEFT_BEHIND] += 1
            if mend:
                for kind in labels_by_kind(self._names):
                    trash.nodes.update((node.id, node) for node in self._inventory.nodes(kind))
        elif not mend and any(memory.get("relabel_remaining") for memory in self._inventory.nodes(KeyKind.MEMORY)):
            problems[RELABELLING] = 1
        else:
            problems += self._compare(trash if mend else None)
        return +problems

    def _starting_points(self, given: Iterable[Node]) -> Iterator[Node]:
        """Yield the nodes that name a user, and note this user's set-aside memories on the way."""
        for node in given:
            if schema.MEMORY in node.labels() and repr(node.get(ORPHAN_OF)) == repr(self._names.user_id):
                self._set_aside.append(node)
            elif node.get("user_id") is not None:
                yield node

    def _user_is_new(self) -> bool:
        """Tell whether the application has deleted this memory's User node, and made another with the same id."""
        if self._user is None:
            return False
        memory = next(self._inventory.nodes(KeyKind.MEMORY), None)
        if memory is None:
            # With no memory to compare it with, any pointer shows that the node is the old one.
            return self._user.get(schema.MEMORY_POINTER) is None and not orphans.has_links_to_a_memory(self._user)
        linked = any(owner.id == self._user.id for owner in targets(memory, schema.MEMORY_OF))
        return not (linked or orphans.belongs_to(memory, self._user))

    def _compare(self, trash: Trash | None) -> Counter[str]:
        """Compare the graph with a fresh build. Given a trash, also make them equal."""
        names, graph, mend = self._names, self._graph, trash is not None
        salvage = Salvage(names, self._settings, self._inventory, self._workspace)
        fresh = FreshBuild(SqliteGraph(self._workspace, graph.check_abort), self._settings, names, salvage)
        for timeline in self._inventory.nodes(KeyKind.TIMELINE):
            fresh.leave_unsplit(timeline)
        comparison = Comparison(graph, fresh, self._workspace, trash)
        for kind in NOUNS:
            for node in self._inventory.nodes(kind):
                key = names.key(kind) if kind == KeyKind.MEMORY else salvage.keys.get(node.id, node.get(KEY))
                comparison.add(kind, key, node)
        indexes = Indexes(graph, self._settings, names, self._inventory, comparison.stored)
        problems = indexes.problems(self._user, self._workspace)
        user = self._user
        if user is None:
            problems[USER_IS_MISSING] = 1
            if mend:
                labels = schema.HYGM_LABEL, names.label(USER)
                user = graph.create_node(labels, {"user_id": names.user_id, KEY: names.key(KeyKind.USER)})
        comparison.of_nodes()
        comparison.of_edges(user)
        if mend and user:
            indexes.rebuild(user)
            for session_id in salvage.unread.values():
                add_job(graph, "reextract", names.user_id, session_id=session_id)
        return problems + comparison.problems
