"""Questions do not wait behind ingests in the database, and the calls that wait stay bounded."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from itertools import islice

from hygm_procedures.core.errors import SidecarBusyError
from tests.support.turns import said
from tests.support.working import eventually

SPANIEL, QUESTION = "My spaniel chewed the sofa.", "Do I own a dog?"
BULK_PLACES, QUESTION_PLACES = 8, 4


@contextmanager
def bulk_load(host, sidecar):
    """Twelve calls want the model, which answers none of them until the block ends."""
    sidecar.never_held = {"/v1/embed", "/v1/values"}
    sidecar.may_answer.clear()
    with ThreadPoolExecutor(12) as pool:
        # `extract` waits for the model as `ingest` does, and the embedded host can run several at once.
        calls = [pool.submit(host.rows, "extract", f"user {number}", "I visited Graz") for number in range(12)]
        try:
            for refused in islice(as_completed(calls, 60), 12 - BULK_PLACES):
                assert isinstance(refused.exception(), SidecarBusyError)
            eventually(lambda: sidecar.routes.count("/v1/extract") == BULK_PLACES)
            yield
        finally:
            sidecar.may_answer.set()


def answer(host, question=QUESTION, **options):
    return [(row["text"], row["warnings"]) for row in host.rows("recall", "ada", question, options)]


def test_a_recall_keeps_its_meaning_and_its_period_while_every_place_for_ingests_is_taken(host, sidecar):
    host.call("ingest", "ada", "s", [said(SPANIEL, at="2024-03-01")])
    with bulk_load(host, sidecar):
        assert answer(host) == [(SPANIEL, [])]
        assert answer(host, "What happened yesterday?", now="2024-03-02T09:00Z") == [(SPANIEL, [])]


def test_more_recalls_than_places_all_keep_their_meaning(host, sidecar):
    host.call("ingest", "ada", "s", [said(SPANIEL)])
    sidecar.embedding_seconds = 0.1
    with bulk_load(host, sidecar), ThreadPoolExecutor(24) as pool:
        assert list(pool.map(lambda _: answer(host), range(48))) == [[(SPANIEL, [])]] * 48


def test_a_sidecar_that_hangs_holds_twelve_calls_and_no_more(start_host, sidecar):
    host = start_host(HYGM_RECALL_TIMEOUT="60")
    host.call("ingest", "ada", "s", [said(SPANIEL)])
    with ThreadPoolExecutor(20) as pool, bulk_load(host, sidecar):
        sidecar.never_held, sidecar.routes = set(), []
        recalls = [pool.submit(answer, host, "spaniel") for _ in range(20)]
        for recall in islice(as_completed(recalls, 30), 20 - QUESTION_PLACES):
            ((text, (warning,)),) = recall.result()
            assert (text, "[sidecar_busy]" in warning) == (SPANIEL, True)
        assert sidecar.routes == ["/v1/embed"] * QUESTION_PLACES
        assert "[sidecar_busy]" in host.rows("status")[-1]["detail"]
    assert [recall.result() for recall in recalls].count([(SPANIEL, [])]) == QUESTION_PLACES


def test_behind_a_slow_sidecar_recalls_use_the_places_that_ingests_leave_free(start_host, sidecar):
    host = start_host(HYGM_RECALL_TIMEOUT="60")
    host.call("ingest", "ada", "s", [said(SPANIEL)])
    sidecar.routes = []
    sidecar.may_answer.clear()
    with ThreadPoolExecutor(12) as pool:
        recalls = [pool.submit(answer, host) for _ in range(12)]
        try:
            eventually(lambda: len(sidecar.routes) == 12, 30)
        finally:
            sidecar.may_answer.set()
    assert [recall.result() for recall in recalls] == [[(SPANIEL, [])]] * 12


def test_only_a_recall_is_marked_as_a_question(host, sidecar):
    host.call("ingest", "ada", "s", [said("A spaniel came [yesterday|Date]")])
    assert (sidecar.routes, sidecar.questions) == (["/v1/values", "/v1/embed"], [])
    answer(host, "Which dog came yesterday?", now="2024-03-02T09:00Z")
    assert sidecar.questions == ["/v1/values", "/v1/embed"]
