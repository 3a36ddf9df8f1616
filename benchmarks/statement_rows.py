"""Checks that rows of financial statements keep their label, values and year headers.

    python benchmarks/statement_rows.py FINANCEBENCH_FOLDER

statement_rows.jsonl holds 100 rows, drawn with seed 2024 from the lines of figures on the income
statements, balance sheets and cash-flow statements of FinanceBench's filings. They are
model-labelled, from pdfplumber's plain text of those pages. `years` has one entry for each value.
"""

import argparse
import json
import re
import tempfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from stackroom.core.elements import Element
from stackroom.documents.readers import pdf
from stackroom.documents.source import ReadOptions


@dataclass(frozen=True)
class LabelledRow:
    file: str
    page: int
    label: str
    values: list[str]
    years: list[str]  # Empty for a column, such as a percentage change, that has no year.

    def matches(self, row: Element) -> bool:
        label, *cells = row.text.split("\t")
        if not row.columns or row.page != self.page or _bare(label) != _bare(self.label):
            return False
        filled = [pair for pair in zip(cells, row.columns[1:], strict=True) if pair[0]]
        values = [_bare(cell) for cell, _ in filled]
        years = [" ".join(re.findall(r"\b20\d\d\b", header)) for _, header in filled]
        return values == self.values and years == self.years


def _bare(text: str) -> str:
    return re.sub(r"[\s$]", "", text)


def _table_rows(path: Path) -> list[Element]:
    with tempfile.TemporaryDirectory() as scratch:
        parts = pdf.read(path, ReadOptions(scratch=Path(scratch)))
        return [part for part in parts if isinstance(part, Element) and part.kind == "table"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds corpus/")
    corpus = parser.parse_args().folder / "corpus"
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    sample = [LabelledRow(**json.loads(line)) for line in lines]
    missed = []
    for file, labelled in groupby(sample, key=lambda row: row.file):
        if not (corpus / file).is_file():
            parser.error(f"{corpus / file} is missing")
        rows = _table_rows(corpus / file)
        missed += [row for row in labelled if not any(map(row.matches, rows))]
    for row in missed:
        print(f"missed: {row.file} page {row.page}: {row.label}")
    print(f"{len(sample) - len(missed)} of {len(sample)} rows keep their label, values and years")


if __name__ == "__main__":
    main()
