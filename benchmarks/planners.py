"""The planner: quality on three multi-hop sets, the planners side by side, cost, and abstention.

Quality is on each set's first 100 questions, without the writer or memory.
"""

import argparse
import time
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from stackroom.planner.desk import Desk

from benchmarks.common import cached_library, hide
from stackroom import Library, compare, evaluate
from stackroom.core.progress import ignore_progress
from stackroom.evaluation.question_set import load_set
from stackroom.evaluation.scoring import score_answer
from stackroom.evaluation.workspace import workspace
from stackroom.models.roles import Message
from stackroom.reader.answers import agree
from stackroom.research.ask import ask
from stackroom.research.run import AskOptions

QUESTIONS = 100
SAMPLE = Path(__file__).parent.parent / "sample_corpus"
RIVALS = {
    "mcts": {},
    "sequential": {"planner": "sequential"},
    "parallel": {"planner": "parallel"},
    "none": {"planner": "none"},
    "mcts, deep, first 50": {"effort": "deep", "limit": 50},
}


def run(set_dir, work, **options):
    usual = {"task": "answer", "limit": QUESTIONS, "write": False, "profile": "compact"}
    return evaluate(set_dir, work_dir=work, **usual | options)


def quality(data, work):
    for name in "musique", "2wiki", "hotpotqa":
        metrics = run(data / name, work).metrics
        print(name, *(f"{m} {100 * metrics[m]:.1f}" for m in ("recall@5", "f1", "answered")))


def side_by_side(data, work):
    runs = {name: run(data / "musique", work, **options) for name, options in RIVALS.items()}
    # Checkpoints cannot tell that the proposals are off, so this run must not share them.
    with (
        patch.object(Desk, "propose", return_value=None),
        patch("stackroom.evaluation.run.code_version", return_value=str(time.time())),
    ):
        runs["mcts, no proposals"] = run(data / "musique", work)
    for name, result in runs.items():
        gains = {row.metric: row for row in compare(runs["mcts"], result).differences}
        cells = [
            f"{100 * row.second:.1f}: {100 * row.difference:+.1f} "
            f"({100 * row.low:+.1f} to {100 * row.high:+.1f})"
            for row in (gains["recall@5"], gains["f1"])
        ]
        shown = ("searches", "work", "nodes", "depth", "revisits", "proposals")
        print("|", " | ".join([name, *cells, *(f"{result.metrics[m]:.1f}" for m in shown)]), "|")


def abstention(data, work):
    questions = load_set(data / "musique").questions[:50]
    options = AskOptions(effort="standard", planner="mcts", write=False, max_seconds=None)
    with cached_library(data / "musique", work) as library:
        for spoiled in False, True:
            answered = []
            for number, question in enumerate(questions):
                with library._retriever() as retriever:
                    if spoiled:  # Each hop in turn.
                        hide(retriever.view, question.evidence[number % len(question.evidence)][0])
                    answer = ask(
                        question.text, retriever, library._models, options, ignore_progress
                    )
                answered.append(answer.status == "answered")
            print(f"one gold passage hidden: {spoiled}; answered {fmean(answered):.0%}")


def sample(data, work):
    """An answer is right if its words hold an accepted answer's, or the reverse."""
    right, single, declined = [], [], []
    with cached_library(SAMPLE, work) as library:
        for question in load_set(SAMPLE).questions:
            answer = library.ask(question.text, write=False, memory=False)
            if not question.answers:
                declined.append(score_answer(question, answer)["unanswerable_declined"])
                continue
            right.append(any(agree(answer.answer, accepted) for accepted in question.answers))
            if len({doc for doc, _ in question.evidence}) == 1 and question.kind != "comparison":
                single.append(answer.usage.searches == 1)
    for label, each in ("right", right), ("one search", single), ("declined", declined):
        print(f"{label}: {sum(each):.0f} of {len(each)}")


def cost(data, work):
    """Against one plain call that puts five passages into the chat model; all models warm."""
    question_set = load_set(data / "musique")
    seconds = {"plain": [], "quick": [], "standard": []}
    with Library(workspace(work, question_set) / "library", profile="compact") as library:
        library.ingest(question_set.corpus)
        for question in question_set.questions[:9]:
            hits = library.search(question.text, k=5).hits
            passages = "\n\n".join(f"{hit.title}\n{hit.text}" for hit in hits)
            prompt = Message("user", f"{passages}\n\nAnswer from the text above: {question.text}")
            for name, times in seconds.items():
                started = time.perf_counter()
                if name == "plain":
                    library._models.chat.complete([prompt], max_tokens=64)
                else:
                    library.ask(question.text, effort=name, memory=False)
                times.append(time.perf_counter() - started)
    means = {name: fmean(times[1:]) for name, times in seconds.items()}  # The first loads models.
    for name, mean in means.items():
        print(f"{name}: {mean:.2f} s, {mean / means['plain']:.2f} units")


def main():
    parts = {part.__name__: part for part in (quality, side_by_side, abstention, sample, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the question sets.")
    parser.add_argument("work", type=Path, help="Keeps libraries and model calls between runs.")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        parts[name](arguments.data.resolve(), arguments.work)


if __name__ == "__main__":
    main()
