"""Files of questions and jobs, as people type them and spreadsheets save them."""

import csv
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path

from stackroom.core.elements import Element, Gap
from stackroom.core.errors import InputError, UnreadableError, UnsupportedError
from stackroom.core.settings import PathLike
from stackroom.documents.decoding import read_text, split_lines
from stackroom.documents.readers import spreadsheet
from stackroom.documents.source import ReadOptions
from stackroom.text.terms import terms

MAX_TABLE_BYTES = 10 * 1024**2

# The first parts nothing, so that a file of one column keeps its commas.
_SEPARATORS = "\x1f\t;|,"
_HEADER_WITHIN = 50  # Rows.
_RULE = re.compile(r"[-=_]{3,}|```\w*")  # Or the fence of a list pasted from Markdown.
_CELL = re.compile(r"(?P<sheet>.*)!(?P<column>[A-Z]+)(?P<row>\d+)")

csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))


@dataclass(frozen=True, slots=True)
class _Line:
    place: str
    cells: dict[str, str]  # By whatever tells the columns apart: a letter, a number or a key.


def read_rows(path: PathLike, required: str, optional: Sequence[str]) -> list[dict[str, str]]:
    """Each row's text under every one of these columns, with "" where it has none.

    Other columns, empty rows, hidden cells, rules and titles above the header are passed over.
    """
    path, columns = Path(path).expanduser(), (required, *optional)
    if path.is_file() and path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_TABLE_BYTES:,} bytes.")
    rows = []
    for line in _lines(path, columns):
        row = {column: " ".join(line.cells.get(column, "").split()) for column in columns}
        if row[required] and not _RULE.fullmatch(row[required]):
            rows.append(row)
        elif any(row[column] for column in optional):
            raise InputError(f"{path}, {line.place}, has no {required}.")
    if not rows:
        raise InputError(f"{path} holds no {required}.")
    return rows


def _lines(path: Path, columns: Sequence[str]) -> Iterator[_Line]:
    match path.suffix.lower():
        case ".txt":
            return (_Line("", {columns[0]: line}) for line in split_lines(read_text(path)))
        case ".jsonl":
            return _objects(path, columns)
        case ".csv" | ".tsv":
            return _under_headers(path, [list(_delimited(path, columns))], columns)
        case ".xlsx" | ".xls" | ".ods":
            return _under_headers(path, _sheets(path), columns)
    raise InputError(
        f"Cannot tell the format of {path}. Use .txt, .csv, .tsv, .xlsx, .xls, .ods or .jsonl."
    )


def _known(labels: dict[str, str], columns: Sequence[str]) -> dict[str, str]:
    """The column that each label names, in any letter case, singular or plural."""
    return {
        key: column
        for key, label in labels.items()
        for column in columns
        if terms(label) == terms(column)
    }


def _fit(labels: dict[str, str], columns: Sequence[str]) -> tuple[int, bool]:
    """How well a row would do as the header. A title may be the same word, as "Questions"."""
    known = _known(labels, columns)
    if columns[0] not in known.values():
        return 0, False
    return len(known), any(labels[key].strip().lower() == columns[0] for key in known)


def _renamed(path: Path, line: _Line, known: dict[str, str]) -> _Line:
    filled = [(known[key], text) for key, text in line.cells.items() if key in known and text]
    if len(dict(filled)) < len(set(filled)):
        raise InputError(f"{path}, {line.place}, fills two columns that have the same name.")
    return _Line(line.place, dict(filled))


def _under_headers(
    path: Path, sheets: Sequence[Sequence[_Line]], columns: Sequence[str]
) -> Iterator[_Line]:
    headed = False
    for lines in sheets:
        header = max(lines[:_HEADER_WITHIN], key=lambda x: _fit(x.cells, columns), default=None)
        if header is None or not _fit(header.cells, columns)[0]:
            continue
        headed, known = True, _known(header.cells, columns)
        for line in lines[lines.index(header) + 1 :]:
            if _known(line.cells, columns) != known:  # Else the header, repeated.
                yield _renamed(path, line, known)
    if not headed:
        raise InputError(
            f"{path} has no column headed {columns[0]!r}. Add a header row; "
            f"it may also have {', '.join(columns[1:])}."
        )


def _delimited(path: Path, columns: Sequence[str]) -> Iterator[_Line]:
    """The separator is the one that brings out the header."""
    lines = list(split_lines(read_text(path)))

    def numbered(fields: Sequence[str]) -> dict[str, str]:
        return {str(number): field for number, field in enumerate(fields)}

    def header(separator: str) -> tuple[tuple[int, bool], int]:
        """Its fit and its width."""
        rows = (next(csv.reader([x], delimiter=separator), []) for x in lines[:_HEADER_WITHIN])
        fits = ((_fit(numbered(row), columns), len(row)) for row in rows)
        return max((each for each in fits if each[0][0]), default=((0, False), 0))

    separator = max(_SEPARATORS, key=header)
    width, start = header(separator)[1], 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    body = False
    try:
        for fields in reader:
            if body and any(map(str.strip, fields[width:])):
                raise InputError(
                    f"{path}, line {start}, has more cells than the header. "
                    f"Put quotation marks around a cell that holds {separator!r}."
                )
            body |= len(fields) == width and bool(_fit(numbered(fields), columns)[0])
            yield _Line(f"line {start}", numbered(fields))
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {start}, has a misplaced quotation mark.") from error


def _sheets(path: Path) -> list[list[_Line]]:
    try:
        with tempfile.TemporaryDirectory() as scratch:
            parts = list(spreadsheet.read(path, ReadOptions(scratch=Path(scratch))))
    except (OSError, UnreadableError, UnsupportedError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    gaps = (part for part in parts if isinstance(part, Gap) and not part.is_hidden)
    if gap := next(gaps, None):
        raise InputError(f"Cannot read all of {path}: {gap.reason}")
    rows = (part for part in parts if isinstance(part, Element) and part.anchors)
    sheets = groupby(rows, key=lambda row: row.section)
    return [[_sheet_line(row) for row in sheet] for _, sheet in sheets]


def _sheet_line(row: Element) -> _Line:
    """Anchors tell each cell's column, whatever the reader took for title, header or body."""
    cells, place = {}, ""
    ends = (offset for offset, _ in row.anchors[1:])
    for (start, anchor), end in zip_longest(row.anchors, ends):
        if cell := _CELL.fullmatch(anchor):
            cells[cell["column"]] = row.text[start:end].strip()
            place = f"row {cell['row']} of {cell['sheet']}"
    return _Line(place, cells)


def _objects(path: Path, columns: Sequence[str]) -> Iterator[_Line]:
    for number, text in enumerate(split_lines(read_text(path)), 1):
        if not text.strip():
            continue
        try:
            fields = json.loads(text, parse_int=str, parse_float=str)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}, is not JSON: {error}") from error
        known = _known({key: key for key in fields}, columns) if isinstance(fields, dict) else {}
        if columns[0] not in known.values():
            raise InputError(f'{path}, line {number}, is not an object with a "{columns[0]}".')
        if odd := [key for key in known if not isinstance(fields[key], str | None)]:
            raise InputError(f'{path}, line {number}: "{odd[0]}" must be a string.')
        yield _renamed(path, _Line(f"line {number}", fields), known)
