"""Using the server as its page does, without a browser."""

import threading
import time

import httpx2

from stackroom.core.control import checkpoint

PATIENCE = 120  # Seconds, which only a failing test uses up.


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Gate:
    """Holds a scripted model in mid-call, where it can be stopped as a real one can."""

    def __init__(self, model, method, cue=""):
        self.reached, self.open = threading.Event(), threading.Event()
        call = getattr(model, method)

        def held(*args, **options):
            while cue in repr(args) and not self.open.is_set():
                self.reached.set()
                checkpoint()
                self.open.wait(0.01)
            return call(*args, **options)

        setattr(model, method, held)

    def wait(self):
        assert self.reached.wait(PATIENCE)


class Tab:
    def __init__(self, url):
        self.url = url
        self.origin = url.partition("/?")[0]
        self.http = httpx2.Client(base_url=self.origin, timeout=PATIENCE, trust_env=False)
        self.http.get(url)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.http.close()

    def raw(self, path, method="GET", **body):
        sent = {"json": body} if method in ("POST", "PUT") else {}
        return self.http.request(method, f"/api{path}", **sent)

    def call(self, path, method="GET", /, **body):
        sent = {"json": body} if method in ("POST", "PUT") else {}
        response = self.http.request(method, f"/api{path}", **sent)
        assert response.is_success, response.text
        return response.json()

    def post(self, path, /, **body):
        return self.call(path, "POST", **body)

    def settle(self):
        until(lambda: not self.call("/state")["jobs"])

    def turns(self, question):
        return self.call(f"/conversations/{question['parent']}")["turns"]

    def answered(self, question, **options):
        asked = self.post("/questions", question=question, **options)
        until(lambda: self.turns(asked)[-1]["state"] not in ("waiting", "running"))
        return self.turns(asked)[-1]

    def start_report(self, topic, headings=None, **options):
        id = self.post("/reports", topic=topic, **{"length": "short"} | options)["id"]
        proposed = until(lambda: self.call(f"/reports/{id}")["result"])["headings"]
        self.post(f"/reports/{id}/write", headings=headings or proposed)
        return id

    def start_grid(self, *questions):
        return self.post("/grids", questions=[{"question": each} for each in questions])["id"]

    def rows(self, grid):
        return {row["doc"]: row for row in self.call(f"/grids/{grid}")["result"]["rows"]}
