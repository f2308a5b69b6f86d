"""Reads and writes the nodes that store a timeline.

A timeline's head node has the first page of each track, as `said` and `echoed`, and the starts of the other pages, as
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
"""For each track, the head node's property for its first page, and its property for the starts of the other pages."""
LINES = "lines"


def page_key(memory: Memory, head_key: str, track: str, start: str) -> str:
    """Return the key of the node for the page of a track that begins at `start`."""
    return memory.names.key(KeyKind.TIMELINE, head_key, track, start)


def read_timeline(memory: Memory, key: str) -> Timeline:
    """Return the timeline with this key. Its head is read now, and each other page when it is first needed."""
    head = memory.nodes.find(key)

    def read_track(track: str) -> PagedLines:
        def read_page(start: str) -> str | None:
            page = memory.nodes.find(page_key(memory, key, track, start))
            return page.get(LINES) if page else None

        if head is None:
            return PagedLines()
        return PagedLines(head.get(track), head.get(TRACKS[track]), read_page)

    return Timeline(read_track("said"), read_track("echoed"))


def save_timeline(memory: Memory, key: str, timeline: Timeline, trash: Trash) -> None:
    """Store a timeline's head, and those of its other pages that may have changed."""
    head_properties = {}
    for track, lines in (("said", timeline.said.lines), ("echoed", timeline.echoed.lines)):
        pages = lines.pages_to_save()
        if FIRST_PAGE in pages:
            head_properties[track] = pages.pop(FIRST_PAGE)
        head_properties[TRACKS[track]] = "\n".join(lines.starts[1:]) or None
        for start, text in pages.items():
            _save_node(memory, page_key(memory, key, track, start), {LINES: text}, trash)
    _save_node(memory, key, head_properties, trash)


def _save_node(memory: Memory, key: str, properties: Properties, trash: Trash) -> None:
    """Create or update the node of a head or a page, or remove that node if there is nothing on it."""
    node = memory.nodes.find(key)
    if any(properties.values()):
        update(node or memory.nodes.create_bookkeeping(TIMELINE, key), properties)
    elif node:
        memory.nodes.discard(node, trash)
