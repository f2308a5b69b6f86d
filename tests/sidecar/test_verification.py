import shutil
from concurrent.futures import Future
from threading import Event

import pytest
import torch
from fastapi.testclient import TestClient
from transformers import AutoModel

from hygm_client import Client, errors
from hygm_client.local import temp_servers
from hygm_procedures.api.sidecar_messages import Pair
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_sidecar.app import create_app
from hygm_sidecar.hardware import choose_plan
from hygm_sidecar.verification import MAX_TOKENS, EntailmentVerifier
from tests.support.command import hygm_in_process
from tests.support.models import TEXT, bundled, counted, save_tiny_verifier
from tests.support.working import eventually

PAIR = Pair(premise="I moved to Graz last year.", hypothesis="I live in Graz.")
PAIRS = [Pair(premise=f"I moved to Graz{' ok' * number}.", hypothesis="I live in Graz.") for number in range(24)]


def verifier_for(folder, **settings):
    return EntailmentVerifier(Settings(**{"verifier": str(folder), "device": "cpu", "precision": "fp32"} | settings))


def entailments(verifier, pairs):
    return [score.entailment for score in verifier.verify(pairs).scores]


def resolved(value):
    future = Future()
    future.set_result(value)
    return future


def serving(engine, verifier_loading):
    return TestClient(create_app(resolved(engine), None, verifier_loading=verifier_loading))


def verify(http, *pairs):
    return http.post("/v1/verify", json={"pairs": [pair.model_dump() for pair in pairs]})


def extract(http):
    return http.post("/v1/extract", json={"ontology": bundled().as_document(), "texts": [TEXT]})


def test_the_order_of_the_labels_is_read_from_the_config_in_any_case(tiny_verifier, tmp_path):
    reversed_labels = save_tiny_verifier(tmp_path, ("CONTRADICTION", "Neutral", "ENTAILMENT"))
    (score,) = verifier_for(tiny_verifier).verify([PAIR]).scores
    (swapped,) = verifier_for(reversed_labels).verify([PAIR]).scores
    assert (swapped.contradiction, swapped.entailment) == (score.entailment, score.contradiction)
    assert score.entailment != score.contradiction


def test_a_model_with_two_labels_contradicts_nothing(tmp_path):
    (first,) = verifier_for(save_tiny_verifier(tmp_path / "a", ("entailment", "not_entailment"))).verify([PAIR]).scores
    (second,) = verifier_for(save_tiny_verifier(tmp_path / "b", ("not_entailment", "entailment"))).verify([PAIR]).scores
    assert first.entailment + second.entailment == pytest.approx(1)
    assert first.contradiction == second.contradiction == 0


def test_a_classifier_of_something_else_is_refused(tmp_path):
    with pytest.raises(ModelUnavailableError, match=r"not an entailment model.* negative, positive; set HYGM_VERIFIER"):
        verifier_for(save_tiny_verifier(tmp_path, ("NEGATIVE", "POSITIVE")))


def drop_the_classifier(folder):
    AutoModel.from_pretrained(folder).save_pretrained(folder.parent / "encoder")
    shutil.copy(folder.parent / "encoder/model.safetensors", folder)


def drop_the_tokenizer(folder):
    for path in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
        path.unlink()


def truncate_the_weights(folder):
    (folder / "model.safetensors").write_bytes(b"\0" * 4)


@pytest.mark.parametrize("damage", [drop_the_classifier, drop_the_tokenizer, truncate_the_weights, shutil.rmtree])
def test_a_damaged_folder_is_an_error_and_never_a_random_model(tiny_verifier, tmp_path, damage):
    folder = shutil.copytree(tiny_verifier, tmp_path / "copy")
    damage(folder)
    with pytest.raises(ModelUnavailableError, match="set HYGM_VERIFIER"):
        verifier_for(folder)


def test_pairs_share_batches_and_score_as_they_do_alone(tiny_verifier):
    verifier = verifier_for(tiny_verifier, result_cache_mb=0)
    alone = [entailments(verifier, [pair])[0] for pair in PAIRS]
    batches = counted("hygm_verifier_batch_seconds_count")
    assert entailments(verifier, PAIRS) == pytest.approx(alone, abs=1e-4)
    assert counted("hygm_verifier_batch_seconds_count") - batches < len(PAIRS) / 3
    assert max(alone) - min(alone) > 0.01


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_gpu_scores_as_a_cpu_does(tiny_verifier):
    on_a_gpu = verifier_for(tiny_verifier, device="cuda", precision="auto")
    assert entailments(on_a_gpu, PAIRS) == pytest.approx(entailments(verifier_for(tiny_verifier), PAIRS), abs=0.02)


def test_empty_huge_and_odd_texts_are_scored(tiny_verifier):
    texts = ["", " \n", "word " * 200_000, "x" * 1_000_000, "[SEP] </s> \0 🙂 東京 \ud83d"]
    pairs = [Pair(premise=premise, hypothesis=hypothesis) for premise in texts for hypothesis in texts]
    verifier = verifier_for(tiny_verifier)
    assert len(entailments(verifier, pairs)) == len(pairs)
    assert entailments(verifier, []) == []


