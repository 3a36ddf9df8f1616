"""Stackroom against LlamaIndex with the same models on the same cores. See docs/measurements.md.

The two take turns, with the standard profile's models. Run it on an idle Linux machine.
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
from statistics import fmean, median

from benchmarks import answers
from stackroom import Library

PEER = Path(__file__).with_name("side_by_side_peer.py")
FILINGS = (  # Of each kind, and 554 pages in all.
    "AMCOR_2022_8K_dated-2022-07-01.pdf",
    "AMCOR_2023_10K.pdf",
    "BESTBUY_2023_10K.pdf",
    "BESTBUY_2024Q2_10Q.pdf",
    "JOHNSON_JOHNSON_2022_10K.pdf",
    "ULTABEAUTY_2023Q4_EARNINGS.pdf",
    "VERIZON_2022_10K.pdf",
)
QUERIES = (
    "How many stores did Best Buy operate at the end of fiscal 2023?",
    "Why did Ulta Beauty's merchandise inventories increase?",
    "Amcor supplemental indentures",
    "Best Buy cash and cash equivalents in the second quarter of fiscal 2024",
)
FITTING_CHUNK = 480  # In the splitter's tokens, of which the embedder's window holds about so many.
COLD_QUESTIONS = 3  # Of each set.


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
    filings: Path
    work: Path
    peer_command: tuple
    sets: list[Path]
    most: int

    def ours(self, command, name, *arguments):
        library = ("--library", self.work / "ours" / name, "--profile", "standard")
        return run(sys.executable, "-m", "stackroom", command, *library, *arguments)

    def peer(self, command, name, *arguments):
        return run(*self.peer_command, command, self.work / "peer" / name, *arguments)

    def questions(self, folder):
        """With both sides' indexes of the set ready."""
        corpus = folder / "corpus"
        self.ours("ingest", folder.name, corpus)
        if not (self.work / "peer" / folder.name).exists():
            self.peer("ingest", folder.name, corpus, f"--chunk-size={FITTING_CHUNK}")
        return answers.questions_of(folder, self.most)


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
        shutil.copyfile(bench.filings / name, folder / name)
    for name in "words", "filings":
        shutil.rmtree(bench.work / "ours" / name, ignore_errors=True)
    searchable = bench.ours("ingest", "words", folder, "--no-vectors")
    default = bench.peer("ingest", "filings", folder)
    full = bench.ours("ingest", "filings", folder)
    show("Until every file is searchable", [(searchable, default)])
    embedded = float(bench.peer("coverage", "filings").output)
    show(f"Full ingest; the peer embeds {embedded:.0%} of its tokens", [(full, default)])


def search(bench):
    """In the indexes that `ingest` leaves."""
    pairs = [
        (bench.ours("search", "filings", query), bench.peer("search", "filings", query))
        for query in QUERIES
    ]
    show("`search`", pairs)


def cold(bench):
    """After one run each that is not counted, as it fills the caches of the system and our own."""
    for folder in bench.sets:
        questions = [each for each in bench.questions(folder) if "earlier" not in each]
        asked = questions[:: max(len(questions) // COLD_QUESTIONS, 1)][:COLD_QUESTIONS]
        _, *pairs = (_from_cold(bench, folder.name, each) for each in [asked[0], *asked])
        show(f"`ask` from a cold process, {len(pairs)} of {folder.name}", pairs)
        peaks = (f"{max(c.megabytes for c in side):.0f} MB" for side in zip(*pairs, strict=True))
        print("| Its peak memory |", " | ".join(peaks), "|")


def _from_cold(bench, name, question):
    only = ["--doc", question["doc"]] if "doc" in question else []
    ours = bench.ours("ask", name, question["question"], "--no-memory", "--json", *only)
    return ours, bench.peer("ask", name, json.dumps(question))


def loaded(bench):
    """One process a side, taking turns so that a change in the machine's load falls on both."""
    for folder in bench.sets:
        ours, peers = zip(*_in_turns(bench, folder), strict=True)
        for side, timed in ("Stackroom", ours), ("LlamaIndex", peers):
            outcomes, seconds = zip(*timed, strict=True)
            times = f"mean {fmean(seconds):.1f} s, median {median(seconds):.1f} s"
            answers.show(f"{side} on {folder.name}, {times}", outcomes)


def _in_turns(bench, folder):
    questions = bench.questions(folder)
    command = [*bench.peer_command, "ask", bench.work / "peer" / folder.name]
    with (
        Library(bench.work / "ours" / folder.name, profile="standard") as library,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
    ):

        def both(question):
            ours = _timed_answer(library, question)
            print(json.dumps(question), file=peer.stdin, flush=True)
            return ours, _peers_answer(question, peer.stdout.readline())

        both(questions[-1])  # Loads the models.
        for question in questions:
            yield (sides := both(question))
            said = (f"{each.status}: {each.answer!r}, {seconds:.1f} s" for each, seconds in sides)
            print(question["question"], *said, sep=" | ", file=sys.stderr)


def _timed_answer(library, question):
    """A follow-up's time is that of its whole conversation, shared between the turns."""
    started = time.perf_counter()
    outcome = answers.ask(library, question, "mcts")
    return outcome, (time.perf_counter() - started) / (1 + len(question.get("earlier", ())))


def _peers_answer(question, line):
    text, seconds = json.loads(line)
    status = "not_found" if "not stated" in text.lower() else "answered"
    return answers.Outcome(question, status, text, [text], 0.0, [], []), seconds


def main():
    parts = {part.__name__: part for part in (loaded, cold, ingest, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path, help="The folder of financebench's PDFs.")
    parser.add_argument("work", type=Path, help="Keeps both sides' indexes between runs.")
    parser.add_argument("sets", type=Path, nargs="*", help="The folders of the question sets.")
    parser.add_argument("--peer", required=True, help="The Python of the peer's environment.")
    parser.add_argument("--embedder", required=True, help="A folder that holds e5-small-v2.")
    parser.add_argument("--most", type=int, default=25, help="Questions of each set.")
    parser.add_argument("--only", choices=parts, action="append")
    given = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Neither side should compile at each start.
    models = Library(profile="standard").list_models()
    chat = next(model for model in models if model.active and model.role == "chat")
    gguf = next(Path(chat.path).glob("*.gguf"))
    peer = (given.peer, PEER, f"--embedder={given.embedder}", f"--gguf={gguf}")
    sets = [folder.resolve() for folder in given.sets]
    bench = Bench(given.filings.resolve(), given.work.resolve(), peer, sets, given.most)
    for name in given.only or parts:
        parts[name](bench)


if __name__ == "__main__":
    main()
