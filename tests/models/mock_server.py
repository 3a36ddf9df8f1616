"""An OpenAI-compatible server on loopback, which gives the replies it is told to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(text, *, finish="stop", logprobs=None, usage=None, **message):
    choice = {"message": {"content": text, **message}, "finish_reason": finish}
    return {"choices": [choice | {"logprobs": logprobs and {"content": logprobs}}], "usage": usage}


class MockServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models = [{"id": "only"}]
        self.tags = None  # Ollama's own list of models.
        self.answer = lambda body: (200, reply("Hello."))  # None hangs up.
        self.headers = {}
        self.requests = []  # (path, headers, body)
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def gives(self, content, status=200):
        self.answer = lambda body: (status, content)

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        if self.path.endswith("/models"):
            self._send(200, {"data": self.server.models})
        elif self.path == "/api/tags" and self.server.tags is not None:
            self._send(200, {"models": self.server.tags})
        else:
            self._send(404, b"")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        if answer := self.server.answer(body):
            self._send(*answer)

    def _send(self, status, content):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **self.server.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass
