"""An application writes its messages, and the graph follows."""

import re

import pytest

from hygm_client import Client
from hygm_client.admin.watched_labels.watch import Place, Watch
from hygm_procedures.core.errors import InvalidArgumentError
from tests.support.command import hygm
from tests.support.hosts import Memgraph
from tests.support.working import drain

PATHS = ("--user", "-[:IN]->(:Chat)<-[:OWNS]-(:User).name", "--session", "-[:IN]->(:Chat).title", "--text", "body")
MESSAGE = "CREATE (:Message {user_id: 'ada', session_id: 's', role: 'user', text: $text, at: datetime()})"


class Application:
    def __init__(self, uri, sidecar):
        self.uri, self.sidecar, self.client = uri, sidecar, Client.connect(uri)

    def watch(self, *options):
        return hygm("setup", "--watch", "Message", *options, "--uri", self.uri)

    def does(self, cypher="RETURN 1", **parameters):
        """Run a query, let the worker catch up, and return the graph."""
        self.client.query(cypher, **parameters)
        drain(self.client, self.sidecar)
        return Memgraph(self.client).picture()


@pytest.fixture
def start(start_server, sidecar):
    return lambda *flags, **settings: Application(start_server(*flags, **settings), sidecar)


def test_facts_follow_a_message_as_it_is_created_edited_moved_and_deleted(start):
    app = start()
    app.watch()
    assert app.does(MESSAGE, text="I visited Graz").facts() == [("User", "visited", "Graz")]
    assert app.does("MATCH (m:Message) SET m.text = 'I visited Porto'").facts() == [("User", "visited", "Porto")]
    (fact,) = app.does("MATCH (m:Message) SET m.at = date('2020-01-01')").fact_edges()
    assert fact.properties["valid_at"].year == 2020
    assert app.does("MATCH (m:Message) SET m.role = 'assistant'").facts() == []
    moved = app.does("MATCH (m:Message) SET m += {user_id: 'bob', role: 'user'}")
    assert (moved.of("ada").entities(), moved.of("bob").facts()) == ([], [("User", "visited", "Porto")])
    jobs = len(moved.nodes("HygmJob"))
    assert len(app.does("MATCH (m:Message) SET m.likes = 3").nodes("HygmJob")) == jobs
    assert not app.does("MATCH (m:Message) REMOVE m:Message SET m:Draft").nodes("Turn")
    assert app.does("MATCH (m:Draft) SET m:Message").nodes("Turn")
    gone = app.does("MATCH (m:Message) SET m.text = 'last words' WITH m DETACH DELETE m")
    assert not gone.nodes("Turn") + gone.nodes("Entity") + gone.nodes("Session")
    assert "Porto" not in repr(gone)
    assert app.client.jobs() == []


def test_changes_that_pile_up_before_the_worker_comes_end_in_the_last(start):
    app = start()
    app.watch()
    for text in ("I visited Graz", "I knows Ines", "I knows Charlie"):
        app.client.query(MESSAGE, text=text)
    app.client.query("MATCH (m {text: 'I knows Ines'}) WHERE m:Message SET m.user_id = 'bob'")
    app.client.query("MATCH (m:Message {user_id: 'bob'}) DELETE m")
    app.client.query("CREATE (m:Message {text: 'fleeting'}) DELETE m")
    assert app.does("MATCH (m:Message {text: 'I visited Graz'}) SET m.text = 'Hi'").facts() == [
        ("User", "knows", "Charlie")
    ]


def test_values_can_be_at_the_end_of_a_path_that_is_made_later_and_nodes_can_be_filtered(start):
    app = start(HYGM_LABEL_PREFIX="M_")
    app.client.query("CREATE (:User {name: 'ada'})-[:OWNS]->(:Chat {title: 'trip'})")
    assert "HYGM_LABEL_PREFIX" not in app.watch(
        *PATHS, "--id", "uuid", "--where", "public=true", "--where", "kind=it's \\"
    )
    create = "MATCH (c:Chat) CREATE (:Message {uuid: $id, body: 'I visited Graz', public: $public, kind: $kind})"
    kind = "it's \\"
    assert not app.does(f"{create}-[:IN]->(c)", id="private", public=False, kind=kind).nodes("HygmJob")
    app.does(create, id="m1", public=True, kind=kind)
    assert [job.error[:33] for job in app.client.jobs(state="dead")] == ["[invalid_argument] the job's user"]
    turn = app.does("MATCH (c:Chat), (m:Message {uuid: 'm1'}) CREATE (m)-[:IN]->(c)").node("M_Turn").properties
    assert (turn["user_id"], turn["session_id"], turn["turn_id"], app.client.jobs()) == ("ada", "trip", "m1", [])
    assert not app.does("MATCH (m:Message) SET m.public = false").nodes("M_Turn")
    assert app.does("MATCH (m:Message {uuid: 'm1'}) SET m.public = true").nodes("M_Turn")
    assert not app.does("MATCH (n) WHERE NOT n:Hygm DETACH DELETE n").nodes("M_Turn")


