"""The things on a slide, and the places for them. Lengths are in points."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from stackroom.export.paper import Line, Picture, Table


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def below(self, taken: float) -> "Area":
        return self._replace(top=self.top + taken, height=self.height - taken)


SLIDE = Area(0, 0, 960, 540)
COVER_TITLE = Area(72, 70, 816, 250)
COVER_SUBTITLE = Area(72, 362, 816, 110)
LABEL = Area(54, 28, 852, 20)
TITLE = Area(54, 50, 852, 78)
STATEMENT = Area(54, 110, 852, 300)
BODY = Area(54, 140, 852, 350)
SOURCE = Area(54, 506, 796, 18)
NUMBER = Area(856, 506, 50, 18)
INDENT = 22  # Of a bullet's text.
BULLET_GAP = 12
CELL_SIDE, CELL_TOP = 8, 5  # A cell's margins.

Layout = Literal["Title", "Points", "Exhibit", "Statement"]


@dataclass(frozen=True, slots=True)
class Text:
    lines: tuple[Line, ...]  # A paragraph each.
    size: int
    area: Area
    gap: float = 0  # After each paragraph, where it is not the layout's own.


@dataclass(frozen=True, slots=True, kw_only=True)
class PlacedTable:
    table: Table
    size: int
    area: Area
    widths: tuple[float, ...]
    heights: tuple[float, ...]  # The header's too.
    rtl: bool  # Of the whole table, of which this may be a part.
    padding: float = CELL_TOP


@dataclass(frozen=True, slots=True)
class PlacedPicture:
    picture: Picture
    area: Area


Part = Text | PlacedTable | PlacedPicture


@dataclass(frozen=True, slots=True, kw_only=True)
class Slide:
    layout: Layout
    title: Text
    label: Text | None = None
    body: Text | None = None  # The bullets, or the title slide's subtitle.
    parts: tuple[Part, ...] = ()
    source: Text | None = None
    notes: tuple[str, ...] = ()
