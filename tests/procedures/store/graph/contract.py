"""What every host of the graph protocol must do. This file is also loaded into Memgraph, as a query module."""

import datetime as dt


def refuses(action):
    try:
        action()
    except Exception:
        return True
    return False


def check_a_node_is_found_by_id_with_its_labels_and_properties(graph):
    node = graph.create_node(["A", "属于"], {"name": "x", "absent": None})
    found = graph.node(node.id)
    assert (found.labels(), found.properties(), found.get("absent")) == ({"A", "属于"}, {"name": "x"}, None)
    assert [scanned.id for scanned in graph.nodes()] == [node.id]
    assert graph.node(node.id + 1000) is None


def check_setting_keeps_other_properties_and_none_removes_one(graph):
    node = graph.create_node(["A"], {"a": 1, "b": 2})
    node.set({"b": None, "c": False})
    node.add_label("B")
    node.remove_label("A")
    assert (node.labels(), node.properties()) == ({"B"}, {"a": 1, "c": False})


def check_an_edge_is_seen_from_both_ends_at_once(graph):
    a, b = graph.create_node([], {}), graph.create_node([], {})
    edge = graph.create_edge(a, "gehört_zu", b, {"w": 0.5})
    seen = [(e.id, e.start.id, e.type, e.end.id, e.properties()) for e in (*a.out_edges(), *b.in_edges())]
    assert seen == [(edge.id, a.id, "gehört_zu", b.id, {"w": 0.5})] * 2
    assert not [*a.in_edges(), *b.out_edges()]
    graph.delete_edge(edge)
    assert not [*a.out_edges(), *b.in_edges()]


def check_a_deleted_node_is_gone_with_its_edges(graph):
    a, b = graph.create_node([], {}), graph.create_node([], {"x": 1})
    graph.create_edge(a, "R", b, {})
    graph.create_edge(b, "R", b, {})
    gone = b.id
    graph.delete_node(b)
    assert graph.node(gone) is None
    assert not list(a.out_edges())
    assert refuses(lambda: b.get("x"))
    assert refuses(lambda: b.set({"x": 2}))
    assert refuses(lambda: graph.create_edge(a, "R", b, {}))


def check_lists_come_back_as_tuples(graph):
    assert graph.create_node([], {"v": [[1, 2], None, {"k": [3]}]}).get("v") == ((1, 2), None, {"k": (3,)})


def check_a_nul_cuts_a_string(graph):
    assert graph.create_node([], {"v": "ab\0cd"}).get("v") == "ab"


def check_an_aware_time_keeps_its_offset_and_loses_its_zone(graph):
    time = dt.datetime(2024, 2, 29, 23, 59, 1, 250, dt.timezone(dt.timedelta(hours=-3, minutes=-30), "Named"))
    stored = graph.create_node([], {"v": time}).get("v")
    assert (stored, stored.utcoffset(), stored.tzname()) == (time, time.utcoffset(), "UTC-03:30")


def check_what_memgraph_cannot_store_is_refused(graph):
    node = graph.create_node([], {})
    subclass = type("Subclass", (dt.datetime,), {})
    for value in ({1}, b"x", {1: 2}, 2**63, "\ud800", subclass(2024, 1, 1), object()):
        assert refuses(lambda value=value: node.set({"v": value})), repr(value)


def read_only_refuses_writes(graph):
    assert not graph.writable
    assert refuses(lambda: graph.create_node([], {}))


CHECKS = {name: check for name, check in globals().items() if name.startswith("check_")}
