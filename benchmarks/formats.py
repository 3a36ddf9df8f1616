"""Check each line of a formats set's expected.jsonl through `ingest` and `search`."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from stackroom import Library


def fault(library, line, ledger):
    """What is wrong, or None. The search is a plain one, over the whole library."""
    document = ledger[line["file"]]
    if line["expect"] == "refuse":
        refused = document.state == "failed" and "password" in document.reason.lower()
        return None if refused else f"{document.state}: {document.reason}"
    if line["expect"] == "no_text":
        return None if document.state == "read" else f"{document.state}: {document.reason}"
    hits = library.search(line["phrase"], k=5).hits
    holding = [
        hit.source
        for hit in hits
        if Path(hit.source.path).name == line["file"]
        and " ".join(line["phrase"].split()) in " ".join(hit.text.split())
    ]
    if not holding:
        return "not in the first five hits"
    if line["page"] and line["page"] not in {source.page for source in holding}:
        return f"found on page {holding[0].page}"
    return None if holding[0].ocr == (line["expect"] == "ocr") else f"ocr is {holding[0].ocr}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_dir", type=Path)
    parser.add_argument("--library", type=Path, help="Keep the library here.")
    arguments = parser.parse_args()
    expected = (arguments.set_dir / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    lines = [json.loads(line) for line in expected]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(arguments.library or Path(scratch) / "library", profile="compact") as library,
    ):
        ingested = library.ingest(arguments.set_dir / "corpus")
        ledger = {document.doc: document for document in ingested.documents}
        faults = {line["file"]: fault(library, line, ledger) for line in lines}
        opened = library.ingest(
            passwords=[line["password"] for line in lines if "password" in line]
        )
        states = {document.doc: document.state for document in opened.documents}
        for line in lines:
            if "password" in line and states[line["file"]] != "read":
                faults[line["file"]] = "its password does not open it"
    for file, problem in faults.items():
        if problem:
            print(f"{file}: {problem}")
    print(f"{sum(not problem for problem in faults.values())} of {len(lines)} lines hold")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
