"""Stackroom against LlamaIndex with the same models on the same cores. See docs/measurements.md.

Every time is that of a whole process, and the two take turns. Run it on an idle Linux machine.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from stackroom import Library
from stackroom.evaluation.metrics import f1
from stackroom.evaluation.question_set import load_set

PEER = Path(__file__).with_name("side_by_side_peer.py")
FILINGS = (  # One of each kind.
    "AMCOR_2022_8K_dated-2022-07-01.pdf",
    "BESTBUY_2023_10K.pdf",
    "BESTBUY_2024Q2_10Q.pdf",
    "ULTABEAUTY_2023Q4_EARNINGS.pdf",
)
QUERIES = (
    "How many stores did Best Buy operate at the end of fiscal 2023?",
    "Why did Ulta Beauty's merchandise inventories increase?",
    "Amcor supplemental indentures",
    "Best Buy cash and cash equivalents in the second quarter of fiscal 2024",
)
FITTING_CHUNK = 480  # In the splitter's tokens, of which the embedder's window holds about so many.
TIMED_QUESTIONS = 12
SCORED_QUESTIONS = 50


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # The peak resident set, mapped files included.
    output: str


def run(*command):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3, output.read())


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    peer_command: tuple

    def ours(self, command, name, *arguments):
        library = ("--library", self.work / "ours" / name, "--profile", "compact")
        return run(sys.executable, "-m", "stackroom", command, *library, *arguments)

    def peer(self, command, name, *arguments):
        return run(*self.peer_command, command, self.work / "peer" / name, *arguments)

    def questions(self, count):
        """Of hotpotqa, with both indexes of it ready."""
        question_set = load_set(self.data / "hotpotqa")
        self.ours("ingest", "hotpotqa", question_set.corpus)
        if not (self.work / "peer" / "hotpotqa").exists():
            self.peer("ingest", "hotpotqa", question_set.corpus)
        return question_set.questions[:count]


def show(work, pairs):
    ours, peers = zip(*pairs, strict=True)

    def mean(costs, field):
        return fmean(getattr(cost, field) for cost in costs)

    cells = [
        f"{mean(costs, 'seconds'):.2f} s ({mean(costs, 'cpu_seconds'):.1f} CPU-s)"
        for costs in (ours, peers)
    ]
    ratio = mean(peers, "seconds") / mean(ours, "seconds")
    print(f"| {work} | {' | '.join(cells)} | {ratio:.2f} | load {os.getloadavg()[0]:.1f}")


def ingest(bench):
    """The peer can search nothing until it has finished."""
    folder = bench.work / "filings"
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILINGS:
        shutil.copyfile(bench.data / "financebench" / "corpus" / name, folder / name)
    for name in "words", "filings":
        shutil.rmtree(bench.work / "ours" / name, ignore_errors=True)
    searchable = bench.ours("ingest", "words", folder, "--no-vectors")
    default = bench.peer("ingest", "filings", folder)
    full = bench.ours("ingest", "filings", folder)
    fitted = bench.peer("ingest", "fitted", folder, f"--chunk-size={FITTING_CHUNK}")
    show("Until every file is searchable", [(searchable, default)])
    for name, label, cost in ("filings", "default", default), ("fitted", "fitted", fitted):
        embedded = float(bench.peer("coverage", name).output)
        show(f"Full ingest; the peer's {label} chunks, {embedded:.0%} embedded", [(full, cost)])


def search(bench):
    """In the indexes that `ingest` leaves."""
    pairs = [
        (bench.ours("search", "filings", query), bench.peer("search", "filings", query))
        for query in QUERIES
    ]
    show("`search`", pairs)


def ask(bench):
    """After one run each that is not counted, as it fills the caches of the system and our own."""

    def both(question):
        options = ("--effort=quick", "--no-memory", "--json")
        ours = bench.ours("ask", "hotpotqa", question.text, *options)
        return ours, bench.peer("ask", "hotpotqa", question.text)

    questions = bench.questions(TIMED_QUESTIONS)
    _, *pairs = map(both, [questions[0], *questions])
    show("`ask --effort quick`", pairs)
    written = [pair for pair in pairs if json.loads(pair[0].output)["usage"]["output_tokens"]]
    if written:
        show(f"The {len(written)} of {len(pairs)} for which our chat model wrote", written)
    peaks = (f"{max(cost.megabytes for cost in side):.0f} MB" for side in zip(*pairs, strict=True))
    print("| Peak memory of `ask` |", " | ".join(peaks), "|")


def quality(bench):
    """One process a side. The peer's answers are kept, as no change to Stackroom moves them."""
    questions = bench.questions(SCORED_QUESTIONS)
    kept = bench.work / "peer" / "answers.jsonl"
    if not kept.exists():
        kept.write_text(bench.peer("ask", "hotpotqa", "\n".join(q.text for q in questions)).output)
    with Library(bench.work / "ours" / "hotpotqa", profile="compact") as library:
        # The writer words the sentences, and has no say in the short answer.
        ours = [
            library.ask(question.text, effort="quick", memory=False, write=False).answer or ""
            for question in questions
        ]
    for side, answers in ("ours", ours), ("peer", map(json.loads, kept.read_text().splitlines())):
        pairs = list(zip(answers, questions, strict=True))
        score = fmean(max(f1(given, right) for right in q.answers) for given, q in pairs)
        holds = fmean(any(a.lower() in given.lower() for a in q.answers) for given, q in pairs)
        print(f"{side}: F1 {100 * score:.1f}; {holds:.0%} of answers hold the accepted one")


def main():
    parts = {part.__name__: part for part in (ask, ingest, search, quality)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the question sets.")
    parser.add_argument("work", type=Path, help="Keeps both sides' indexes between runs.")
    parser.add_argument("--peer", required=True, help="The Python of the peer's environment.")
    parser.add_argument("--embedder", required=True, help="A folder that holds e5-small-v2.")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Neither side should compile at each start.
    models = Library(profile="compact").list_models()
    chat = next(model for model in models if model.active and model.role == "chat")
    gguf = next(Path(chat.path).glob("*.gguf"))
    peer = (arguments.peer, PEER, f"--embedder={arguments.embedder}", f"--gguf={gguf}")
    bench = Bench(arguments.data.resolve(), arguments.work.resolve(), peer)
    for name in arguments.only or parts:
        parts[name](bench)


if __name__ == "__main__":
    main()
