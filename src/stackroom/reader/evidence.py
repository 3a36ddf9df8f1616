"""Quotes laid out for a model: by document, in page order, under their headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from textwrap import shorten

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.reader.changes import changes_in
from stackroom.retrieval.languages import conventions_in
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View

BLANK_CELL = "(blank)"
_TICKED = "☒☑✅"
_BOX = f"[{_TICKED}☐]"
_BEFORE_ITS_LABEL = re.compile(rf"(?P<box>{_BOX})\s*(?P<label>[^{_TICKED}☐;\n]*[^\s{_TICKED}☐;])")
_AFTER_ITS_LABEL = re.compile(
    rf"(?P<label>[^\s{_TICKED}☐:;][^{_TICKED}☐:;\n]*?:?)\s*(?P<box>{_BOX})"
)
_HEADER_CHARACTERS = 60
_HEADING_CHARACTERS = 100
_MOST_BLANKS = 4  # In a row with more, they are its layout rather than missing values.


@dataclass(frozen=True, slots=True)
class Evidence:
    quotes: tuple[Quote, ...]  # As numbered in `text`, from 1.
    text: str


def lay_out(
    quotes: Iterable[Quote], view: View, subject: Subject, *, with_changes: bool = False
) -> Evidence:
    """Documents come in the order of their first quotes."""
    given = list(quotes)
    documents = list(dict.fromkeys(quote.passage.content for quote in given))
    given.sort(key=lambda q: (documents.index(q.passage.content), q.passage.element, q.span))
    blocks, number = [], 0
    for content, own in groupby(given, key=lambda quote: quote.passage.content):
        lines = [describe(content, view, subject.names_in(content))]
        above = None
        for (section, page), run in groupby(own, lambda q: (heading_of(q, view), q.passage.page)):
            heading = f"{section * (section != above)} {f'(page {page})' if page else ''}".strip()
            lines += [f"# {heading}"] * bool(heading)
            above = section
            for quote in run:
                number += 1
                is_noted = with_changes and quote.passage.columns
                moved = changes_in(quote, conventions_in(content, view)) if is_noted else []
                noted = f" (so it {', and '.join(moved)})" * bool(moved)
                lines.append(f"[{number}] {spelt_out(quote)}{noted}")
        blocks.append("\n".join(lines))
    return Evidence(tuple(given), "\n\n".join(blocks))


def describe(content: int, view: View, mentions: Sequence[str] = ()) -> str:
    about, name = view.store.contents.description(content), view.names(content)[0]
    is_record = not name.doc.startswith(name.file)  # Its name is then a bare id.
    parts = [
        "" if is_record else name.doc.rpartition("/")[2],
        about.title and f'"{_short(about.title)}"',
        about.date and f"dated {about.date}",
    ]
    line = f"Document: {', '.join(str(part) for part in parts if part)}"
    unsaid = [name for name in mentions if name.casefold() not in line.casefold()]
    return " ".join((f"{line}; mentions {', '.join(unsaid)}" if unsaid else line).split())


def setting(passage: Passage, view: View) -> str:
    """The title and headings above a passage. With no title, a document's first line serves."""
    opening = "" if passage.title else view.element(passage.content, 0).text.partition("\n")[0]
    parts = dict.fromkeys([opening, *passage.context.split(" > ")])
    return " > ".join(_short(part) for part in parts if part)


def spelt_out(quote: Quote) -> str:
    """With words for what a small model misreads: ticks, blank cells, and which cell is which."""
    text = _row(quote) if quote.passage.kind == "table" else quote.text.replace("\n", " / ")
    text = re.sub(r"\[\d+\]", "", text)  # A document's footnote marks would pass for ours.
    text = _boxes(text).sub(
        lambda found: f"{found['label']} ({'' if found['box'] in _TICKED else 'not '}ticked),", text
    )
    return " ".join(text.replace("ticked),;", "ticked);").split()).removesuffix(",")


def options(text: str) -> list[tuple[str, bool]]:
    """Each box's label, and whether it is ticked."""
    return [(found["label"], found["box"] in _TICKED) for found in _boxes(text).finditer(text)]


def size(quote: Quote) -> int:
    """Roughly, in a model's tokens, with its number. Other scripts take more a character."""
    text = spelt_out(quote)
    return (
        3 + (len(text) + len(text.encode(errors="replace"))) // 8 + sum(map(str.isdigit, text)) // 2
    )


def cells(quote: Quote) -> Iterator[tuple[str, str]]:
    """A row's cells, each after its header, if it has one."""
    return zip_longest(quote.passage.columns + quote.blanks, quote.text.split("\t"), fillvalue="")


def _short(heading: str) -> str:
    return shorten(heading, _HEADING_CHARACTERS, placeholder="…") if " " in heading else heading


def _boxes(text: str) -> re.Pattern[str]:
    """Where a line or a cell ends in a box, labels come first."""
    return _AFTER_ITS_LABEL if re.search(rf"{_BOX}\s*(?:;|\W*$)", text) else _BEFORE_ITS_LABEL


def _row(quote: Quote) -> str:
    row = list(cells(quote))
    filled = {header for header, cell in row if cell}
    blank = [header for header, cell in row if header and header not in filled]
    shows_blanks = len(blank) <= _MOST_BLANKS and sum(bool(cell) for _, cell in row) > 1
    return "; ".join(
        f"{header[:_HEADER_CHARACTERS]}: {cell or BLANK_CELL}" if header else cell
        for header, cell in row
        if cell or (shows_blanks and header in blank)
    )


def heading_of(quote: Quote, view: View) -> str:
    passage = quote.passage
    element = view.element(passage.content, passage.element)
    above = (part for part in element.section[-2:] if not element.caption.startswith(part))
    parts = dict.fromkeys([*map(_short, above), element.caption])
    return " ".join(" > ".join(part for part in parts if part and part != passage.title).split())
