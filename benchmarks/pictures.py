"""What the picture index and the reading of charts cost an ingest, and what the index finds.

The documents of a question set, and a set of photos if one is given, go into one library.
"""

import argparse
import json
import os
import shutil
from collections import Counter, defaultdict
from contextlib import ExitStack, nullcontext
from pathlib import Path
from unittest.mock import patch

from stackroom import Library
from stackroom.core.passages import labelled
from stackroom.documents.charts import page
from stackroom.evaluation.workspace import remembering
from stackroom.library import engine_of
from stackroom.models.runtimes.image import OnnxClip
from stackroom.retrieval.indexes import Indexes
from tests.stand_ins import InlinePool

PAGES = 5


def cpu_seconds():
    return sum(os.times()[:4])  # With Tesseract's.


def timed(function, name, spent):
    def call(*args):
        start = cpu_seconds()
        result = function(*args)
        spent[name] += cpu_seconds() - start
        return result

    return call


def ingest(library, folder):
    """Parses in this process, so that its steps can be timed."""
    spent = Counter()
    steps = [(page, "with_drawn_charts"), (page, "charts_of"), (OnnxClip, "embed_pictures")]
    rows, make_rows = [], page._rows

    def recording(*args):
        made = list(make_rows(*args))
        rows.extend(f"{row.caption}: {labelled(row.text, row.columns, '; ')}" for row in made)
        return made

    with ExitStack() as stack:
        stack.enter_context(patch.object(page, "_rows", recording))
        stack.enter_context(patch("stackroom.ingest.sync.LocalPool", InlinePool))
        for owner, name in steps:
            stack.enter_context(patch.object(owner, name, timed(getattr(owner, name), name, spent)))
        result = timed(library.ingest, "all", spent)(folder)
    if rows:  # They are embedded among the other passages, so again here to time them.
        timed(engine_of(library).models.embedder.embed_passages, "chart rows", spent)(rows)
    if result.parsed:
        print(folder.name, {name: round(seconds) for name, seconds in spent.items()}, "CPU-seconds")


def questions_of(folder):
    return list(map(json.loads, (folder / "questions.jsonl").read_text().splitlines()))


def recall(library, questions):
    """Of the evidence's pages among the first five, asked within the question's document."""
    scores = defaultdict(list)
    for each in questions:
        hits = library.search(each["question"], k=30, doc=each["doc"]).hits
        found = list(dict.fromkeys(hit.source.page for hit in hits))[:PAGES]
        wanted = {place["page"] for place in each["evidence"]}
        group = "charts and figures" if each["kind"] in ("chart", "figure") else "the rest"
        scores[group].append(len(wanted.intersection(found)) / len(wanted))
    return {
        group: f"{100 * sum(own) / len(own):.1f} of {len(own)}" for group, own in scores.items()
    }


def first_docs(library, questions):
    return [library.search(each["question"], k=1).hits[0].source.doc for each in questions]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="Questions on PDFs, with their pages.")
    parser.add_argument("work", type=Path, help="Keeps the library and model calls between runs.")
    parser.add_argument("--docs", nargs="+", default=[""], help="The starts of the files' names.")
    parser.add_argument("--photos", type=Path, help="A question set with one photo a question.")
    arguments = parser.parse_args()
    starts, folder = tuple(arguments.docs), arguments.work / "documents"
    folder.mkdir(parents=True, exist_ok=True)
    for path in (arguments.set / "corpus").iterdir():
        if path.name.startswith(starts) and not (folder / path.name).exists():
            shutil.copyfile(path, folder / path.name)
    questions = [
        each
        for each in questions_of(arguments.set)
        if each["doc"].startswith(starts)
        and each["evidence"]
        and all(place["page"] for place in each["evidence"])
    ]
    with Library(arguments.work / "library", profile="compact") as opened:
        ingest(opened, folder)
        if arguments.photos:
            ingest(opened, arguments.photos / "corpus")
        with remembering(opened, arguments.work) as library:
            without = patch.object(Indexes, "image", return_value=[])
            for name, index in {"without": without, "with": nullcontext()}.items():
                with index:
                    print(
                        f"Page recall@{PAGES} {name} the picture index:", recall(library, questions)
                    )
            if arguments.photos:
                photos = questions_of(arguments.photos)
                wanted = [each["evidence"][0]["doc"] for each in photos]
                right = sum(map(str.__eq__, wanted, first_docs(library, photos)))
                crowded = sum(doc in wanted for doc in first_docs(library, questions))
                print(f"The right photo is first for {right} of {len(photos)} descriptions.")
                print(f"A photo is first for {crowded} of {len(questions)} questions on documents.")


if __name__ == "__main__":
    main()
