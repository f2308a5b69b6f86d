"""Fixtures and helpers for tests that run a real GLiNER2 checkpoint."""

import string

import pytest
from filelock import FileLock
from prometheus_client import REGISTRY

from hygm_client.local import temp_servers
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import STAND_IN, Settings
from hygm_procedures.ontology.sources import starting_catalog
from hygm_sidecar.checkpoints import locate

TEXT = "I live in Lisbon, and the weather is nice here."
FACT = ("I", "lives_in", "Lisbon")
TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 256,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
}


def bundled(name="default"):
    """Return the active types of a bundled ontology."""
    return starting_catalog(name).active


def facts(extraction, text):
    """Return an extraction's relations as (head's text, label, tail's text)."""
    spans = [text[span.start : span.end] for span in extraction.entities]
    return {(spans[relation.head], relation.label, spans[relation.tail]) for relation in extraction.relations}


def counted(metric, **labels):
    """Return the value of a Prometheus metric in this process."""
    return REGISTRY.get_sample_value(metric, labels) or 0


def engine_for(checkpoint, **settings):
    """Return an engine that runs on the CPU and has no cache, unless the settings say otherwise."""
    from hygm_sidecar.extractors.gliner2.engine import Engine

    return Engine(checkpoint, Settings(**{"device": "cpu", "result_cache_mb": 0} | settings))


def save_tiny_verifier(folder, labels=("entailment", "neutral", "contradiction")):
    """Save a classifier with these labels, and return its folder's path. Its weights are random, but always alike."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    pieces = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *pieces]
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    config = BertConfig(vocab_size=len(tokens), id2label=dict(enumerate(labels)), initializer_range=0.3, **TINY)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        BertForSequenceClassification(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_verifier(tmp_path_factory):
    """Return the folder of a verifier that loads at once, and whose scores mean nothing."""
    return save_tiny_verifier(tmp_path_factory.mktemp("verifier") / "tiny-verifier")


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    """Return the stand-in's checkpoint, after training it if it is not in the cache."""
    from hygm_client.local.models import ensure_stand_in

    settings = Settings.from_env(model=STAND_IN)
    # The suite runs in several processes, and only one of them should train it.
    with FileLock(tmp_path_factory.getbasetemp().parent / "stand-in.lock"):
        ensure_stand_in(settings)
    return locate(settings)


@pytest.fixture(scope="session")
def default_model():
    try:
        return locate(Settings.from_env())
    except ModelUnavailableError as error:
        pytest.skip(f"the default model's weights cannot be had: {error}")


@pytest.fixture(scope="session")
def real_verifier():
    """Return the default verifier, running in this process."""
    from hygm_sidecar.verification import EntailmentVerifier

    try:
        return EntailmentVerifier(Settings(device="cpu"))
    except ModelUnavailableError as error:
        pytest.skip(f"the default verifier's weights cannot be had: {error}")


@pytest.fixture(scope="session")
def engine(stand_in):
    return engine_for(stand_in)


@pytest.fixture(scope="session")
def stock_engine(stand_in):
    return engine_for(stand_in, tuned=False)


@pytest.fixture(scope="session")
def real_sidecar(stand_in):
    with temp_servers.sidecar(STAND_IN, {"HYGM_VERIFIER": "off"}) as url:
        yield url
