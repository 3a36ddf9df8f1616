"""The unit of search."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from stackroom.core.elements import Element
from stackroom.core.geometry import Span
from stackroom.core.results import Kind

_HEADER_CHARACTERS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Cut:
    """A span of one element that, with its context, fits the embedder's window."""

    span: Span
    page: int | None
    context: str  # The document's title, the section path and a table's caption.
    text: str
    columns: tuple[str, ...] = ()  # The header over each cell of `text`.

    @property
    def body(self) -> str:
        """The text as models read it: a table's cells each follow their header."""
        return labelled(self.text, self.columns, "; ")

    @property
    def indexed(self) -> str:
        return f"{self.context}\n{self.body}" if self.context else self.body


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(Cut):
    """A cut in a library. Copies of a document share one content, and so its passages."""

    id: int
    content: int
    sha256: str
    element: int
    kind: Kind
    title: str

    def __hash__(self) -> int:
        return self.id

    @property
    def order(self) -> tuple[str, int, Span]:
        """Breaks ties alike in every library, whatever order its documents arrived in."""
        return self.sha256, self.element, self.span


def columns_over(element: Element, span: Span) -> tuple[str, ...]:
    first = element.text.count("\t", 0, span[0])
    return element.columns[first : first + element.text.count("\t", *span) + 1]


def labelled(text: str, columns: Sequence[str], separator: str) -> str:
    """Each cell that has a value, after its header."""
    return separator.join(
        f"{header[:_HEADER_CHARACTERS]}: {cell}" if header else cell
        for header, cell in zip_longest(columns, text.split("\t"))
        if cell
    )
