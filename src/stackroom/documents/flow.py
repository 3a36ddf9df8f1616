"""Gives a flowing document's blocks their sections, anchors and captions."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from stackroom.core.elements import Element, Gap, Part
from stackroom.documents.blocks import Block, Paragraph, Picture, Table
from stackroom.documents.embedded import Seen, look_at
from stackroom.documents.outline import Outline
from stackroom.documents.source import ReadOptions
from stackroom.documents.tables.elements import is_caption, scale_note, table_elements

_ANCHOR_HEADING_CHARACTERS = 80
_FIGURE_LABEL = re.compile(r"(?:Fig(?:ure|\.)?|Abb(?:ildung|\.)|Chart|Photo) \d", re.IGNORECASE)
_TABLE_LABEL = re.compile(r"Tab\w*\.? \d", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\W*+(page)?\W*+\d{0,3}\W*+(of\W*+\d*)?\W*", re.IGNORECASE)
_MARGINS = ("header", "footer")
_NOTHING = Paragraph("")


class Flow:
    """One document being read from start to end."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._outline = Outline()
        self._heading = ""  # As anchors name it.
        self._headings_seen: set[str] = set()
        self._margins_seen: set[str] = set()
        self._counts: Counter[tuple[str, str]] = Counter()
        self._pictures_seen: set[bytes] = set()
        self._scale = ""

    def note_scale(self, blocks: Iterable[Block]) -> None:
        """A scale note in the page's header or footer holds for every table."""
        self._scale = self._scale or scale_note(
            b.text for b in blocks if isinstance(b, Paragraph) and b.place in _MARGINS
        )

    def parts(self, blocks: Iterable[Block]) -> Iterator[Part]:
        before: Block = _NOTHING
        filled = filter(self._is_new, blocks)
        spent: Block = _NOTHING  # A caption that the block above it has taken.
        for block, after in pairwise(chain(filled, [_NOTHING])):
            if isinstance(block, Paragraph):
                yield self._paragraph(block)
            elif isinstance(block, Table | Picture):
                caption = _caption(block, _NOTHING if before is spent else before, after)
                spent = caption
                if isinstance(block, Table):
                    yield from self._table(block, caption.text)
                else:
                    yield from self._figure(block, caption.text)
            else:
                yield block
            before = block

    def parts_under(self, heading: str, blocks: Iterable[Block]) -> Iterator[Part]:
        """For a section that the text itself does not name, such as a sheet."""
        self._enter(1, heading)
        self._scale = ""
        return self.parts(blocks)

    def leave_sections(self) -> None:
        self._outline = Outline()
        self._heading = ""

    def _is_new(self, block: Block) -> bool:
        """A header or footer is read once: a letterhead may be all that names the sender."""
        if not isinstance(block, Paragraph):
            return True
        if block.place in _MARGINS:
            if block.text in self._margins_seen or _PAGE_NUMBER.fullmatch(block.text):
                return False
            self._margins_seen.add(block.text)
            self.note_scale([block])
        return bool(block.text.strip())

    def _anchor(self, place: str) -> str:
        return " > ".join(filter(None, (self._heading, place)))

    def _next(self, noun: str) -> str:
        self._counts[self._heading, noun] += 1
        return self._anchor(f"{noun} {self._counts[self._heading, noun]}")

    def _paragraph(self, block: Paragraph) -> Element:
        lines = (" ".join(line.split()) for line in block.text.split("\n"))
        text = "\n".join(filter(None, lines))
        if block.place:
            anchor = self._anchor(block.place)
        elif block.level is None:
            anchor = self._next("paragraph")
        else:
            anchor = self._enter(block.level, text)
        return Element(
            kind="text", text=text, section=self._outline.section, anchors=((0, anchor),)
        )

    def _enter(self, level: int, text: str) -> str:
        """A heading that has been used before is told apart by those above it."""
        self._outline.enter(level, text)
        path = [heading[:_ANCHOR_HEADING_CHARACTERS] for heading in self._outline.section]
        self._heading = " > ".join(path) if path[-1] in self._headings_seen else path[-1]
        self._headings_seen.add(path[-1])
        return self._heading

    def _table(self, table: Table, caption: str) -> Iterator[Element]:
        anchor = self._next(table.name)
        rows = (
            [replace(cell, anchor=f"{anchor} > row {number}") for cell in row]
            for number, row in enumerate(table.rows, 1)
        )
        caption = " ".join(dict.fromkeys([caption, table.caption]))
        return table_elements(
            rows, section=self._outline.section, caption=caption, scale=self._scale
        )

    def _figure(self, block: Picture, caption: str) -> Iterator[Element | Gap]:
        text = " ".join(" ".join(dict.fromkeys([caption, block.text])).split())
        digest = hashlib.sha256((block.data or b"") + text.encode(errors="replace")).digest()
        if digest in self._pictures_seen:  # A logo, most likely.
            return
        self._pictures_seen.add(digest)
        seen = look_at(block.data, self._options) if block.data else Seen()
        if seen.picture or text or seen.problem:
            anchor = self._next("figure")
            yield Element(
                kind="figure",
                text="\n".join(filter(None, (text, seen.words))),
                section=self._outline.section,
                anchors=((0, anchor),),
                ocr=bool(seen.words),
                caption=seen.caption,
                picture=seen.picture,
            )
            for row in seen.rows:
                title = "; ".join(dict.fromkeys(filter(None, (caption, row.caption))))
                section = self._outline.section
                yield replace(row, section=section, anchors=((0, anchor),), caption=title)
            if seen.problem:
                yield Gap(reason=f"The picture at {anchor} was not fully read. {seen.problem}")


def _caption(block: Table | Picture, before: Block, after: Block) -> Paragraph:
    """Tables are usually captioned above and pictures below."""
    above = before if isinstance(before, Paragraph) else _NOTHING
    below = after if isinstance(after, Paragraph) else _NOTHING
    is_table = isinstance(block, Table) and block.name == "table"
    own, other = (_TABLE_LABEL, _FIGURE_LABEL) if is_table else (_FIGURE_LABEL, _TABLE_LABEL)
    for near in (above, below) if is_table else (below, above):
        labelled = own.match(near.text) and len(near.text) < 300
        if labelled or (near.is_caption and not other.match(near.text)):
            return near
    return above if is_table and is_caption(above.text.strip()) else _NOTHING
