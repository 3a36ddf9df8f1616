"""Joins a reader's paragraphs into runs of prose, and makes all its text safe to store."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from stackroom.core.elements import Description, Element, Gap, Member, Part, Record

_RUN_CHARACTERS = 6_000
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\xa0\ud800-\udfff\ufffe\uffff]")


def join_prose(parts: Iterable[Part]) -> Iterator[Part]:
    run: _Run | None = None
    for part in map(_storable, parts):
        if not isinstance(part, Element):
            yield part
        elif not part.text.strip() and not (part.kind == "figure" and part.picture):
            continue
        elif run and run.accepts(part):
            run.add(part)
        else:
            if run:
                yield run.element()
            run = _Run(part) if part.kind == "text" else None
            if not run:
                yield part
    if run:
        yield run.element()


class _Run:
    """Neighbouring text elements on their way to becoming one."""

    def __init__(self, first: Element) -> None:
        self._first = self._last = first
        self._text = first.text
        self._anchors = list(first.anchors)
        self._words = first.words
        self._only_headings = _is_heading(first)

    def accepts(self, element: Element) -> bool:
        last = self._last
        if element.kind != "text" or element.ocr != last.ocr:
            return False
        if element.page != last.page and not element.continues:
            return False
        # A quote cannot span two elements, so a run goes on to the end of a paragraph if it can.
        room = _RUN_CHARACTERS * (2 if element.continues else 1) - len(self._text)
        if self._only_headings:
            return room > 0 and len(element.section) >= len(last.section)
        return len(element.text) < room and element.section == last.section

    def add(self, element: Element) -> None:
        offset = len(self._text) + 1
        self._text += (" " if element.continues else "\n") + element.text
        self._anchors += [(start + offset, place) for start, place in element.anchors]
        if element.words:
            self._words = self._words.followed_by(element.words, offset)
        self._only_headings = self._only_headings and _is_heading(element)
        self._last = element

    def element(self) -> Element:
        return replace(
            self._first,
            text=self._text,
            section=self._last.section,
            anchors=tuple(self._anchors),
            words=self._words,
        )


def _is_heading(element: Element) -> bool:
    return bool(element.section) and element.text.split() == element.section[-1].split()


def _safe(text: str) -> str:
    """One character for one, so that offsets hold. A no-break space becomes a plain one too."""
    return _UNSAFE.sub(lambda match: " " if match[0] <= "\xa0" else "\ufffd", text)


def _storable(part: Part) -> Part:
    match part:
        case Element():
            places = (place for _, place in part.anchors)
            everything = "".join((part.text, part.caption, *part.section, *part.columns, *places))
            if not _UNSAFE.search(everything):
                return part
            return replace(
                part,
                text=_safe(part.text),
                section=tuple(map(_safe, part.section)),
                anchors=tuple((start, _safe(place)) for start, place in part.anchors),
                caption=_safe(part.caption),
                columns=tuple(map(_safe, part.columns)),
            )
        case Record():
            return Record(id=_safe(part.id), title=_safe(part.title), text=_safe(part.text))
        case Description():
            labels = {page: _safe(label) for page, label in part.page_labels.items()}
            return replace(part, title=_safe(part.title), page_labels=labels)
        case Member():
            problem = part.problem and _safe(part.problem)
            return replace(part, name=_safe(part.name), problem=problem)
        case Gap():
            return replace(part, reason=_safe(part.reason))
        case _:
            return part
