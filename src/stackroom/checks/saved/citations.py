"""The citations in a saved JSON result, and whether a document bears them out."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from stackroom.core import limits
from stackroom.core.elements import Element, Part
from stackroom.core.errors import InputError
from stackroom.core.geometry import Box, Span
from stackroom.core.passages import columns_over
from stackroom.core.serial import SCHEMA
from stackroom.workers.serve import heartbeat

_DRIFT = 0.01  # Of a page. OCR engines draw their boxes a little differently.
_EDGES = ("left", "top", "right", "bottom")
_ADVICE = "Save one with `stackroom report TOPIC -o FILE.json` or `stackroom ask -o FILE.json`."


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedQuery:
    sql: str
    result: tuple[str, ...]
    rows: int
    stated_in: tuple[str, ...]  # Its sentence, and the short answer that it gave.


@dataclass(frozen=True, slots=True, kw_only=True)
class Cited:
    """The fields of a citation that can be checked."""

    id: int
    quote: str
    columns: tuple[str, ...] = ()
    root: str
    doc: str
    path: str
    sha256: str
    page: int | None
    anchor: str | None
    span: Span
    boxes: tuple[Box, ...]
    ocr: bool
    queries: tuple[SavedQuery, ...] = ()  # Whose sentences cite it.

    @property
    def pages(self) -> set[int]:
        return {self.page or 1, *(box.page for box in self.boxes)}

    def is_in(self, element: Element) -> bool:
        """Element numbers are left aside: a better parser may number a document differently."""
        start, end = self.span
        if end - start != len(self.quote):
            return False
        if not self.quote:
            return element.kind == "figure" and self._is_at(element, self.span)
        # Boxes pin words down on a page. Without them only the offsets do.
        found = re.finditer(f"(?={re.escape(self.quote)})", element.text)
        starts = (match.start() for match in found if self.boxes or match.start() == start)
        return any(self._is_at(element, (at, at + len(self.quote))) for at in starts)

    def _is_at(self, element: Element, span: Span) -> bool:
        boxes = element.words.boxes(*span)
        if element.region and _alike(self.boxes, [element.region]):
            boxes = (element.region,)
        anchors = [anchor for offset, anchor in element.anchors if offset <= span[0]]
        return (
            _alike(self.boxes, boxes)
            and self.page == (boxes[0].page if boxes else element.page)
            and self.anchor == (anchors[-1] if anchors else None)
            and self.columns in ((), columns_over(element, span))
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Saved:
    citations: tuple[Cited, ...]
    ocr_language: str


_CITED, _QUERY, _TEXT = TypeAdapter(Cited), TypeAdapter(SavedQuery), TypeAdapter(str)


def unconfirmed(citations: Sequence[Cited], parts: Iterable[Part]) -> Sequence[Cited]:
    """Those that no part bears out. Reading stops as soon as there are none."""
    for part in parts:
        heartbeat()
        if isinstance(part, Element):
            citations = [cited for cited in citations if not cited.is_in(part)]
            if not citations:
                break
    return citations


def read_saved(path: Path) -> Saved:
    fields = _load(path)
    if not (
        isinstance(fields, dict)
        and {"schema", "citations"} <= fields.keys()
        and {"sentences", "sections"} & fields.keys()
    ):
        raise InputError(f"{path} is JSON, but not a saved answer or report. {_ADVICE}")
    if fields["schema"] != SCHEMA:
        raise InputError(
            f"{path} has schema {fields['schema']!r}, and this Stackroom reads {SCHEMA}. "
            "Use the version that wrote it, or a later one."
        )
    try:
        citations = tuple(map(_cited, fields["citations"]))
        language = _TEXT.validate_python(fields.get("settings", {}).get("ocr_language", "eng"))
        sections = fields.get("sections", [fields])
        said = [each for section in sections for each in section["sentences"]]
        citing = said + [each for section in sections for each in section.get("exhibits", ())]
        used = {id for each in (*citing, *fields.get("conflicts", ())) for id in each["citations"]}
        queried = [(each["citations"], _query(each, fields)) for each in said if _is_query(each)]
        citations = tuple(
            replace(cited, queries=tuple(query for ids, query in queried if cited.id in ids))
            for cited in citations
        )
    except KeyError as error:
        raise InputError(f"{path} is damaged: the field {error} is missing.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])) or "ocr_language"
        raise InputError(f"{path} is damaged at {field!r}: {fault['msg']}.") from error
    except (TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged: {error}.") from error
    if lost := used - {cited.id for cited in citations}:
        raise InputError(f"{path} is damaged: its text cites [{lost.pop()}], which it lacks.")
    return Saved(citations=citations, ocr_language=language)


def _load(path: Path) -> object:
    try:
        if path.stat().st_size > limits.MAX_FILE_BYTES:
            raise InputError(f"{path} is too large to be a saved answer or report.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not a saved answer or report: it is not JSON ({error}). {_ADVICE}"
        ) from error


def _cited(citation: Mapping[str, Any]) -> Cited:
    return _CITED.validate_python({**citation, **citation["source"], "queries": ()})


def _is_query(sentence: Mapping[str, Any]) -> bool:
    return bool(sentence.get("result") or sentence.get("rows"))


def _query(sentence: Mapping[str, Any], saved: Mapping[str, Any]) -> SavedQuery:
    is_the_answer = saved.get("answer") and len(saved["sentences"]) == 1
    stated_in = [sentence["text"], saved["answer"]] if is_the_answer else [sentence["text"]]
    return _QUERY.validate_python({**sentence, "sql": sentence["formula"], "stated_in": stated_in})


def _alike(these: Sequence[Box], those: Sequence[Box]) -> bool:
    return len(these) == len(those) and all(
        one.page == other.page
        and all(abs(getattr(one, edge) - getattr(other, edge)) <= _DRIFT for edge in _EDGES)
        for one, other in zip(these, those, strict=True)
    )
