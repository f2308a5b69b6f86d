"""Users are apart from each other, and from the application."""

from tests.support.hosts import ByNode

CHARLIE = [{"text": "I knows Charlie and Charlie visited Graz", "at": "2024-01-01"}]


def test_two_users_who_send_the_same_text_share_nothing(host):
    host.call("ingest", "ada", "s", CHARLIE)
    ada = host.picture()
    host.call("ingest", "bob", "s", CHARLIE)
    both = host.picture()
    assert both.of("ada") == ada
    assert both.of("bob").facts() == ada.facts() == [("Charlie", "visited", "Graz"), ("User", "knows", "Charlie")]
    assert all(edge.start.properties["user_id"] == edge.end.properties["user_id"] for edge in both.edges())


def test_the_applications_own_session_and_person_nodes_are_not_reused_or_changed(host):
    host.create_node("Session", user_id="ada", session_id="s")
    host.create_node("Person", "Entity", user_id="ada", text="Charlie", entity_type="Person")
    theirs = host.picture().nodes()
    host.call("ingest", "ada", "s", [CHARLIE[0] | {"id": 1}])
    host.call("ingest", "ada", "s", [{"id": 1, "text": "Never mind."}])
    picture = host.picture()
    assert [node for node in picture.nodes() if "Hygm" not in node.labels] == theirs
    assert not [edge for edge in picture.edges() if edge.start in theirs or edge.end in theirs]


def test_the_applications_user_gets_edges_and_one_property(host):
    node = host.create_node("User", user_id="ada", name="Ada")
    host.call("ingest", ByNode(node), "s", CHARLIE)
    host.call("ingest", "ada", "t", CHARLIE)
    user = host.picture().node("User")
    assert (user.labels, user.properties.keys()) == ({"User"}, {"user_id", "name", "hygm_memory"})
    assert [edge.start for edge in host.picture().edges("knows")] == [user, user]


def test_under_a_prefix_the_applications_user_only_lends_its_id(start_host):
    host = start_host(HYGM_LABEL_PREFIX="M_")
    node = host.create_node("User", user_id="ada")
    theirs = host.picture().node("User")
    host.call("ingest", ByNode(node), "s", CHARLIE)
    picture = host.picture()
    assert picture.node("User") == theirs
    assert picture.edges("knows")[0].start == picture.node("Hygm", "M_User", user_id="ada")
    assert picture.node("M_Entity", "M_Person").properties["entity_type"] == "Person"
    assert all(label.startswith(("M_", "Hygm")) for node in picture.nodes("Hygm") for label in node.labels)
    assert host.call("ontology_report", "ada")["relations"] == 2
