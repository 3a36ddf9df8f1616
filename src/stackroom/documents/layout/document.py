"""Reads a sequence of pages, holding only the few around the one in hand."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Protocol

from stackroom.core.elements import UNREAD_CHART, Description, Element, Gap, Part, Tick
from stackroom.core.errors import InputError, UnreadableError
from stackroom.core.geometry import Box
from stackroom.core.limits import MAX_PAGES
from stackroom.documents.charts.labels import text_of
from stackroom.documents.charts.page import Drawn, with_charts
from stackroom.documents.layout.blocks import Figure
from stackroom.documents.layout.first_page import describe
from stackroom.documents.layout.flow import PageFlow
from stackroom.documents.layout.logical_text import Vocabulary, spell
from stackroom.documents.layout.page import lay_out
from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.running_text import Draft, printed_number, without_furniture
from stackroom.documents.pdf.render import as_picture

_NEIGHBOURS = 4  # Pages either side that are compared for running headers and logos.
_UNREAD_CHART = "Not all the values of a chart could be read."


class Pages(Drawn, Protocol):
    """A file of pages, counted from 1."""

    def __len__(self) -> int: ...

    def content(self, number: int) -> PageContent:
        """Raises UnreadableError for a page that cannot be read."""
        ...


def read_pages(pages: Pages, metadata: Description) -> Iterator[Part]:
    """The description comes last, when the numbers that the pages print are known."""
    description = metadata
    printed: dict[int, str] = {}
    for part in _read(pages, metadata, printed):
        if isinstance(part, Description):
            description = part
        else:
            yield part
        if isinstance(part, Element) and part.caption == UNREAD_CHART and part.page:
            yield Gap(reason=_UNREAD_CHART, pages=(part.page,))
    labels = {page: label for page, label in printed.items() if label != str(page)}
    yield replace(description, page_labels=metadata.page_labels or labels)


def _read(pages: Pages, metadata: Description, printed: dict[int, str]) -> Iterator[Part]:
    if len(pages) > MAX_PAGES:
        raise UnreadableError(f"It has {len(pages):,} pages; the limit is {MAX_PAGES:,}.")
    flow: PageFlow = PageFlow(
        lambda content, figure: _figure(pages, content, figure, flow.vocabulary)
    )
    behind: deque[Draft] = deque(maxlen=_NEIGHBOURS)
    ahead: deque[Draft] = deque()
    failures = 0
    for number in range(1, len(pages) + 1):
        try:
            ahead.append(Draft.of(pages.content(number)))
            flow.outline.weigh(ahead[-1].runs)
            flow.vocabulary.learn(ahead[-1].runs)
            yield Tick()
        except UnreadableError as error:
            failures += 1
            if failures == len(pages):
                raise
            yield Gap(reason=str(error), pages=(number,))
        while len(ahead) > (_NEIGHBOURS if number < len(pages) else 0):
            draft = ahead.popleft()
            others = [*behind, *ahead]
            if label := printed_number(draft, others, flow.outline.body_size):
                printed[draft.content.number] = label
            yield from _page(pages, draft, others, flow, None if behind else metadata)
            behind.append(draft)
    yield from flow.finish()


def _page(
    pages: Pages,
    draft: Draft,
    others: Sequence[Draft],
    flow: PageFlow,
    metadata: Description | None,
) -> Iterator[Part]:
    """The first page is given the metadata, and describes the document."""
    content, runs = without_furniture(draft, others, flow.outline.body_size)
    if content.doubt:
        yield Gap(reason=content.doubt, pages=(content.number,))
    try:
        columns = lay_out(content, runs)
        if metadata:
            yield describe(metadata, list(chain.from_iterable(columns)), draft.runs)
        yield from flow.page(content, with_charts(pages, content, columns))
    except InputError:
        raise
    except Exception as error:  # No one page, however strange, should cost the others.
        reason = f"The page was not read to its end ({type(error).__name__}: {error})."
        yield Gap(reason=reason, pages=(content.number,))


def _figure(
    pages: Pages, content: PageContent, figure: Figure, vocabulary: Vocabulary
) -> list[Element]:
    place = content.frame.place(figure.rect)
    labels = [run for run in figure.labels if not all(token.struck for token in run.tokens)]
    lines = [figure.caption, *([label] for label in labels)]
    text, words = spell([line for line in lines if line], vocabulary)
    charts = figure.found
    is_recognised = any(token.confidence < 100 for run in labels for token in run.tokens)
    element = Element(
        kind="figure",
        text=text,
        words=words,
        page=content.number,
        ocr=is_recognised or (content.scanned and bool(text)),
        caption="" if charts.is_whole else UNREAD_CHART,
        picture=as_picture(pages.crop(content.number, place)),
        region=Box(page=content.number, **place._asdict()),
    )
    if charts.titles and not text:  # So that words find it, and not only its looks.
        is_recognised = any(label.confidence < 100 for label in charts.titles)
        element = replace(element, text=text_of(charts.titles), ocr=is_recognised)
    return [element, *charts.rows]
