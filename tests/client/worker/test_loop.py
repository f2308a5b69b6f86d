"""The worker and its queue, on a real server."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from neo4j.exceptions import ClientError

from hygm_client import Client, errors
from hygm_client.admin.database import Database
from hygm_client.worker.claim_order import WaitingJob, ready_job_ids
from hygm_client.worker.queue import Queue
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.settings import Settings
from tests.support.changes import FIRMS, add, merge, retire
from tests.support.command import hygm
from tests.support.hosts import Memgraph
from tests.support.turns import AT, said
from tests.support.working import drain, eventually, spawn, worker


def turn(text, **fields):
    return [{"text": text, "at": AT, **fields}]


def texts(client):
    turns = Memgraph(client).picture().nodes("Turn")
    in_order = sorted(turns, key=lambda node: (node.properties["session_id"], node.properties["position"]))
    return [node.name for node in in_order]


@pytest.fixture
def reading(client, sidecar):
    """Return a function that starts a worker's step. That returns one which lets the sidecar answer the step."""
    with ThreadPoolExecutor() as pool:

        def start(**settings):
            sidecar.asked.clear()
            sidecar.may_answer.clear()
            step = pool.submit(worker(client, sidecar, **settings).step)
            assert sidecar.asked.wait(30)

            def finish():
                sidecar.may_answer.set()
                step.result(30)

            return finish

        yield start
        sidecar.may_answer.set()


def test_queued_turns_give_the_graph_of_a_direct_ingest_and_finished_jobs_keep_no_text(client, sidecar):
    calls = [
        ("s", turn("I visited Graz", id=1)),
        ("t", [said("[I|User] [Rex|Bird]", ("feeds", 0, 1))]),
        ("s", [{"text": "Ines works for Acme"}]),
        ("s", turn("I visited Porto", id=1)),
        ("s", turn("I visited Graz", id=1)),
    ]
    for session_id, turns in calls:
        client.ingest("ada", session_id, turns, started_at=AT)
    direct = Memgraph(client).picture().content()
    Memgraph(client).clear()
    for session_id, turns in calls:
        client.enqueue("ada", session_id, turns, started_at=AT)
    drain(client, sidecar)
    picture = Memgraph(client).picture()
    assert picture.content() == direct
    assert (client.jobs(), len(client.jobs(state="done"))) == ([], 5)
    assert "visited" not in repr(picture.nodes("HygmJob"))


def test_no_transaction_is_open_while_the_model_reads(client, sidecar, reading):
    client.enqueue("ada", "s", turn("I visited Graz"))
    finish = reading()
    assert len(client.query("SHOW TRANSACTIONS")) == 1
    sidecar.never_held.add("/v1/embed")
    assert client.ingest("ada", "t", [said("meanwhile")]).turns == 1
    finish()
    assert texts(client) == ["I visited Graz", "meanwhile"]


def test_users_take_turns_and_each_is_served_by_one_worker(client):
    for user, count in (("ada", 5), ("bob", 1), ("cy", 1)):
        for number in range(count):
            client.enqueue(user, number, turn("hello"))
    one, other = (Queue(client, Settings(worker_batch=2)) for _ in range(2))
    first = one.claim()
    assert [job.user_id for job in (*first, *other.claim())] == ["ada", "ada", "bob"]
    one.release(first)
    assert [job.user_id for job in one.claim()] == ["cy"]


def test_a_job_waits_for_what_is_before_it_in_its_session_or_about_its_message():
    def job(number, session, due=True, message=None, kind="ingest"):
        return WaitingJob(number, kind, session, message, turn_id=None, is_due=due)

    jobs = [
        job(1, "s", due=False),
        job(2, "s"),
        job(3, "t", message="m"),
        job(4, "t"),
        job(5, "u"),
        job(6, None, kind="relabel"),
    ]
    assert ready_job_ids(jobs, {"m": [0, 3]}, 9) == [5]
    assert ready_job_ids(jobs, {"m": [3]}, 9) == [3, 4, 5]
    assert ready_job_ids([job(7, None, kind="derive"), job(8, None, kind="derive")], {}, 9) == [7]


def test_a_failing_job_backs_off_dies_with_its_error_and_lets_the_others_go_on(client, uri, sidecar):
    client.enqueue("ada", "s", turn("before"))
    job_id = client.enqueue("ada", "s", turn("POISON")).job_id
    client.enqueue("ada", "s", turn("after"))
    client.enqueue("ada", "t", turn("elsewhere"))
    working = worker(client, sidecar)
    client.query("MATCH (j:HygmJob {job_id: $id}) SET j.attempts = 3", id=job_id)
    while working.step():
        pass
    assert texts(client) == ["before", "elsewhere"]
    assert [(job.state, job.attempts) for job in client.jobs()] == [("queued", 4), ("queued", 0)]

    client.query("MATCH (j:HygmJob {state: 'queued'}) REMOVE j.due")
    drain(client, sidecar)
    assert texts(client) == ["before", "after", "elsewhere"]
    (dead,) = client.jobs(job_id=job_id)
    assert (dead.state, dead.error.startswith("[sidecar_failed]")) == ("dead", True)
    assert "[sidecar_failed]" in hygm("jobs", job_id, HYGM_URI=uri)

    client.query("MATCH (j:HygmJob {state: 'dead'}) SET j.turns = replace(j.turns, 'POISON', 'cured')")
    assert "Queued 1 dead jobs again." in hygm("jobs", "--retry", HYGM_URI=uri)
    hygm("worker", "--until-empty", HYGM_URI=uri, HYGM_SIDECAR_URL=sidecar.url)
    assert (texts(client)[2], client.jobs()) == ("cured", [])


