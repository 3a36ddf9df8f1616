"""Blocks into elements, following paragraphs, tables and sections from page to page."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from stackroom.core.elements import Element
from stackroom.documents.layout.blocks import Block, Figure, Paragraph, Table
from stackroom.documents.layout.headings import OpenHeadings
from stackroom.documents.layout.lines import continues_sentence
from stackroom.documents.layout.logical_text import Vocabulary, ends_in_hyphen, spell
from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.paragraphs import ends_sentence, split_run_in
from stackroom.documents.tables.captions import (
    as_continuation,
    caption_of,
    page_scale,
    shares_columns,
    with_notes,
)
from stackroom.documents.tables.cell_kinds import TABLE_CAPTION, starts_item
from stackroom.documents.tables.first_rows import SCALE_NOTE

FigureMaker = Callable[[PageContent, Figure], list[Element]]  # With the rows of its charts.
_CONTINUED = re.compile(r"\bcont(?:inued|['’]?d|\.)", re.IGNORECASE)
_MOST_ASIDES = 2  # Paragraphs, such as footnotes, between the parts of one table.


@dataclass(frozen=True, slots=True)
class _Unfinished:
    """A paragraph that stops in mid-sentence."""

    paragraph: Paragraph
    element: Element
    page: int


@dataclass(frozen=True, slots=True)
class _LastTable:
    table: Table
    caption: str
    page: int
    paragraphs_since: int = 0


class PageFlow:
    def __init__(self, make_figure: FigureMaker) -> None:
        self.outline = OpenHeadings()
        self.vocabulary = Vocabulary()
        self._make_figure = make_figure
        self._unfinished: _Unfinished | None = None
        self._held: list[Element] = []  # What would come between its parts.
        self._last_table: _LastTable | None = None

    def page(self, content: PageContent, columns: Sequence[Sequence[Block]]) -> Iterator[Element]:
        if self._unfinished and content.number > self._unfinished.page + 1:
            yield from self.finish()
        blocks = [block for column in columns for block in column]
        done = 0
        for column in columns:
            for index, block in enumerate(column, done):
                if isinstance(block, Paragraph):
                    after_break = all(not isinstance(b, Paragraph) for b in column[: index - done])
                    yield from self._paragraph(block, content, after_break or bool(self._held))
                elif isinstance(block, Table):
                    rows = self._table(block, content, blocks[:index], blocks[index + 1 :])
                    yield from self._aside(rows)
                else:
                    made = self._make_figure(content, block)
                    yield from self._aside([replace(e, section=self.outline.path) for e in made])
            done += len(column)

    def finish(self) -> Iterator[Element]:
        if self._unfinished:
            yield self._unfinished.element
        yield from self._held
        self._unfinished, self._held = None, []

    def _aside(self, elements: list[Element]) -> Iterator[Element]:
        if self._unfinished:
            self._held += elements
        else:
            yield from elements

    def _paragraph(
        self, paragraph: Paragraph, content: PageContent, after_break: bool
    ) -> Iterator[Element]:
        element = self._prose(paragraph, content)
        if not element.text.strip():  # All of it is struck.
            return
        earlier = self._unfinished
        if earlier and _is_aside(paragraph, earlier, content):
            self._held.append(element)
            return
        is_heading = self.outline.is_heading(paragraph)
        if self._last_table:
            since = self._last_table.paragraphs_since + 1
            self._last_table = replace(self._last_table, paragraphs_since=since)
        if earlier and after_break and not is_heading and _carries_on(paragraph, earlier.paragraph):
            if ends_in_hyphen(earlier.paragraph.lines[-1]):  # The word must be in one element.
                paragraph = replace(paragraph, lines=[*earlier.paragraph.lines, *paragraph.lines])
                whole = self._prose(paragraph, content)
                element = replace(earlier.element, text=whole.text, words=whole.words)
            else:
                yield earlier.element
                element = replace(element, continues=True)
        else:
            yield from self.finish()
        self._unfinished = _Unfinished(paragraph, element, content.number)
        if is_heading:
            self.outline.enter(paragraph, element.text.replace("\n", " "))
            self._unfinished = None
            yield replace(element, section=self.outline.path)
        elif not _may_go_on(paragraph):
            yield from self.finish()

    def _prose(self, paragraph: Paragraph, content: PageContent) -> Element:
        text, words = spell(split_run_in(paragraph.lines), self.vocabulary)
        return Element(
            kind="text",
            text=text,
            words=words,
            section=self.outline.path,
            page=content.number,
            ocr=content.scanned,
        )

    def _is_title(self, paragraph: Paragraph) -> bool:
        return self.outline.is_heading(paragraph) or bool(TABLE_CAPTION.match(paragraph.text))

    def _table(
        self, table: Table, content: PageContent, before: Sequence[Block], after: Sequence[Block]
    ) -> list[Element]:
        caption = caption_of(table, before, after)
        last = self._last_table
        if last and _resumes(last, table, content, before):
            titled = any(isinstance(b, Paragraph) and self._is_title(b) for b in before[-2:])
            rest = as_continuation(table, last.table)
            if rest and (not titled or _is_same_table(table, caption, last)):
                is_retitled = rest.header_rows and caption and not _CONTINUED.search(caption)
                table, caption = rest, caption if is_retitled else last.caption
        caption = with_notes(caption, table)
        if not SCALE_NOTE.search(caption):
            caption = f"{caption} {page_scale([*before, *after], content.frame.height)}".strip()
        self._last_table = _LastTable(table, caption, content.number)
        elements = []
        for index, row in enumerate((*table.header_rows, *table.rows)):
            text, words = spell(row, self.vocabulary, one_box_each=True)
            elements.append(
                Element(
                    kind="table",
                    text=text,
                    words=words,
                    section=self.outline.path,
                    page=content.number,
                    ocr=content.scanned,
                    caption=caption,
                    columns=table.headers if index >= len(table.header_rows) else (),
                )
            )
        return elements


def _may_go_on(paragraph: Paragraph) -> bool:
    last = paragraph.lines[-1]
    return (paragraph.fills_last_line or ends_in_hyphen(last)) and not ends_sentence(last.text)


def _is_aside(paragraph: Paragraph, earlier: _Unfinished, content: PageContent) -> bool:
    """A footnote or a caption, which a paragraph passes over on its way to the next column."""
    is_small = paragraph.size < 0.92 * earlier.paragraph.size and content.number == earlier.page
    return is_small or bool(TABLE_CAPTION.match(paragraph.text))


def _carries_on(paragraph: Paragraph, earlier: Paragraph) -> bool:
    first = paragraph.lines[0]
    if abs(paragraph.size - earlier.size) > 0.1 * earlier.size or starts_item(first.text):
        return False
    return continues_sentence(first) or (len(earlier.lines) > 1 and first.bold == earlier.bold)


def _resumes(last: _LastTable, table: Table, content: PageContent, before: Sequence[Block]) -> bool:
    """Whether only a break, and perhaps a repeated title, stands between two tables."""
    if content.number == last.page:
        return last.paragraphs_since == 0 and table.rect.top < last.table.rect.top + 5
    titles = [block for block in before if isinstance(block, Paragraph) and len(block.text) < 150]
    return (
        content.number == last.page + 1
        and len(titles) == len(before) <= _MOST_ASIDES
        and last.paragraphs_since - len(titles) <= _MOST_ASIDES
    )


def _is_same_table(table: Table, caption: str, last: _LastTable) -> bool:
    """Whether the title over a table only repeats the last one's, or labels a group of its rows."""
    if caption in last.caption or _CONTINUED.search(caption):
        return True
    return shares_columns(table, last.table) and not TABLE_CAPTION.match(caption)
