"""The grid's accuracy on fictional contracts, and a cell's cost against a standard `ask`.

python -m benchmarks.grid WORK_DIR [--contracts FILE] [--asks N]
"""

import argparse
import random
import time
import tomllib
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from stackroom import Library, run_grid

QUESTIONS = ["Does the contract have a change-of-control clause?", "What is the effective date?"]
COMMON_CLAUSES = 9


def blocks(contract, common, chance):
    """Pairs of heading and paragraph, with the contract's own clause anywhere among the rest."""
    clauses = chance.sample(common, COMMON_CLAUSES)
    clauses.insert(chance.randrange(len(clauses) + 1), contract["clause"])
    clauses[:0] = [["Term", contract["term"]]] if "term" in contract else []
    numbered = ((f"{n}. {heading}", text) for n, (heading, text) in enumerate(clauses, 1))
    return [(contract["title"], contract["opening"]), *numbered]


def write_txt(path, blocks):
    path.write_text("".join(f"{head}\n\n{text}\n\n" for head, text in blocks), encoding="utf-8")


def write_docx(path, blocks):
    document = docx.Document()
    for heading, text in blocks:
        document.add_heading(heading)
        for line in text.splitlines():
            document.add_paragraph(line)
    document.save(path)


def write_pdf(path, blocks):
    styles = getSampleStyleSheet()
    lines = [
        Paragraph(escape(line), styles[style])
        for heading, text in blocks
        for line, style in [(heading, "Heading2"), *((x, "BodyText") for x in text.splitlines())]
    ]
    SimpleDocTemplate(str(path), invariant=True).build(lines)


def write_contracts(source, folder):
    """Each file's name with its labels. The names and formats say nothing of them."""
    written = tomllib.loads(source.read_text(encoding="utf-8"))
    chance, labels = random.Random(0), {}
    writers = {"txt": write_txt, "docx": write_docx, "pdf": write_pdf}
    folder.mkdir(parents=True, exist_ok=True)
    for number, contract in enumerate(chance.sample(written["contract"], len(written["contract"]))):
        suffix = list(writers)[number % len(writers)]
        path = folder / f"contract-{number + 1:02}.{suffix}"
        writers[suffix](path, blocks(contract, written["common"], chance))
        labels[path.name] = contract
    return labels


def score(grid, labels):
    right, total = Counter(), Counter()
    for row in grid.rows:
        contract, (clause, date) = labels[row.doc], row.cells
        starts = contract.get("starts")
        checks = {
            "yes, where it has the clause" if contract["has"] else "no, where it has not": (
                clause,
                clause.value is contract["has"],
            ),
            "the date, where it has one" if starts else "blank, where it has no date": (
                date,
                date.value == starts if starts else date.answer is None,
            ),
        }
        for name, (cell, is_right) in checks.items():
            total[name] += 1
            right[name] += is_right
            if not is_right:
                print(f"  wrong: {contract['title']}: {name}: {cell.answer or cell.status}")
    for name in sorted(total, reverse=True):
        print(f"{name}: {right[name]} of {total[name]}")


def cpu_seconds(work):
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work_dir", type=Path)
    parser.add_argument(
        "--contracts", type=Path, default=Path(__file__).with_name("grid_contracts.toml")
    )
    parser.add_argument("--asks", type=int, default=5, help="documents to time `ask` on")
    arguments = parser.parse_args()
    labels = write_contracts(arguments.contracts, arguments.work_dir / "contracts")
    with Library(arguments.work_dir / "library", profile="compact") as library:
        library.ingest(arguments.work_dir / "contracts")
        run_grid(library, QUESTIONS, limit=1)  # Loads the models, which neither side is charged.
        seconds, grid = cpu_seconds(lambda: run_grid(library, QUESTIONS))
        score(grid, labels)
        cell = seconds / grid.computed
        print(f"a cell: {cell:.2f} CPU-seconds, over {grid.computed}")
        if pairs := [(q, row.doc) for row in grid.rows[: arguments.asks] for q in QUESTIONS]:
            library.ask("How soon are invoices payable?", doc=pairs[0][1], memory=False)
            seconds, _ = cpu_seconds(
                lambda: [library.ask(q, doc=doc, memory=False) for q, doc in pairs]
            )
            ask = seconds / len(pairs)
            print(f"a standard ask of one document: {ask:.2f} CPU-seconds, over {len(pairs)}")
            print(f"a cell costs {cell / ask:.2f} of an ask")


if __name__ == "__main__":
    main()
