"""Replies for the LLM extractor, and a sidecar that runs it against the scripted LLM."""

import json
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import uvicorn

from hygm_client.local.temp_servers import LOOPBACK, free_port
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.settings import LLM, Settings
from hygm_sidecar.app import create_app
from hygm_sidecar.server import load_engine
from tests.support.llm import completion
from tests.support.working import eventually


def fact(head, relation, tail, sentence=""):
    """Return a fact of a reply. `head` and `tail` are written as "Oslo|Location"."""
    (head, head_type), (tail, tail_type) = head.split("|"), tail.split("|")
    ends = {"head": head, "head_type": head_type, "tail": tail, "tail_type": tail_type}
    return {"sentence": sentence, "relation": relation, **ends}


def content(*facts, others=()):
    """Return the content of a reply. `others` are the entities in no fact, written as a fact's ends are."""
    entities = [dict(zip(("text", "type"), entity.split("|"), strict=True)) for entity in others]
    return {"facts": list(facts), "other_entities": entities}


def reply(*facts, others=()):
    return completion(content(*facts, others=others))


def text_in(body):
    """Return the text that a request asks the LLM about."""
    return json.loads(body["messages"][-1]["content"])["text"]


def _loaded(model):
    loading = Future()
    loading.set_result(model)
    return loading


@pytest.fixture
def start_llm_sidecar(llm, sidecar):
    """Yield a function that serves the LLM extractor from this process, with these settings and this verifier.

    The function returns the sidecar's `url`, and a `client` of it. Its embeddings are those of the scripted sidecar.
    """
    embedder = Sidecar(Settings(sidecar_url=sidecar.url))
    with ExitStack() as stack:

        def start(verifier=None, **settings):
            engine = load_engine(Settings(**{"model": LLM, "llm_url": llm.url, "llm_model": "small"} | settings))
            app = create_app(_loaded(engine), embedder, verifier_loading=verifier and _loaded(verifier))
            port = free_port()
            server = uvicorn.Server(uvicorn.Config(app, LOOPBACK, port, log_config=None))
            stack.enter_context(ThreadPoolExecutor(1)).submit(server.run)
            stack.callback(setattr, server, "should_exit", True)
            eventually(lambda: server.started)
            url = f"http://{LOOPBACK}:{port}"
            return SimpleNamespace(url=url, client=Sidecar(Settings(sidecar_url=url)))

        yield start
