"""A turn with a blob is stored whole, and only its language is embedded."""

import numpy as np

from hygm_procedures.core.schema import VECTORS
from hygm_procedures.recall import vectors
from hygm_procedures.recall.passages import bounds_of
from tests.support.blobs import BASE64
from tests.support.working import drain

BEFORE, AFTER = "My spaniel chewed this:", "We moved last year."
TEXT = f"{BEFORE}\n{BASE64}\n{AFTER}"


def test_only_the_language_around_a_blob_is_embedded_and_recall_finds_it(host, sidecar):
    host.call("ingest", "ada", "s", [{"text": TEXT}])
    assert [text for text in sidecar.embedded if text] == [BEFORE, AFTER]
    assert host.picture().node(text=TEXT)
    for question, sentence in [("dog", BEFORE), ("home", AFTER)]:
        row = host.call("recall", "ada", question)
        assert (sentence in row["text"], row["warnings"]) == (True, [])
    assert host.check("ada") == {}


def test_a_turn_that_is_all_blob_has_a_vector_of_zeros_for_each_passage_and_needs_no_reindex(start_host, real_sidecar):
    host = start_host(HYGM_SIDECAR_URL=real_sidecar)
    assert host.call("ingest", "ada", "s", [{"text": BASE64}])["mentions"] == 0
    packed = host.picture().node(text=BASE64).properties[VECTORS]
    assert len(bounds_of(BASE64)) == 63, "vectors that are already stored follow these passages"
    assert np.array_equal(vectors.unpack(packed, 63), np.zeros((63, 384)))
    assert host.call("reindex", "ada")["turns"] == 0
    assert host.check("ada") == {}


def test_the_worker_embeds_no_blob_either(client, sidecar):
    client.enqueue("ada", "s", [{"text": TEXT}])
    drain(client, sidecar)
    assert [text for text in sidecar.embedded if text] == [BEFORE, AFTER]


def test_a_blob_in_a_question_is_not_embedded(host, sidecar):
    host.call("ingest", "ada", "s", [{"text": BEFORE}])
    assert host.rows("recall", "ada", BASE64) == []
    assert host.call("recall", "ada", f"{BASE64} Is that my dog?")["text"] == BEFORE
    assert sidecar.embedded == [BEFORE, "Is that my dog?"]
