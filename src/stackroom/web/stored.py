"""Results as the history keeps them, and back."""

import datetime
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter

from stackroom import Answer, GridCell, GridRow, Report, to_json
from stackroom.export.redaction import redacted
from stackroom.history.values import StoredResult

T = TypeVar("T")

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def as_result(result: Answer | Report, *, also_from: Iterable[str] = ()) -> StoredResult:
    """`also_from` has the hashes of documents that lent it words, though it does not cite them."""
    sources = {each.source.sha256 for each in result.citations}.union(also_from)
    return StoredResult(whole=to_json(result), cited=to_json(redacted(result)), sources=sources)


def load(kind: type[T], text: str) -> T:
    # A path may hold bytes that are not Unicode, which pydantic refuses.
    plain = _LONE_SURROGATE.sub("\ufffd", json.dumps([json.loads(text)], ensure_ascii=False))
    value: T = _adapter(kind).validate_json(plain)[0]  # type: ignore[arg-type]
    return value


def load_row(text: str) -> GridRow:
    row = load(GridRow, text)
    return replace(row, cells=tuple(map(_with_date, row.cells)))


def _with_date(cell: GridCell) -> GridCell:
    """In JSON a date is a string like any other."""
    if isinstance(cell.value, str) and _DAY.fullmatch(cell.value):
        try:
            return replace(cell, value=datetime.date.fromisoformat(cell.value))
        except ValueError:
            return cell
    return cell


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    """Of a list, since a dataclass alone takes no settings."""
    return TypeAdapter(list[kind], config=ConfigDict(val_json_bytes="base64"))
