"""The cost of a question asked for the first time against the same question asked again.

    python benchmarks/memory.py sample_corpus --limit 10

Both run in one process with the compact models already loaded, so loading favours neither.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from stackroom import Answer, Library
from stackroom.evaluation.question_set import load_set
from stackroom.evaluation.workspace import workspace
from stackroom.library import engine_of


@dataclass(frozen=True)
class Run:
    answer: Answer
    seconds: float
    cpu_seconds: float


def timed(library, question):
    started, cpu = time.perf_counter(), time.process_time()
    answer = library.ask(question)
    return Run(answer, time.perf_counter() - started, time.process_time() - cpu)


def load_models(library):
    library.search("load the embedder and the reranker")
    models = engine_of(library).models
    _ = models.reader, models.final_reader, models.verifier, models.chat


def summarise(label, pairs):
    print(f"{label}: {len(pairs)} questions")
    for measure in ("seconds", "cpu_seconds") if pairs else ():
        costs = [[getattr(run, measure) for run in pair] for pair in pairs]
        first, again = map(statistics.mean, zip(*costs, strict=True))
        least = min(one / other for one, other in costs)
        print(
            f"  {measure}: {first:.3f} first, {again:.3f} again; "
            f"{first / again:.1f} times cheaper, and at least {least:.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set_dir", type=Path)
    parser.add_argument("--limit", type=int, default=10, help="size of the seeded sample")
    parser.add_argument("--work-dir", default=".stackroom-eval", help="as for `stackroom eval`")
    arguments = parser.parse_args()
    question_set = load_set(arguments.set_dir.resolve())
    questions = [question.text for question in question_set.questions]
    sample = random.Random(0).sample(questions, min(arguments.limit, len(questions)))
    with Library(
        workspace(arguments.work_dir, question_set) / "library", profile="compact"
    ) as kept:
        kept.ingest(question_set.corpus)

    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(kept.path, Path(scratch) / "library")
        with Library(copy, profile="compact") as library:
            library.forget(everything=True)
            load_models(library)
            firsts = [timed(library, question) for question in sample]
            pairs = [(first, timed(library, first.answer.question)) for first in firsts]

    for first, again in pairs:
        print(
            f"{first.seconds:7.2f} s {again.seconds:7.3f} s  {first.answer.status:9}  "
            f"{first.answer.question}"
        )
    recalled = [pair for pair in pairs if pair[1].answer.usage.memory_hits]
    summarise("Recalled", recalled)
    summarise("All, with those that were not answered and so not remembered", pairs)
    same = sum(
        (one.answer.answer, one.answer.citations) == (other.answer.answer, other.answer.citations)
        for one, other in recalled
    )
    print(f"Recalled with the same answer and citations: {same} of {len(recalled)}")


if __name__ == "__main__":
    main()
