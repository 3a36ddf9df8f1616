"""What is on one page before its layout is known, whether it was typed or recognised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stackroom.documents.layout.shapes import Frame, Rect


class Token(NamedTuple):
    """A word or an ideograph. Its edges are in the frame in which it is upright."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float  # The type size, in points.
    bold: bool
    turns: int  # Clockwise quarter turns of the displayed page that set it upright.
    order: int  # Its position in the file's drawing order.
    page: int
    confidence: int  # Per cent from OCR, which stops at 99; 100 for typed text.
    place: Sequence[float]  # Left, top, right, bottom, as fractions of the page as displayed.
    struck: bool = False  # It takes its room in the layout, but is left out of the text.


@dataclass(frozen=True, slots=True, kw_only=True)
class Artwork:
    """Everything drawn that is not text."""

    rules: Sequence[Rect] = ()  # Horizontal and vertical lines.
    panels: Sequence[Rect] = ()  # Filled rectangles: shading, or a chart's bars.
    curves: Sequence[Rect] = ()  # Every other path.
    squares: Sequence[Rect] = ()  # Outlines of the size of a tick box. Their sides are rules too.
    pictures: Sequence[Rect] = ()
    checksums: Mapping[Rect, int] = field(default_factory=dict)  # Of the pictures.


@dataclass(frozen=True, slots=True, kw_only=True)
class PageContent:
    number: int
    frame: Frame
    tokens: Sequence[Token]  # Those upright in the frame.
    sideways: Sequence[Token] = ()  # The rest: an axis title, a stamp in the margin.
    artwork: Artwork = field(default_factory=Artwork)
    scanned: bool = False
    is_picture: bool = False  # A photo or a slide: a figure as a whole, besides its text.
    doubt: str = ""  # Why some of its text may be missing or wrong.
