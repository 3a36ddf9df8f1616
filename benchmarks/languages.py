"""Finding a passage in another language: by the embedder alone, or by restating the question."""

import argparse
import time
from pathlib import Path

from benchmarks.answers import questions_of
from stackroom import Library
from stackroom.core.progress import ignore_progress
from stackroom.evaluation.workspace import remembering
from stackroom.library import engine_of
from stackroom.memory.store import Memory
from stackroom.planner.restating import in_other_languages
from stackroom.reader.intent import Intent
from stackroom.research.run import AskOptions, Run

SHOWN = 3  # As many hits as a first reading is shown.


def searched(library, question, mode):
    hits = library.search(question, k=SHOWN, mode=mode).hits
    return {hit.source.doc for hit in hits}


def restated(library, question):
    engine = engine_of(library)
    options = AskOptions(effort="standard", planner="mcts", write=False, max_seconds=None)
    with engine.retriever((), None, None, None) as retriever:
        searcher = Run(
            retriever, engine.models, options, ignore_progress, Memory(library.path)
        ).searcher()
        action = next(in_other_languages(Intent(question=question), searcher), None)
        hits = searcher.hits(action)[:SHOWN] if action else []
        return {searcher.view.hit(hit).source.doc for hit, _ in hits}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="The folder of the set `languages`.")
    parser.add_argument("work", type=Path, help="Keeps libraries and model calls between runs.")
    parser.add_argument("--embedder", help="One that has been pulled. Nothing is then restated.")
    parser.add_argument("--most", type=int, default=16)
    options = parser.parse_args()
    abroad = [each for each in questions_of(options.set, 1000) if each["kind"].startswith("en-")]
    questions = abroad[:: max(len(abroad) // options.most, 1)][: options.most]
    ways = {
        "dense": lambda library, question: searched(library, question, "dense"),
        "hybrid": lambda library, question: searched(library, question, "hybrid"),
    } | ({} if options.embedder else {"restated": restated})
    models = {"embedder": options.embedder} if options.embedder else {}
    folder = options.work / Path(options.embedder or "languages").name
    with Library(folder, profile="standard", models=models) as library:
        library.ingest(next(options.set.glob("corpus*")))
        with remembering(library, options.work) as cached:
            for name, find in ways.items():
                started = time.perf_counter()
                found = sum(
                    q["evidence"][0]["doc"] in find(cached, q["question"]) for q in questions
                )
                seconds = (time.perf_counter() - started) / len(questions)
                print(f"{name}: {found} of {len(questions)}, {seconds:.1f} s each", flush=True)


if __name__ == "__main__":
    main()
