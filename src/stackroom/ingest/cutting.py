"""Cutting elements into passages that follow their structure and fit the embedder."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from stackroom.core.elements import Element
from stackroom.core.geometry import Span
from stackroom.core.passages import Cut, columns_over
from stackroom.models.roles import Embedder
from stackroom.text.sentences import sentence_spans, trimmed

_WHOLE_TOKENS = 448  # What fits beside a question in the reranker's window is left in one piece.
_PIECE_TOKENS = 256  # What must be cut is cut smaller: long passages blur a vector.
_BLOCK_CHARACTERS = 16_000  # Longer text is parted before it is given to the tokenizer.
_CONTEXT_SHARE = 1 / 3
_SECTION_DEPTH = 3


class Cutter:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._whole = min(embedder.window, _WHOLE_TOKENS)
        self._piece = min(embedder.window, _PIECE_TOKENS)
        self._context = lru_cache(maxsize=16)(self._fit_context)

    def cut(self, element: Element, title: str) -> Iterator[Cut]:
        labels = (title, *element.section[-_SECTION_DEPTH:], element.caption)
        # A passage that opens with its heading need not be told it.
        context = self._context(
            tuple(dict.fromkeys(x for x in labels if x and not element.text.startswith(f"{x}\n")))
        )
        for span in _page_spans(element):
            boxes = element.words.boxes(span[0], span[0] + 1)
            page = boxes[0].page if boxes else element.page
            for block in _blocks(element.text, span):
                limit = self._whole if block == span else self._piece
                yield from self._pieces(element, block, page, context, limit)

    def _pieces(
        self, element: Element, span: Span, page: int | None, context: str, limit: int
    ) -> Iterator[Cut]:
        start, end = span
        text = element.text[start:end]
        cut = Cut(
            span=span, page=page, context=context, text=text, columns=columns_over(element, span)
        )
        tokens = self._tokens(cut.indexed)
        if tokens <= limit or len(text) <= 1:
            yield cut
            return
        parts = math.ceil(tokens / self._piece)
        middle = start + _boundary(text, len(text) * (parts // 2) // parts)
        for half in (start, middle), (middle, end):
            first, last = trimmed(element.text, half)
            if first < last:
                yield from self._pieces(element, (first, last), page, context, self._piece)

    def _fit_context(self, labels: tuple[str, ...]) -> str:
        longest = max(map(len, labels), default=0)
        while True:
            context = " > ".join(label[:longest] for label in labels)
            if longest <= 1 or self._tokens(context) <= self._piece * _CONTEXT_SHARE:
                return context
            longest = longest * 3 // 4

    def _tokens(self, text: str) -> int:
        return self._embedder.count_tokens([text])[0]


def _page_spans(element: Element) -> Iterator[Span]:
    """One span a page. Each runs on to the end of its last sentence, so none is lost to a break."""
    starts = [0, *element.words.page_breaks()]
    sentences = sentence_spans(element.text) if len(starts) > 1 else []
    for start, end in zip(starts, [*starts[1:], len(element.text)], strict=True):
        end = next((last for first, last in sentences if first < end < last), end)
        yield trimmed(element.text, (start, end))


def _blocks(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while end - start > _BLOCK_CHARACTERS:
        middle = start + _boundary(text[start : start + _BLOCK_CHARACTERS], _BLOCK_CHARACTERS // 4)
        first, last = trimmed(text, (start, middle))
        if first < last:
            yield first, last
        start = middle
    yield trimmed(text, (start, end))


def _boundary(text: str, aim: int) -> int:
    """The strongest break near `aim`: a paragraph or cell, a sentence, a word, or a character."""
    reach = min(aim, len(text) - aim, 2_000)
    offset = aim - reach
    near = text[offset : aim + reach]
    for ends, share in (
        ([match.end() for match in re.finditer(r"[\n\t]", near)], 0.4),
        ([end for _, end in sentence_spans(near)], 0.9),
        ([match.end() for match in re.finditer(r"\s", near)], 0.9),
    ):
        close = [end for end in ends if abs(end - reach) < reach * share]
        if close:
            return offset + min(close, key=lambda end: abs(end - reach))
    return max(aim, 1)