@pytest.mark.parametrize("status", [503, 0], ids=["loading", "a proxy hangs up"])
def test_an_outage_costs_no_attempt(client, sidecar, status):
    client.enqueue("ada", "s", turn("hello"))
    sidecar.reply = status, ""
    for _ in range(3):
        with pytest.raises(errors.SidecarUnavailableError):
            worker(client, sidecar).step()
    (job,) = client.jobs()
    assert (job.state, job.attempts, job.error.startswith("[sidecar_unavailable]")) == ("queued", 0, True)


@pytest.mark.parametrize("answering", [(), ("/v1/model",)], ids=["all of it", "only its model"])
def test_a_sidecar_that_hangs_costs_no_attempt(client, sidecar, answering):
    client.enqueue("ada", "s", turn("hello"))
    sidecar.never_held.update(answering)
    sidecar.may_answer.clear()
    for _ in range(3):
        client.query("MATCH (j:HygmJob {state: 'queued'}) REMOVE j.due")
        with suppress(errors.SidecarTimeoutError):
            worker(client, sidecar, sidecar_timeout=0.2, max_attempts=2).step()
    assert [(job.state, job.attempts) for job in client.jobs()] == [("queued", 0)]
    sidecar.may_answer.set()
    drain(client, sidecar)
    assert texts(client) == ["hello"]


def test_a_job_that_alone_hangs_the_sidecar_dies_and_the_others_go_on(client, sidecar, monkeypatch):
    extract = Sidecar.extract

    def hang_on_one_text(self, ontology, asked):
        if "ENDLESS" in asked:
            raise errors.SidecarTimeoutError("no answer")
        return extract(self, ontology, asked)

    monkeypatch.setattr(Sidecar, "extract", hang_on_one_text)
    for text in ("ENDLESS", "after"):
        client.enqueue("ada", "s", turn(text))
    for _ in range(4):
        with suppress(errors.SidecarTimeoutError):
            drain(client, sidecar, max_attempts=2)
    assert ([job.state for job in client.jobs()], texts(client)) == (["dead"], ["after"])


@pytest.mark.parametrize("send", ["ingest", "enqueue"])
def test_a_dead_job_that_is_retried_leaves_a_newer_turn_alone_and_stores_the_rest(client, uri, sidecar, send):
    job_id = client.enqueue("ada", "s", turn("old", id=1) + turn("only here", id=2)).job_id
    client.query("MATCH (j:HygmJob) SET j.state = 'dead'")
    getattr(client, send)("ada", "s", turn("new", id=1))
    drain(client, sidecar)
    hygm("jobs", "--retry", HYGM_URI=uri)
    drain(client, sidecar)
    assert texts(client) == ["new", "only here"]
    assert "is newer than this job" in client.jobs(job_id=job_id)[0].error


def test_queued_repeats_are_kept_with_append_and_noted_without_it(client, sidecar):
    for request in (1, 2, 2, None):
        last = client.enqueue("ada", "s", [{"text": "yes"}], append=request).job_id
    drain(client, sidecar)
    assert texts(client) == ["yes", "yes"]
    assert "append" in client.jobs(job_id=last)[0].error


def test_a_job_that_keeps_crashing_the_sidecar_dies_and_the_others_go_on(client, sidecar):
    for text in ("before", "FATAL", "after"):
        client.enqueue("ada", "s", turn(text))
    working = worker(client, sidecar, max_attempts=2)
    for _ in range(4):
        sidecar.reply = None
        client.query("MATCH (j:HygmJob {state: 'queued'}) REMOVE j.due")
        with suppress(errors.SidecarUnavailableError):
            working.step()
    (dead,) = client.jobs()
    assert (dead.state, dead.attempts, "went down" in dead.error) == ("dead", 2, True)
    assert texts(client) == ["before", "after"]


def test_an_expired_lease_passes_to_another_worker_and_the_first_commits_nothing(client, sidecar, reading):
    client.enqueue("ada", "s", turn("hello"))
    finish = reading()
    rival = Queue(client, Settings())
    assert rival.claim() == []
    client.query("MATCH (j:HygmJob) SET j.due = 0")
    (job,) = rival.claim()
    finish()
    assert (texts(client), client.jobs()[0].state, job.attempts) == ([], "running", 2)


