"""XLSX, XLS and ODS."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.core.errors import UnsupportedError
from stackroom.documents.failures import parsing
from stackroom.documents.package import open_package
from stackroom.documents.source import ReadOptions
from stackroom.documents.spreadsheets.ods import read_ods
from stackroom.documents.spreadsheets.xlsx import read_xlsx

_KIND = "a workbook"


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with path.open("rb") as file:
        is_package = file.read(2) == b"PK"
    if not is_package:
        from stackroom.documents.office.locks import unlocked
        from stackroom.documents.spreadsheets.xls import read_xls

        with parsing(_KIND):
            yield from read_xls(unlocked(path, options), options)
        return
    with open_package(path, _KIND) as package:
        if "xl/workbook.bin" in package:
            raise UnsupportedError("Binary workbooks (XLSB) are not read. Save it as XLSX.")
        reader = read_ods if "content.xml" in package else read_xlsx
        yield from reader(package, options)
