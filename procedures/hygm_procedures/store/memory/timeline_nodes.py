"""How a timeline is stored.

Its head node has the first page of each track, as `said` and `echoed`, and the starts of the other pages, as
`said_pages` and `echoed_pages`. Each other page is a node of its own, with `lines`. In format 1 there were no other
pages, so such a timeline is one with a long first page.
"""

from hygm_procedures.core.schema import TIMELINE, KeyKind
from hygm_procedures.facts.superseding.paged_lines import FIRST_PAGE, PagedLines
from hygm_procedures.facts.superseding.timeline import Timeline
from hygm_procedures.store.graph.protocol import Properties, update
from hygm_procedures.store.graph.trash import Trash
from hygm_procedures.store.memory.memory import Memory

TRACKS = {"said": "said_pages", "echoed": "echoed_pages"}
"""The head's properties: each track's first page, and its list of starts."""
LINES = "lines"


def page_key(memory: Memory, head_key: str, track: str, start: str) -> str:
    return memory.names.key(KeyKind.TIMELINE, head_key, track, start)


def read_timeline(memory: Memory, key: str) -> Timeline:
    """Read the head now, and each other page when it is first needed."""
    head = memory.nodes.find(key)

    def read_track(track: str) -> PagedLines:
        def read_page(start: str) -> str | None:
            page = memory.nodes.find(page_key(memory, key, track, start))
            return page.get(LINES) if page else None

        return PagedLines(head.get(track), head.get(TRACKS[track]), read_page) if head else PagedLines()

    return Timeline(read_track("said"), read_track("echoed"))


def save_timeline(memory: Memory, key: str, timeline: Timeline, trash: Trash) -> None:
    head = {}
    for track, lines in (("said", timeline.said.lines), ("echoed", timeline.echoed.lines)):
        pages = lines.pages_to_save()
        if FIRST_PAGE in pages:
            head[track] = pages.pop(FIRST_PAGE)
        head[TRACKS[track]] = "\n".join(lines.starts[1:]) or None
        for start, text in pages.items():
            _save_node(memory, page_key(memory, key, track, start), {LINES: text}, trash)
    _save_node(memory, key, head, trash)


def _save_node(memory: Memory, key: str, properties: Properties, trash: Trash) -> None:
    """A head or a page has a node only while there is something on it."""
    node = memory.nodes.find(key)
    if any(properties.values()):
        update(node or memory.nodes.create_bookkeeping(TIMELINE, key), properties)
    elif node:
        memory.nodes.remove_key(node)
        trash.nodes[node.id] = node
