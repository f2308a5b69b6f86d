"""The model reads the language around a blob, and not the blob."""

import pytest

from hygm_procedures.api.spans import Extraction, Relation, Span
from tests.support.blobs import BASE64, BLOBS
from tests.support.models import FACT, TEXT, bundled, counted, facts


def read(engine, text):
    """Return the extraction, and the number of windows that it took."""
    before = counted("hygm_windows_total", reading="main", source="model")
    (extraction,) = engine.extract(bundled(), [text]).extractions
    return extraction, counted("hygm_windows_total", reading="main", source="model") - before


def test_a_blob_alone_gives_no_mention_and_costs_the_model_nothing(engine):
    extraction, windows = read(engine, BASE64)
    assert (len(extraction.entities), windows) == (0, 0)


@pytest.mark.parametrize("kind", ["base64", "data URI", "PEM", "hex", "minified JSON"])
@pytest.mark.parametrize("layout", ["{prose}\n{blob}", "{blob}\n{prose}"])
def test_prose_beside_a_blob_takes_one_window_and_keeps_its_fact(engine, kind, layout):
    text = layout.format(prose=TEXT, blob=BLOBS[kind])
    extraction, windows = read(engine, text)
    assert windows == 1
    assert FACT in facts(extraction, text)


def test_a_sentence_is_read_across_a_blob_on_either_path(engine, stock_engine):
    text = TEXT.replace(" in ", f" {BASE64} in ")
    for reader in (engine, stock_engine):
        assert FACT in facts(read(reader, text)[0], text)


def test_a_span_that_bridges_a_blob_ends_before_it_and_keeps_its_relation(engine, monkeypatch):
    def bridge(rows):
        spans = [Span(label="User", start=0, end=1), Span(label="Location", start=10, end=len(rows[0].text))]
        spans = [span.model_copy(update={"confidence": 0.9}) for span in spans]
        return [Extraction(entities=spans, relations=[Relation(label="lives_in", head=0, tail=1, confidence=0.9)])]

    monkeypatch.setattr(engine.reader, "read", bridge)
    text = f"I live in Lisbon {BASE64[:500]} Portugal"
    assert facts(read(engine, text)[0], text) == {FACT}
