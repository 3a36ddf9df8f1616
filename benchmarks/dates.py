"""Documents' own dates against the labelled effective dates of a set of contracts."""

import argparse
import datetime
import json
import tempfile
from collections import Counter
from pathlib import Path

from stackroom import Library
from stackroom.documents.formats import detect_format
from stackroom.documents.source import ReadOptions
from stackroom.ingest.parse import parse

NEAR_DAYS = 90  # A contract is often signed some weeks before or after it takes effect.


def parsed(corpus):
    for path in sorted(corpus.iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            options = ReadOptions(scratch=Path(scratch))
            yield path.name, parse(path, detect_format(path, path.name), options, 0).description


def verdict(date, labels):
    if not labels:
        return "unlabelled"
    if date is None:
        return "no date"
    gap = min(abs(date - datetime.date.fromisoformat(label)).days for label in labels)
    return "right" if gap <= NEAR_DAYS else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the set `contracts`.")
    parser.add_argument("--library", type=Path, help="Take the dates from this library of the set.")
    arguments = parser.parse_args()
    folder = arguments.data / "contracts"
    if arguments.library:
        found = {line.doc: line for line in Library(arguments.library).list_documents().documents}
    else:
        found = dict(parsed(folder / "corpus"))
    counts = Counter()
    for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
        expected = json.loads(line)
        about, labels = found[expected["doc"]], expected["effective_date"]
        counts[outcome := verdict(about.date, labels)] += 1
        print(expected["doc"], outcome, about.date, " ".join(labels), about.title, sep="\t")
    labelled = counts.total() - counts["unlabelled"]
    print(f"Of {labelled} labelled:", *(f"{counts[o]} {o};" for o in ("right", "wrong")), end=" ")
    print(f"{counts['no date']} with no date.")


if __name__ == "__main__":
    main()
