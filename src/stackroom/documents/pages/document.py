"""Reads a sequence of pages, holding only the few around the one in hand."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Protocol

from PIL import Image

from stackroom.core.elements import Description, Element, Gap, Part, Tick
from stackroom.core.errors import UnreadableError
from stackroom.core.geometry import Box
from stackroom.core.limits import MAX_PAGES
from stackroom.documents.pages.blocks import Figure
from stackroom.documents.pages.description import describe
from stackroom.documents.pages.flow import Flow
from stackroom.documents.pages.furniture import Draft, without_furniture
from stackroom.documents.pages.layout import lay_out
from stackroom.documents.pages.lines import Run
from stackroom.documents.pages.render import as_picture
from stackroom.documents.pages.shapes import Rect
from stackroom.documents.pages.sheet import Sheet
from stackroom.documents.pages.spelling import Vocabulary, spell

_NEIGHBOURS = 4  # Pages either side that are compared for running headers and logos.


class Pages(Protocol):
    """A file of pages, counted from 1."""

    def __len__(self) -> int: ...

    def sheet(self, number: int) -> Sheet:
        """Raises UnreadableError for a page that cannot be read."""
        ...

    def crop(self, number: int, place: Rect) -> Image.Image: ...

    def recognise(self, number: int, place: Rect) -> Sequence[Run]:
        """The words in a picture that is part of a typed page."""
        ...


def read_pages(pages: Pages, metadata: Description) -> Iterator[Part]:
    if len(pages) > MAX_PAGES:
        raise UnreadableError(f"It has {len(pages):,} pages; the limit is {MAX_PAGES:,}.")
    flow = Flow(lambda sheet, figure: _figure(pages, sheet, figure, flow.vocabulary))
    read: deque[Draft] = deque(maxlen=_NEIGHBOURS)
    ahead: deque[Draft] = deque()
    failures = []
    for number in range(1, len(pages) + 1):
        try:
            ahead.append(Draft.of(pages.sheet(number)))
            flow.outline.weigh(ahead[-1].runs)
            flow.vocabulary.learn(ahead[-1].runs)
            yield Tick()
        except UnreadableError as error:
            failures.append(error)
            if len(failures) == len(pages):
                raise
            yield Gap(reason=str(error), pages=(number,))
        while len(ahead) > (_NEIGHBOURS if number < len(pages) else 0):
            draft = ahead.popleft()
            sheet, runs = without_furniture(draft, [*read, *ahead], flow.outline.body_size)
            columns = lay_out(sheet, runs)
            if not read:
                yield describe(metadata, list(chain.from_iterable(columns)), draft.runs)
            if sheet.doubt:
                yield Gap(reason=sheet.doubt, pages=(sheet.number,))
            yield from flow.page(sheet, columns)
            read.append(draft)
    yield from flow.finish()


def _figure(pages: Pages, sheet: Sheet, figure: Figure, vocabulary: Vocabulary) -> Element:
    place = sheet.frame.place(figure.rect)
    unread = figure.raster and not (sheet.scanned or any(map(figure.rect.holds, sheet.tokens)))
    recognised = pages.recognise(sheet.number, place) if unread else ()
    lines = [figure.caption, *([label] for label in (*figure.labels, *recognised))]
    text, words = spell([line for line in lines if line], vocabulary)
    return Element(
        kind="figure",
        text=text,
        words=words,
        page=sheet.number,
        ocr=bool(recognised) or (sheet.scanned and bool(text)),
        picture=as_picture(pages.crop(sheet.number, place)),
        region=Box(page=sheet.number, **place._asdict()),
    )
