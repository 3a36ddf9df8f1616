"""What flowing documents are made of, whatever their format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stackroom.core.elements import Description, Gap, Member, Tick
from stackroom.documents.tables.cells import Cell

MAX_SPAN = 1_000  # Web pages write colspan="9999" for "the whole row".


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    level: int | None = None  # A heading's depth; a document's title is 0.
    is_caption: bool = False
    place: str = ""  # For text outside the numbered paragraphs, such as "footnote 2".
    bold: bool = False
    line: int = 0  # Where it starts in a web page's source.


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    name: str = "table"  # What its anchor calls it.


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes | None  # None: kept outside the document.
    text: str = ""


Block = Paragraph | Table | Picture | Description | Member | Gap | Tick


def placed(blocks: Iterable[Block], place: str) -> list[Block]:
    """Blocks that stand outside the running text, as a footnote's do."""
    return [Paragraph(b.text, place=place) if isinstance(b, Paragraph) else b for b in blocks]


@dataclass(frozen=True, slots=True)
class FilledCell:
    """A cell as a document has it: a place for any blocks."""

    blocks: Sequence[Block] = ()
    across: int = 1
    down: int = 1
    header: bool = False


def table_blocks(rows: Sequence[Sequence[FilledCell]], caption: str = "") -> list[Block]:
    """A table, then what its cells hold besides text. One that only lays out a page dissolves."""
    inside = [block for row in rows for cell in row for block in cell.blocks]
    grid = [list(map(_cell, row)) for row in rows]
    widths = [sum(bool(cell.text) for cell in row) for row in grid]
    side_by_side = sum(width > 1 for width in widths)
    structured = any(isinstance(block, Table) or _is_heading(block) for block in inside)
    longest = max((len(cell.text) for row in grid for cell in row), default=0)
    if not side_by_side or (side_by_side < 3 and (structured or longest > 1_000)):
        return [Paragraph(caption), *inside]
    extras = [block for block in inside if not isinstance(block, Paragraph) or block.place]
    if sum(map(bool, widths)) == 1:
        return [Paragraph(caption), Paragraph(_words(inside)), *extras]
    return [Paragraph(caption), Table(grid, caption), *extras]


def _cell(cell: FilledCell) -> Cell:
    own = [b for b in cell.blocks if isinstance(b, Paragraph) and b.text.strip() and not b.place]
    return Cell(
        _words(own),
        cell.across,
        cell.down,
        cell.header,
        bold=bool(own) and all(paragraph.bold for paragraph in own),
        lines=sum(paragraph.text.strip().count("\n") + 1 for paragraph in own),
    )


def _is_heading(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.level is not None


def _words(blocks: Iterable[Block]) -> str:
    texts = (block.text for block in blocks if isinstance(block, Paragraph) and not block.place)
    return " ".join(" ".join(texts).split())