def test_a_lease_is_renewed_while_the_model_reads(client, reading):
    client.enqueue("ada", "s", turn("hello"))
    finish = reading(lease_seconds=0.3)
    (first,) = client.query("MATCH (j:HygmJob) RETURN j.due AS due")
    eventually(lambda: client.query("MATCH (j:HygmJob) WHERE j.due > $due RETURN 1", **first))
    finish()


def test_a_job_that_outlives_every_worker_dies(client, sidecar):
    client.enqueue("ada", "s", turn("hello"))
    client.query("MATCH (j:HygmJob) SET j.state = 'running', j.attempts = 5, j.due = 0")
    drain(client, sidecar)
    assert [(job.state, job.error[:13]) for job in client.jobs()] == [("dead", "[worker_lost]")]


def test_output_made_under_a_version_that_is_no_longer_adopted_is_queued_again(client, sidecar, reading):
    client.enqueue("ada", "s", turn("I employed by Acme"))
    finish = reading()
    client.load_ontology("ada", FIRMS)
    finish()
    assert [(job.state, job.attempts) for job in client.jobs()] == [("queued", 0)]
    drain(client, sidecar)
    assert Memgraph(client).picture().entities() == [("Firm", "Acme")]


@pytest.mark.parametrize("scope", [("--session", "s"), ("--session", "s", "--turn", "1"), ("--all",)])
def test_a_job_for_what_was_forgotten_brings_nothing_back_even_from_a_workers_hands(
    client, uri, sidecar, reading, scope
):
    client.ingest("ada", "s", turn("xyzzy", id=1))
    client.enqueue("ada", "s", turn("xyzzy visited Graz", id=1))
    finish = reading()
    client.enqueue("ada", "s", turn("xyzzy again", id=1))
    assert "1 turns, 0 entities, 0 facts and 2 jobs" in hygm("forget", "--user", "ada", *scope, HYGM_URI=uri)
    finish()
    drain(client, sidecar)
    assert "xyzzy" not in repr(Memgraph(client).picture())
    assert bool(Memgraph(client).picture().nodes()) == (scope != ("--all",))


def test_sigterm_during_a_job_puts_it_back_and_reloads_lose_or_double_nothing(client, uri, sidecar):
    client.enqueue("ada", "s", turn("I visited Graz"))
    sidecar.may_answer.clear()
    process = spawn("worker", HYGM_URI=uri, HYGM_SIDECAR_URL=sidecar.url)
    try:
        assert sidecar.asked.wait(30)
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0
    finally:
        process.kill()
    assert [(job.state, job.attempts) for job in client.jobs()] == [("queued", 0)]

    def reloaded():
        with suppress(ClientError):  # Memgraph refuses while a procedure is running.
            return client.query("CALL mg.load_all()") == []

    sidecar.may_answer.set()
    for number in range(60):
        client.enqueue("ada", number, turn("I visited Graz"))
    with ThreadPoolExecutor() as pool:
        working = pool.submit(worker(client, sidecar, worker_batch=1).run, until_empty=True)
        for _ in range(10):
            eventually(reloaded)
        working.result(120)
    assert (len(Memgraph(client).picture().fact_edges()), client.jobs()) == (61, [])


def test_the_worker_finishes_a_large_relabel_and_reextracts_after_an_add(start_server, sidecar):
    with Client.connect(start_server(HYGM_RELABEL_BATCH="2")) as client:
        Database(client).set_up()
        client.load_ontology("ada", FIRMS)
        client.ingest("ada", "s", [*(said(f"[F{n}|Firm]") for n in range(9)), *turn("Rex")])
        adopted = client.adopt("ada", client.propose("ada", [merge("Firm", "Company"), add("Bird")]).version)
        assert (adopted.remaining > 0, adopted.queued) == (True, 1)
        drain(client, sidecar)
        report = client.ontology_report("ada")
        assert [(row.label, row.count) for row in report.entity_counts] == [("Company", 9), ("Bird", 1)]
        assert "await" not in str(report.issues)


def test_stale_sessions_are_queued_on_request_and_once(client, uri, sidecar):
    client.ingest("ada", "old", turn("Rex"))
    client.adopt("ada", client.propose("ada", [add("Bird")]).version)
    client.query("MATCH (j:HygmJob) DELETE j")
    client.ingest("ada", "new", turn("Rex"))
    client.adopt("ada", client.propose("ada", [retire("Event")]).version)
    assert "Queued 1 sessions" in hygm("reextract", "--stale", HYGM_URI=uri)
    assert "Queued 0 sessions" in hygm("reextract", "--stale", "--user", "ada", HYGM_URI=uri)
    drain(client, sidecar)
    assert Memgraph(client).picture().entities() == [("Bird", "Rex")] * 2


def test_old_finished_jobs_are_pruned(client, sidecar):
    for number in range(2):
        client.enqueue("ada", number, turn("hello"))
    drain(client, sidecar)
    client.query("MATCH (j:HygmJob {session_id: 0}) SET j.due = 0")
    worker(client, sidecar).run(until_empty=True)
    assert [job.session_id for job in client.jobs(state="done")] == [1]