def test_no_trigger_scans_even_when_it_is_planned_on_an_empty_database(client):
    places = dict.fromkeys(("text", "role", "speaker", "at", "user_id", "session_id"), Place.parse(PATHS[1]))
    for definition in Watch("Message", places, "id", {"kind": "1"}).triggers().values():
        body = re.sub(r"\b(created|updated|deleted)(Vertices|Edges)", "$events", definition.split("EXECUTE ")[1])
        plan = str(client.query(f"EXPLAIN {body}", events=[]))
        assert ("CreateNode" in plan, "Scan" in plan) == (True, False)


def test_no_message_can_fail_the_applications_write_and_each_bad_one_has_a_reason(start):
    app = start()
    app.watch("--id", "id")
    good = {"id": 0, "user_id": "ada", "session_id": "s", "text": "a\0b I visited Graz"}
    bad = [
        {"text": None},
        {"user_id": None},
        {"session_id": [1]},
        {"text": {"a": 1}},
        {"at": "noon"},
        {"id": [1]},
        {"user_id": {"a": 1}},
    ]
    rows = [good | {"id": number} | fault for number, fault in enumerate(bad, 1)]
    assert app.does("UNWIND $rows AS row CREATE (m:Message) SET m = row", rows=[*rows, good]).facts() == [
        ("User", "visited", "Graz")
    ]
    assert "skipped: the message has no text" in [job.error for job in app.client.jobs(state="done")]
    causes = [
        "the job's user must",
        "the job's session must",
        "text must be",
        "'noon' is not a time",
        "the message's id must",
        "the job's user must",
    ]
    assert [cause in job.error for job, cause in zip(app.client.jobs(state="dead"), causes, strict=True)] == [True] * 6


def test_inserts_succeed_with_no_sidecar_no_worker_and_no_modules(start):
    app = start("--query-modules-directory=")
    app.watch()
    app.client.query(MESSAGE, text="hello")
    picture = Memgraph(app.client).picture()
    assert (picture.node("HygmJob").properties["fields"][0], picture.edges()) == ("hello", [])


@pytest.mark.parametrize("prefix", ["", "M_"])
def test_an_insert_succeeds_while_the_worker_is_writing_for_its_user(start, prefix):
    """Under a prefix, even one that links to the application's own User."""
    app = start(HYGM_LABEL_PREFIX=prefix)
    app.client.query("CREATE (:User {user_id: 'ada'})")
    app.watch()
    with app.client.driver.session() as session, session.begin_transaction() as writing:
        app.client.using(writing).ingest("ada", "s", [{"text": "I visited Porto"}])
        app.client.query(f"MATCH (u:User) {MESSAGE}<-[:SENT]-(u)" if prefix else MESSAGE, text="I visited Graz")
        writing.commit()
    assert [fact[2] for fact in app.does().facts()] == ["Graz", "Porto"]


def test_a_backfill_queues_what_is_there_in_order_and_is_safe_to_repeat(start, sidecar):
    app = start()
    app.client.query("UNWIND range(0, 49) AS n CREATE (:Message {user_id: 7, session_id: 1, text: toString(n)})")
    assert "Queued 50 messages" in app.watch("--backfill")
    first = app.does()
    assert all(turn.name == str(turn.properties["position"]) for turn in first.nodes("Turn"))
    sidecar.reset()
    assert "Already set up" in app.watch("--backfill")
    assert (app.does().content(), sidecar.texts) == (first.content(), [])


def test_watching_again_replaces_the_triggers_and_uninstalling_removes_them(start):
    app = start()
    app.client.query("CREATE TRIGGER audit ON () DELETE AFTER COMMIT EXECUTE RETURN 1")
    before = app.client.query("DUMP DATABASE")
    ours = 3
    assert app.watch("--dry-run").count("CREATE TRIGGER") == ours
    assert app.client.query("DUMP DATABASE") == before
    app.watch()
    assert "set HYGM_LABEL_PREFIX" in app.watch(*PATHS)
    assert len(app.client.query("SHOW TRIGGERS")) == ours + 1
    hygm("uninstall", "--data", "--uri", app.uri)
    assert app.client.query("DUMP DATABASE") == before


@pytest.mark.parametrize(
    "text", ["", "-[:IN]-(:Chat).id", "<-[:IN]->().id", "-[:IN]->(:Chat)", "-[:IN]->() DELETE n //.id"]
)
def test_a_path_that_is_not_one_is_refused(text):
    with pytest.raises(InvalidArgumentError, match="not a property or a path"):
        Place.parse(text)
