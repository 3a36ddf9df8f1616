"""A model hub on loopback that serves folders, and can be told to misbehave."""

import hashlib
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from stackroom.models.profiles import PROFILES

CHAT_REPO, CHAT_FILE = PROFILES["standard"]["chat"].rsplit("/", 1)
_LARGE = (".safetensors", ".gguf", ".bin")


class MockHub(ThreadingHTTPServer):
    def __init__(self, folders):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos = {
            repo: {
                path.relative_to(folder).as_posix(): path.read_bytes()
                for path in folder.rglob("*")
                if path.is_file()
            }
            for repo, folder in folders.items()
        }
        self.requests = []  # (path, first byte asked for)
        self.corrupt = None  # The name of a file to serve with a wrong byte.
        self.cut_after = None  # Bytes of a file to send before hanging up.
        self.stall = False  # Wait instead of hanging up.
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def downloads(self, suffix=""):
        """The first byte asked for, for each download of a file with this suffix."""
        return [at for path, at in self.requests if "/resolve/" in path and path.endswith(suffix)]

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        hub.requests.append((self.path, start))
        repo, action, name = re.fullmatch(
            r"(?:/api/models)?/([^/]+/[^/]+)/(tree|resolve)/[^/?]+/?(.*)", self.path
        ).groups()
        if repo not in hub.repos:
            self._send(403, b"Forbidden")
        elif action == "tree":
            self._send(200, json.dumps([_entry(*f) for f in hub.repos[repo].items()]).encode())
        else:
            data = hub.repos[repo][name]
            if name == hub.corrupt:
                data = data[:-1] + bytes([data[-1] ^ 1])
            self._send(206 if start else 200, data[start:], hub.cut_after)

    def _send(self, status, body, limit=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[:limit])
        if limit is not None and self.server.stall:
            self.server.stopped.wait()

    def log_message(self, *_):
        pass


def _entry(name, data):
    git_id = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
    entry = {"type": "file", "path": name, "size": len(data), "oid": git_id}
    if name.endswith(_LARGE):  # Git holds only a pointer to these.
        entry |= {"oid": "0" * 40, "lfs": {"oid": hashlib.sha256(data).hexdigest()}}
    return entry
