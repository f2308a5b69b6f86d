"""An OpenAI-compatible endpoint that gives a set reply, after those in `first`.

The reply may be a function of the request's body. `bodies` has every request's, and `location` is a redirect's target.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def completion(content, finish_reason="stop", refusal=None, prompt_tokens=None, **fields):
    text = json.dumps(content) if isinstance(content, dict) else content
    message = {"role": "assistant", "content": text, "refusal": refusal, **fields}
    usage = prompt_tokens and {"prompt_tokens": prompt_tokens}
    return 200, json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


@pytest.fixture
def llm():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked = self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.bodies.append(server.asked[2])
            reply = server.first.pop(0) if server.first else server.reply
            status, body = reply(server.asked[2]) if callable(reply) else reply
            if status == "hang":
                over.wait(30)
            elif status != "hang up":
                self.send_response(status)
                if status != 200 and server.retry_after:
                    self.send_header("Retry-After", server.retry_after)
                if server.location:
                    self.send_header("Location", server.location)
                self.end_headers()
                self.wfile.write(body.encode())

        def do_GET(self):
            server.bodies.append(None)
            self.send_error(405)

        def log_message(self, *_):
            pass

    over = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.first, server.retry_after = [], "0"
        server.bodies, server.location = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        over.set()
        server.shutdown()
