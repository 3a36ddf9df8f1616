"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from stackroom.core.elements import Gap, Part
from stackroom.documents.decoding import decode_undeclared, split_lines
from stackroom.documents.source import ReadOptions
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.sheets import sheet_elements

# On a tie the first wins: a file parted by semicolons often has a comma in every row.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)  # Excel's own first line.

csv.field_size_limit(2**31 - 1)


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    text, doubts = decode_undeclared(path.read_bytes())
    lines = list(split_lines(text))
    if declared := _DECLARATION.match(text):
        separator, lines[0] = declared[1], ""
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(lines, candidate))
    unclosed: list[int] = []
    yield from sheet_elements(_rows(lines, separator, unclosed))
    yield from doubts
    if unclosed:
        yield Gap(
            reason=f"Line {unclosed[0]} has a misplaced quotation mark, so its cells may be "
            f"parted wrongly. Lines like it: {len(unclosed):,}."
        )


def _regularity(lines: list[str], separator: str) -> int:
    """How many lines agree on a number of fields. `csv.Sniffer` is misled by a title."""
    rows = csv.reader(islice(lines, _SAMPLE_LINES), delimiter=separator, skipinitialspace=True)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(lines: list[str], separator: str, unclosed: list[int]) -> Iterator[list[Cell]]:
    """A quotation mark that never closes costs one line its cells, not the rest of the file."""
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            fields, taken = next(reader), reader.line_num
        except csv.Error:
            fields = next(csv.reader([lines[start]], delimiter=separator, skipinitialspace=True))
            taken = 1
            if lines[start].count('"') % 2:
                unclosed.append(start + 1)
        anchor = f"line {start + 1}"
        yield [Cell(" ".join(field.split()), anchor=anchor) for field in fields]
        start += taken
