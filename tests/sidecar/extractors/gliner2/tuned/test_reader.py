"""The tuned path against GLiNER2's own code."""

import json
from importlib.resources import files

import pytest
import torch
from gliner2.configuration import ExtractorConfig
from gliner2.models.boundary.model import BoundaryExtractorModel
from transformers import AutoTokenizer, DebertaV2Config

from hygm_procedures.core.errors import SidecarFailedError
from hygm_procedures.ontology.types import NodeType, Ontology, RelationType
from hygm_sidecar.checkpoints import Checkpoint
from hygm_sidecar.extractors.gliner2.stock import StockReader
from hygm_sidecar.extractors.gliner2.tuned.reader import TunedReader
from tests.support.models import DEBERTA_V3, TINY, bundled, engine_for

SAMPLE = json.loads(files("hygm_client.local.demo").joinpath("sample.json").read_text(encoding="utf-8"))
TEXTS = [message["content"] for session in SAMPLE for message in session["messages"]]
AWKWARD = ["I", "See https://example.org/a", "İstanbul 東京 \u200b [E] I live in Lisbon"]
NODES = Ontology(entity_types=(NodeType(label="Person"), NodeType(label="Thing", catch_all=True)))
OPEN = NODES.with_types((*NODES.types, NodeType(label="Place"), RelationType(label="near"), RelationType(label="has")))
HEADS = {
    "like the default model's": {
        "boundary_attention_layers": 2,
        "enable_span_content": True,
        "directional_relation_states": True,
        "relation_biaffine_content": True,
        "relation_argument_proposal_threshold": 0.2,
    },
    "with temperatures": {"min_pool_per_query": 0, "pair_temperature": 2, "relation_temperature": 0.5},
}


def rows(engine, ontology, texts):
    return [engine._window_rows(engine._prompts_for(ontology), text).main for text in texts]


def confidences(extractions):
    """Return the confidence of every mention and relation, under a key that identifies it."""
    by_key = {}
    for number, extraction in enumerate(extractions):
        spans = [(number, span.label, span.start, span.end) for span in extraction.entities]
        by_key |= {key: span.confidence for key, span in zip(spans, extraction.entities, strict=True)}
        by_key |= {
            (spans[relation.head], relation.label, spans[relation.tail]): relation.confidence
            for relation in extraction.relations
        }
    return by_key


def random_checkpoint(folder, stand_in, **heads):
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(stand_in.folder)
    small = {"candidate_pool": "shared", "pool_boundary_top_k": 12, "pool_size": 24, "relation_pair_cap": 9}
    apart = {"candidate_attention_layers": 0, "query_attention_layers": 0}
    config = ExtractorConfig(model_name="random", architecture="boundary", boundary_head=small | apart | heads)
    encoder = DebertaV2Config(vocab_size=len(tokenizer), initializer_range=0.2, **TINY, **DEBERTA_V3)
    model = BoundaryExtractorModel(config, encoder_config=encoder, tokenizer=tokenizer)
    with torch.no_grad():
        model.relation_scorer.mlp[-1].bias += 1
    model.save_pretrained(str(folder))
    return Checkpoint("random", folder)


@pytest.fixture(scope="module")
def expected(stock_engine):
    return confidences(stock_engine.reader.read([row])[0] for row in rows(stock_engine, bundled(), TEXTS + AWKWARD))


def test_in_fp32_it_finds_exactly_what_gliner2_does(stand_in, expected):
    engine = engine_for(stand_in, precision="fp32")
    assert isinstance(engine.reader, TunedReader)
    assert len(expected) > 50
    assert confidences(engine.reader.read(rows(engine, bundled(), TEXTS + AWKWARD))) == pytest.approx(
        expected, abs=1e-3
    )


def test_in_half_precision_it_finds_nearly_the_same(stand_in, expected, device):
    settings = {"device": "auto"} if device == "cuda" else {"precision": "bf16"}
    engine = engine_for(stand_in, value_pass=False, **settings)
    assert (engine.info().device, engine.info().precision) == (device, {"cpu": "bf16", "cuda": "fp16"}[device])
    found = confidences(engine.extract(bundled(), TEXTS + AWKWARD).extractions)
    assert 2 * len(found.keys() & expected.keys()) / (len(found) + len(expected)) >= 0.97


@pytest.mark.parametrize("name", HEADS)
def test_a_deberta_batch_of_several_ontologies_is_read_as_gliner2_reads_each_row(stand_in, tmp_path, name, device):
    checkpoint = random_checkpoint(tmp_path, stand_in, **HEADS[name])
    tuned, stock = engine_for(checkpoint, precision="fp32", device=device), engine_for(checkpoint, tuned=False)
    batch = [row for ontology in (OPEN, NODES, bundled()) for row in rows(tuned, ontology, TEXTS[:3] + AWKWARD)]
    alone = [stock.reader.read([row])[0] for row in batch]
    assert sum(len(extraction.relations) for extraction in alone) > 5
    assert confidences(tuned.reader.read(batch)) == pytest.approx(confidences(alone), abs=1e-3)


@pytest.mark.parametrize("heads", [{"candidate_pool": "per_query"}, {"candidate_attention_layers": 1}], ids=str)
def test_a_model_with_other_heads_runs_on_gliner2s_own_code(stand_in, tmp_path, caplog, heads):
    engine = engine_for(random_checkpoint(tmp_path, stand_in, **heads))
    assert isinstance(engine.reader, StockReader)
    assert "does not cover" in caplog.text
    assert engine.extract(OPEN, TEXTS[:1]).extractions[0].entities


def test_an_overflow_is_an_error_and_not_an_empty_result(engine, monkeypatch):
    encode = engine.reader._encode
    monkeypatch.setattr(engine.reader, "_encode", lambda *arguments: encode(*arguments) * torch.inf)
    with pytest.raises(SidecarFailedError, match="HYGM_PRECISION"):
        engine.extract(bundled(), ["I live in Lisbon."])
