"""A document as lines, in which to look for its title and date. Stored text is enough for this."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise, takewhile

from stackroom.core.elements import Element

_FIRST_PAGE_CHARACTERS = 4_000
_FIRST_PAGE_LINES = 80
_MOST_LINES = 1_500  # A long contract's worth.
_SENTENCE_WORDS = 20
_PARAGRAPH_WORDS = 45
_STOP = re.compile(r"[.!?:;。][\"”’)]?$|\w\w\. [A-Z][a-z]* [a-z]")
_SALUTATION = re.compile(
    r"(?:Dear|Hello|Hi|(?:Ladies (?:and|&) )?Gentlemen|To whom it may|Sehr geehrte[rs]?|Lieber?"
    r"|Madame,|Monsieur,|Ch[eè]re?|Estimad[oa]s?|Gentile|Egregio|Уважаем\w+)(?:[ ,:]|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """A paragraph, a table's row, or one printed line of an address or the like."""

    text: str
    page: int | None = None
    is_heading: bool = False
    continues: bool = False  # A printed line of the same paragraph as the one before.
    columns: tuple[str, ...] = ()

    @property
    def is_prose(self) -> bool:
        words = self.text.count(" ") + 1
        return words > _PARAGRAPH_WORDS or (
            words > _SENTENCE_WORDS and bool(_STOP.search(self.text))
        )


class Lines:
    """Only the first page is read until more is asked for."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._unread: Iterator[Line] = (
            line for element in elements for line in _lines(element) if line.text.strip()
        )
        self.first_page: list[Line] = []
        size = 0
        for line in self._unread:
            is_full = size > _FIRST_PAGE_CHARACTERS or len(self.first_page) >= _FIRST_PAGE_LINES
            if is_full or (self.first_page and line.page != self.first_page[0].page):
                self._unread = chain([line], self._unread)
                break
            self.first_page.append(line)
            size += len(line.text)
        before = list(takewhile(lambda line: not _SALUTATION.match(line.text), self.first_page))
        self.is_letter = len(before) < len(self.first_page)
        self.first_paragraph = next((line.text for line in self.first_page if line.is_prose), "")
        # What stands above the body: a letterhead, a title block or a cover.
        self.head = (
            before if self.is_letter else list(takewhile(lambda line: not line.is_prose, before))
        )

    @cached_property
    def all(self) -> list[Line]:
        """Up to a limit, which `is_whole` tells of."""
        return [*self.first_page, *islice(self._unread, _MOST_LINES - len(self.first_page))]

    @property
    def is_whole(self) -> bool:
        return len(self.all) < _MOST_LINES


def _lines(element: Element) -> Iterator[Line]:
    printed = element.words.line_starts() if element.page == 1 and element.kind == "text" else []
    for found in re.finditer(r"[^\n]+", element.text):
        line = Line(
            text=found[0].strip(" "),
            page=element.page,
            is_heading=found[0] in element.section,
            columns=element.columns,
        )
        if not printed or line.is_heading or line.is_prose:
            yield line
            continue
        start, end = found.span()
        breaks = [at for at in printed if start < at < end and not _is_wrapped(element.text, at)]
        for first, last in pairwise([start, *breaks, end]):
            yield replace(line, text=element.text[first:last].strip(" "), continues=first > start)


def _is_wrapped(text: str, at: int) -> bool:
    """A small letter either side of a line break shows that a phrase runs on."""
    before = text[max(at - 40, 0) : at].split()
    return text[at].islower() or (bool(before) and before[-1].isalpha() and before[-1].islower())
