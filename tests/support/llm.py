"""An OpenAI-compatible endpoint that gives the replies that a test sets."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def completion(content, finish_reason="stop", refusal=None, prompt_tokens=None, **fields):
    """Return the status and the body of a successful reply. A dict as `content` is sent as JSON text."""
    text = json.dumps(content) if isinstance(content, dict) else content
    message = {"role": "assistant", "content": text, "refusal": refusal, **fields}
    usage = {"prompt_tokens": prompt_tokens} if prompt_tokens else None
    return 200, json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.asked = self.path, self.headers, request
        server.bodies.append(request)
        reply = server.first.pop(0) if server.first else server.reply
        status, body = reply(request) if callable(reply) else reply
        if status == "hang":
            server.test_is_over.wait(30)
        elif status != "hang up":
            self._send(status, body)

    def do_GET(self):
        self.server.bodies.append(None)
        self.send_error(self.server.get_status)

    def _send(self, status, body):
        self.send_response(status)
        if status != 200 and self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        if self.server.location:
            self.send_header("Location", self.server.location)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class ScriptedLlm(ThreadingHTTPServer):
    """Gives the replies in `first`, one to a request, and `reply` from then on.

    A reply is a status and a body, or a function that returns them for a request's body. The status may also be
    "hang" or "hang up". `retry_after` and `location` are sent as those headers. A GET gets `get_status`.
    `asked` has the last request's path, headers and body, and `bodies` has every request's body.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.first = []
        self.retry_after = "0"
        self.location = None
        self.get_status = 405
        self.bodies = []
        self.test_is_over = threading.Event()


@pytest.fixture
def llm():
    with ScriptedLlm() as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield server
        server.test_is_over.set()
        server.shutdown()
