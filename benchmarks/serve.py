"""The web reader's response times, over HTTP.

python benchmarks/serve.py busy LIBRARY [--profile P]        a search and a page, beside a long job
python benchmarks/serve.py evidence LIBRARY [--profile P]    a question's first evidence
python benchmarks/serve.py register [--documents N]          a synthetic library, with no models

LIBRARY is one of sample_corpus/corpus. It is copied without its memory, so no answer is recalled.
"""

import argparse
import datetime
import hashlib
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import httpx2

from stackroom.core.elements import Description, Element
from stackroom.index.contents import Outcome
from stackroom.index.ledger import Root
from stackroom.index.store import open_store

SAMPLE = Path(__file__).parent.parent / "sample_corpus" / "questions.jsonl"
QUESTIONS = [json.loads(line)["question"] for line in SAMPLE.read_text("utf-8").splitlines()]
QUERIES = ("cable repair cost", "who owns the tug", "seal counts", "turbine warranty")
TOPIC = "The cable failure and its cost"
SAMPLES, ROUNDS = 20, 5
PAUSE_SECONDS = 0.4  # Between requests, so that the long job is in mid-step when one comes.
POLL_SECONDS = 0.05


@contextmanager
def server(library, *options):
    command = [sys.executable, "-m", "stackroom", "serve", "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen([*command, "-L", library, *options], stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            base = f"{url.partition('/?')[0]}/api"
            with httpx2.Client(base_url=base, timeout=600, trust_env=False) as http:
                http.get(url)
                yield http
        finally:
            process.terminate()


def call(http, path, **body):
    return (http.post(path, json=body) if body else http.get(path)).raise_for_status()


def timed(action, *args, **options):
    started = time.perf_counter()
    action(*args, **options)
    return time.perf_counter() - started


def summary(seconds):
    return (
        f"{median(seconds) * 1000:.0f} ms (nine in ten: {quantiles(seconds, n=10)[-1] * 1000:.0f})"
    )


def jobs(http):
    return call(http, "/state").json()["jobs"]


def ask(http, question):
    """The seconds to its first evidence, and to its answer."""
    started, first = time.perf_counter(), None
    id = call(http, "/questions", question=question).json()["id"]
    while job := next((each for each in jobs(http) if each["id"] == id), None):
        if not first and job["progress"] and job["progress"]["hits"]:
            first = time.perf_counter() - started
        time.sleep(POLL_SECONDS)
    whole = time.perf_counter() - started
    return first or whole, whole


def start_report(http):
    id = call(http, "/reports", topic=TOPIC, length="long").json()["id"]
    while not (outline := call(http, f"/reports/{id}").json()["result"]):
        time.sleep(POLL_SECONDS)
    call(http, f"/reports/{id}/write", headings=outline["headings"])


def start_grid(http):
    call(http, "/grids", questions=[{"question": each} for each in QUESTIONS[:16]])


def sample(http, requests, times, start=None):
    """With `start`, only those requests count that the long job outlasted."""
    wanted = len(times["search"]) + SAMPLES // ROUNDS
    for name, request in requests.items():
        while len(times[name]) < wanted:
            if start and not jobs(http):
                start(http)
            time.sleep(PAUSE_SECONDS)
            seconds = timed(request, len(times[name]))
            if not start or jobs(http):
                times[name].append(seconds)
    while running := jobs(http):
        http.post(f"/jobs/{running[0]['id']}/stop", json={})
        time.sleep(POLL_SECONDS)


def busy(http):
    """Idle and busy take turns, so that the machine's other load falls on both alike."""
    (line,) = call(http, "/register", match="cable-fault").json()["documents"]
    requests = {
        "search": lambda n: call(http, "/search", query=QUERIES[n % len(QUERIES)]),
        "page": lambda n: call(http, f"/documents/{line['sha256']}/pages/{n % 3 + 1}"),
    }
    requests["page"](0)
    starts = {"idle": None, "report": start_report, "grid": start_grid}
    times = {job: {name: [] for name in requests} for job in starts}
    for _, (job, start) in itertools.product(range(ROUNDS), starts.items()):
        sample(http, requests, times[job], start)
    for name, job in itertools.product(requests, ("report", "grid")):
        idle, beside = times["idle"][name], times[job][name]
        print(
            f"{name}: idle {summary(idle)}; beside a {job} {summary(beside)}; "
            f"ratio {median(beside) / median(idle):.2f} (target 2)"
        )


def evidence(http):
    answers = [ask(http, question) for question in QUESTIONS[::6]]
    shares = [first / whole for first, whole in answers]
    print(
        f"{len(answers)} questions: first evidence {median(f for f, _ in answers):.2f} s, "
        f"answer {median(w for _, w in answers):.1f} s; share {median(shares):.2f}, "
        f"at most {max(shares):.2f} (target 0.20)"
    )


def on_a_copy(measure, library, profile, scratch):
    without = shutil.ignore_patterns("memory*", "history")
    copy = shutil.copytree(library, scratch / "copy", ignore=without)
    with server(copy, *(["--profile", profile] if profile else [])) as http:
        ask(http, QUESTIONS[10])  # Loads the models.
        measure(http)


def register(documents, scratch):
    with open_store(scratch / "library", write=True, create=True) as store:
        store.ledger.save_root(Root(name="archive", path=scratch, device=""))
        store.ledger.follow("archive", "")
        for n in range(documents):
            date = datetime.date(2000 + n % 25, 1 + n % 12, 1)
            about = Description(title=f"Survey {n * 7919 % documents} of berth {n % 97}", date=date)
            sha256 = hashlib.sha256(str(n).encode()).hexdigest()
            content = store.contents.add(Outcome(state="read"), sha256, "text", about)
            store.contents.add_element(content, 0, Element(kind="text", text=about.title))
            store.ledger.link("archive", f"client-{n % 500}/survey-{n}.txt", content, None)
        store.commit()
    time.sleep(3)  # A library that has only just changed is read a second time.
    started = time.perf_counter()
    with server(scratch / "library") as http:
        print(f"{documents:,} documents: ready in {time.perf_counter() - started:.1f} s")
        for name, body in {
            "a page of it": {"start": documents // 2},
            "by words": {"match": "berth 42"},
            "by folder and date": {"folder": "archive/client-7", "after": "2005"},
            "by title": {"order": "title"},
        }.items():
            seconds = [timed(call, http, "/register", **body) for _ in range(SAMPLES)]
            print(f"{name}: {summary(seconds)}")
        edit = timed(
            lambda: http.put(f"/documents/{sha256}", json={"title": "A"}).raise_for_status()
        )
        print(f"correcting a title: {edit:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=["busy", "evidence", "register"])
    parser.add_argument("library", type=Path, nargs="?")
    parser.add_argument("--profile")
    parser.add_argument("--documents", type=int, default=50_000)
    given = parser.parse_args()
    if given.what != "register" and not given.library:
        parser.error(f"{given.what} needs a library")
    with tempfile.TemporaryDirectory() as folder:
        if given.what == "register":
            register(given.documents, Path(folder))
        else:
            measure = busy if given.what == "busy" else evidence
            on_a_copy(measure, given.library, given.profile, Path(folder))
