"""The grid's accuracy on labelled contracts, and a cell's cost against a standard `ask`.

python -m benchmarks.grid DATA WORK [--asks N] [--max-seconds S] [--profile NAME] [--show]

DATA has `corpus/`, and `expected.jsonl` with a document's `doc`, `effective_date`, `jurisdiction`,
`party` and `term` on each line. All but the first are lists, and only a filled one is asked for.
WORK keeps the library and the results, so a stopped run resumes. "Wrong" is a wrong cell that is
not marked for review.
"""

import argparse
import datetime
import json
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

from stackroom import GridQuestion, Library
from stackroom.batch.dispatch import Failed
from stackroom.evaluation.workspace import remembering
from stackroom.grid.columns import interpret_column
from stackroom.grid.scope import row_sources
from stackroom.grid.work import Unit, work_out
from stackroom.library import engine_of
from stackroom.reader.intent import interpret
from stackroom.text.numbers import find_numbers
from stackroom.text.terms import words

HEADINGS = {
    "effective_date": "Effective date",
    "jurisdiction": "Governing law",
    "party": "Who are the parties?",
    "term": "Term",
}
LEGAL_FORMS = {"inc", "llc", "corp", "corporation", "company", "ltd"}
MONTHS = {"month": 1, "months": 1, "year": 12, "years": 12, "anniversary": 12}
OUTCOMES = ("right", "right, marked", "wrong, marked", "blank", "wrong")


def months(text):
    """Of the first period in it."""
    for number in find_numbers(text):
        if unit := next((w for w in words(text[number.span[1] :])[:2] if w in MONTHS), None):
            return number.figure * MONTHS[unit]
    return None


def names(answer, label):
    """Whether it has most of the label's words, other than a company's legal form."""
    wanted = {word for word in words(label) if len(word) > 1} - LEGAL_FORMS
    return 2 * len(wanted & set(words(answer))) > len(wanted)


def outcome(cell, labels):
    if not cell["answer"]:
        return "blank"
    if cell["field"] == "effective_date":
        is_right = cell["date"] in labels
    elif cell["field"] == "term":
        is_right = months(cell["answer"]) in map(months, labels)
    else:
        is_right = all(names(cell["answer"], label) for label in labels)
    return ("right" if is_right else "wrong") + ", marked" * (cell["status"] != "answered")


def cells_of(library, doc, columns):
    """As `run_grid` works them out, but without interpreting the columns again."""
    with engine_of(library).retriever(doc) as retriever:
        (source,) = row_sources(retriever.view, [], {})
    unit = Unit(
        sha256="", content=source.name.content, first_passage=source.passages[0], columns=columns
    )
    for field, worked in work_out(library, unit).items():
        if isinstance(worked, Failed):
            raise SystemExit(f"{doc}, {field}: {worked.reason}")
        cell = worked.cell
        date = str(cell.value) if isinstance(cell.value, datetime.date) else None
        said = {"status": cell.status, "answer": cell.answer, "date": date}
        yield {"by": "grid", "doc": doc, "field": field, **said, "seconds": worked.seconds}


def asked(library, doc, field, column):
    started = time.monotonic()
    answer = library.ask(column.intent.question, doc=doc, memory=False)
    said = {"status": answer.status, "answer": answer.answer}
    return {"by": "ask", "doc": doc, "field": field, **said, "seconds": time.monotonic() - started}


def warm_up(models):
    """Neither side is charged for loading the models."""
    question, evidence = "What is the rent?", ["The rent is £900."]
    models.embedder.embed_query(question)
    models.reranker.score(question, evidence)
    models.reader.read(question, evidence)
    models.verifier.support(evidence[0], evidence)
    interpret(question, models.reading_chat)


def jobs(library, expected, columns, asks, done):
    """Each job's records. The documents that are also asked are spread over the set."""
    also_asked = list(expected)[:: -max(len(expected) // asks, 1)][:asks] if asks else []
    for doc, labels in expected.items():
        own = {field: column for field, column in columns.items() if labels[field]}
        if any(("grid", doc, field) not in done for field in own):
            yield list(cells_of(library, doc, own))
        for field in own if doc in also_asked else ():
            if ("ask", doc, field) not in done:
                yield [asked(library, doc, field, own[field])]


def report(done, expected, show):
    cells = [record for record in done.values() if record["by"] == "grid"]
    tallies = {field: Counter() for field in (*HEADINGS, "all")}
    for cell in cells:
        result = outcome(cell, labels := expected[cell["doc"]][cell["field"]])
        for name in cell["field"], "all":
            tallies[name][result] += 1
        if show and result != "right":
            print(f"{result}: {cell['doc']}: {cell['answer']!r}, labelled {labels}")
    for name, tally in tallies.items():
        print(f"{name}, of {tally.total()}:", "; ".join(f"{tally[o]} {o}" for o in OUTCOMES))
    print(f"a cell: {fmean(cell['seconds'] for cell in cells):.1f} s")
    if asks := [record for record in done.values() if record["by"] == "ask"]:
        ask = fmean(record["seconds"] for record in asks)
        cell = fmean(done["grid", record["doc"], record["field"]]["seconds"] for record in asks)
        print(f"{len(asks)} questions: {cell:.1f} s a cell, {ask:.1f} s an ask: {cell / ask:.2f}")


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--asks", type=int, default=5, help="documents to time `ask` on")
    parser.add_argument("--max-seconds", type=float, help="start nothing more after this")
    parser.add_argument("--profile", default="standard")
    parser.add_argument("--show", action="store_true", help="print each cell that is not right")
    arguments, started = parser.parse_args(), time.monotonic()
    expected = {line["doc"]: line for line in read_lines(arguments.data / "expected.jsonl")}
    arguments.work.mkdir(parents=True, exist_ok=True)
    (log := arguments.work / f"{arguments.profile}.jsonl").touch()

    def done():
        return {(each["by"], each["doc"], each["field"]): each for each in read_lines(log)}

    with Library(arguments.work / "library", profile=arguments.profile) as library:
        if not library.path.exists():
            library.ingest(arguments.data / "corpus")
        with remembering(library, arguments.work) as cached:  # No timed call is remembered.
            chat = engine_of(cached).models.reading_chat
            columns = {f: interpret_column(GridQuestion(h), chat) for f, h in HEADINGS.items()}
        warm_up(engine_of(library).models)
        for records in jobs(library, expected, columns, arguments.asks, done()):
            with log.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(record) + "\n" for record in records)
            if arguments.max_seconds and time.monotonic() - started > arguments.max_seconds:
                break
    report(done(), expected, arguments.show)


if __name__ == "__main__":
    main()