def test_a_pair_is_scored_once_until_the_cache_is_cleared(engine, tiny_verifier):
    def pairs_by_source():
        return [counted("hygm_verifier_pairs_total", source=source) for source in ("model", "cache")]

    http = serving(engine, resolved(verifier_for(tiny_verifier, verifier_threshold=0.6)))
    from_model, from_cache = pairs_by_source()
    answered = counted("hygm_verifier_requests_total", outcome="answered")
    reply = verify(http, PAIR, PAIRS[0], PAIR).json()
    assert (reply["model"], reply["threshold"]) == ("tiny-verifier", 0.6)
    assert verify(http, PAIR).json()["scores"] == reply["scores"][:1] == reply["scores"][2:]
    assert pairs_by_source() == [from_model + 2, from_cache + 2]

    assert http.post("/v1/cache/clear").json() == {"results": 2}
    verify(http, PAIR)
    assert pairs_by_source() == [from_model + 3, from_cache + 2]
    assert counted("hygm_verifier_requests_total", outcome="answered") == answered + 3
    assert "hygm_verifier_request_seconds_bucket" in http.get("/metrics").text


def test_overload_is_refused_and_what_is_cancelled_leaves_the_queue(engine, tiny_verifier):
    verifier = verifier_for(tiny_verifier, queue_tokens=1)
    http = serving(engine, resolved(verifier))
    verify(http, PAIR)
    released, blocked_batches = Event(), []

    def block(*_):
        blocked_batches.append(None)
        released.wait(30)

    verifier._model.register_forward_pre_hook(block)
    threads = choose_plan(Settings(device="cpu")).concurrent_batches
    try:
        job = verifier.submit([Pair(premise="a " * MAX_TOKENS, hypothesis="b" * number) for number in range(1, 20)])
        eventually(lambda: len(blocked_batches) == threads)
        assert counted("hygm_verifier_queued_tokens")
        refused = verify(http, PAIRS[0])
        assert refused.status_code == 429
        assert "waiting for the verifier" in refused.json()["detail"]
        assert counted("hygm_verifier_requests_total", outcome="sidecar_busy")
        assert verify(http, PAIR).status_code == extract(http).status_code == 200
        job.done.cancel()
        assert not counted("hygm_verifier_queued_tokens")
    finally:
        released.set()
    assert verify(http, PAIRS[0]).status_code == 200


def test_nothing_is_extracted_or_verified_until_the_verifier_has_loaded(engine, tiny_verifier):
    loading = Future()
    http = serving(engine, loading)
    for reply in (http.get("/ready"), http.get("/v1/model"), extract(http), verify(http, PAIR)):
        assert reply.status_code == 503
        assert "HYGM_VERIFIER" in reply.json()["detail"]
    loading.set_result(verifier_for(tiny_verifier))
    assert http.get("/ready").status_code == verify(http, PAIR).status_code == 200
    assert http.get("/v1/model").json()["verifier"] == "tiny-verifier"


def test_with_the_verifier_off_there_is_no_model_and_no_score(engine):
    http = serving(engine, None)
    assert verify(http, PAIR).json() == {"model": None, "threshold": 0, "scores": []}
    assert http.get("/v1/model").json()["verifier"] is None


def test_after_a_failed_load_the_sidecar_stays_up_and_everything_names_the_setting(stand_in, start_server, tmp_path):
    verifier = save_tiny_verifier(tmp_path / "moods", ("sad", "glad"))
    with temp_servers.sidecar(STAND_IN, {"HYGM_VERIFIER": verifier}) as url:
        uri = start_server(HYGM_SIDECAR_URL=url)
        hygm_in_process("setup", "--uri", uri)
        with Client.connect(uri) as client:
            with pytest.raises(errors.SidecarUnavailableError, match="verifier did not load; set HYGM_VERIFIER"):
                client.ingest("ada", "monday", [{"text": TEXT}])
            assert client.query("MATCH (t:Turn) RETURN t") == []
        cause = "[model_unavailable] moods is not an entailment model"
        assert f"verifier failed {cause}" in " ".join(hygm_in_process("doctor", "--uri", uri, status=1).split())
        assert cause in hygm_in_process("preview", "-", stdin='[{"text": "Hi"}]', status=1, HYGM_SIDECAR_URL=url)


def test_the_default_verifier_tells_what_was_said_from_what_was_not(real_verifier):
    premises = ["I live in Graz.", "I keep my shoes in a box from Graz.", "I do not live in Graz."]
    reply = real_verifier.verify([Pair(premise=premise, hypothesis="I live in Graz.") for premise in premises])
    said, unsaid, denied = reply.scores
    assert said.entailment > reply.threshold > unsaid.entailment
    assert denied.contradiction > reply.threshold
