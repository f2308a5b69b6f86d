"""A sidecar that finds a few known words, and misbehaves on request."""

import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from zlib import crc32

import numpy as np
import pytest

from hygm_procedures import __version__
from hygm_procedures.api.sidecar_messages import (
    Cleared,
    EmbedRequest,
    EmbedResponse,
    ExtractRequest,
    ExtractResponse,
    ModelInfo,
)
from hygm_procedures.api.spans import Extraction, Relation, Span
from hygm_procedures.api.values import ValuesRequest, ValuesResponse

WORDS = {
    "I": ["User"],
    "Ines": ["Person"],
    "Charlie": ["Person"],
    "Graz": ["City", "Location"],
    "Porto": ["City", "Location"],
    "Acme": ["Firm", "Company", "Organization"],
    "Globex": ["Company", "Firm", "Organization"],
    "Rex": ["Pet"],
    "yesterday": ["Date"],
    **{name: ["Location"] for name in ("Ljubljana", "Bergen")},
    **{name: ["Artifact"] for name in ("Kobo", "Brompton", "Kindle")},
    **{name: ["Money"] for name in ("€90", "€1400", "€120")},
    **{name: ["Pet", "Topic"] for name in ("Fido", "Luna", "Milo")},
}
THEMES = [{"dog", "puppy", "spaniel"}, {"home", "live", "moved"}]


def find(ontology, text):
    """A word gets the first of its types that is active. Neighbours get each relation that the text spells."""
    active = {each.label for each in ontology.entity_types}
    spans = [
        Span(label=labels[0], start=word.start(), end=word.end(), confidence=0.9)
        for word in re.finditer(r"€?\w+", text)
        if (labels := [label for label in WORDS.get(word[0], ()) if label in active])
    ]
    relations = [
        Relation(label=each.label, head=index, tail=index + 1, confidence=0.8)
        for index, (head, tail) in enumerate(pairwise(spans))
        for each in ontology.relation_types
        if each.label.replace("_", " ") in text[head.end : tail.start]
        and head.label in (each.start_labels or active)
        and tail.label in (each.end_labels or active)
    ]
    return Extraction(entities=spans, relations=relations)


def _values(request):
    """The real ones, which need no model."""
    from hygm_sidecar import values

    return ValuesResponse(values=list(map(values.read, request.spans)))


def _vector(text):
    """Texts are alike when they share a theme, and otherwise not at all."""
    words = set(re.findall(r"\w+", text.lower()))
    vector = np.array([bool(words & theme) for theme in THEMES] + [0] * 64, "<f4")
    vector[len(THEMES) + crc32(text.encode()) % 64] = 0.1
    return (vector / np.linalg.norm(vector)).tobytes() if vector[: len(THEMES)].any() else bytes(vector.nbytes)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(lambda: ModelInfo(model="scripted", device="cpu", version=__version__))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.routes.append(self.path)
        if self.headers["Hygm-Question"]:
            self.server.questions.append(self.path)
        if self.path == "/v1/values":
            return self._answer(lambda: _values(ValuesRequest.model_validate_json(body)))
        if self.path == "/v1/embed":
            return self._answer(lambda: self._embed(EmbedRequest.model_validate_json(body).texts))
        if self.path == "/v1/cache/clear":
            return self._answer(lambda: Cleared(results=0))
        request = ExtractRequest.model_validate_json(body)
        self.server.texts += request.texts
        if any("POISON" in text for text in request.texts):
            return self.send_error(500)
        if any("FATAL" in text for text in request.texts):
            self.server.reply = 0, ""
        found = [find(request.ontology, text) for text in request.texts]
        return self._answer(lambda: ExtractResponse(model="scripted", extractions=found))

    def _embed(self, texts):
        time.sleep(self.server.embedding_seconds)
        self.server.embedded += texts
        return EmbedResponse(model=self.server.embedding_model, vectors=list(map(_vector, texts)))

    def _answer(self, reply):
        self.server.asked.set()
        if self.path not in self.server.never_held:
            self.server.may_answer.wait(60)
        status, body = self.server.reply or (200, reply().model_dump_json())
        if status:
            self.send_response(status)
            if self.server.promised:
                self.send_header("Content-Length", self.server.promised)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class ScriptedSidecar(ThreadingHTTPServer):
    """Clear `may_answer` to make it hang, except on the routes in `never_held`.

    Set `reply` to a status and a body; status 0 hangs up. `promised` is a length that the body does not have.
    A text with POISON in it fails its request, and one with FATAL makes it hang up from then on.
    `questions` has the routes of the requests that were marked as questions.
    """

    request_queue_size = 64

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked, self.may_answer = threading.Event(), threading.Event()
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.texts, self.routes, self.reply, self.never_held = [], [], None, set()
        self.embedded, self.embedding_model, self.promised = [], "themes", None
        self.questions, self.embedding_seconds = [], 0
        self.asked.clear()
        self.may_answer.set()

    def handle_error(self, *_):
        """A caller that has given up is no error here."""


@pytest.fixture(scope="session")
def scripted_server(external_sidecar_port):
    with ScriptedSidecar(external_sidecar_port) as server:
        yield server
        server.shutdown()


@pytest.fixture
def sidecar(scripted_server):
    scripted_server.reset()
    yield scripted_server
    scripted_server.reset()
