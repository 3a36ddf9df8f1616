"""Rich Text Format, after version 1.9.1 of its specification."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from stackroom.core.elements import Description, Gap, Part
from stackroom.documents.blocks import (
    Block,
    FilledCell,
    Paragraph,
    Picture,
    placed,
    table_blocks,
)
from stackroom.documents.failures import damaged
from stackroom.documents.flow import Flow
from stackroom.documents.inline import PLAIN, Style, StyledText
from stackroom.documents.office.rtf_fields import with_fields_shown
from stackroom.documents.office.rtf_styles import Palette, restyled
from stackroom.documents.office.rtf_syntax import Token, rtf_tokens
from stackroom.documents.source import ReadOptions

_CHARACTERS = {
    **dict.fromkeys(("tab", "~", "emspace", "enspace", "nestcell"), " "),
    **dict.fromkeys(("line", "nestrow"), "\n"),
    "_": "-",
    "bullet": "•",
    "emdash": "—",
    "endash": "–",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
# Groups whose text stands apart from the text around them, and what each is.
_STORIES = {
    **{f"{margin}{pages}": margin for margin in ("header", "footer") for pages in ("", *"lrf")},
    "footnote": "footnote",
    "annotation": "comment",
    "shptxt": "text box",
    "dptxbxtext": "text box",
    "pict": "picture",
    "title": "title",
    "objdata": "object",
}
_UNREAD = {
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "nonshppict",
    "shprslt",
    "sp",
    "nonesttables",
    "xe",
    "tc",
}
# "\*" marks a group that readers may skip; these lead to content.
_OPTIONAL_BUT_READ = {"shpinst", "shppict", "do", *_STORIES}


@dataclass(slots=True)
class _Story:
    """Text being gathered: the body, or a note or text box inside it."""

    kind: str = ""
    blocks: list[Block] = field(default_factory=list)
    text: StyledText = field(default_factory=StyledText)
    label: str = ""  # A list item's number.
    is_listed: bool = False
    shading: str | None = None  # The paragraph's.
    asides: list[Block] = field(default_factory=list)
    level: int | None = None
    in_table: bool = False
    cell: list[Block] = field(default_factory=list)
    row: list[list[Block]] = field(default_factory=list)
    edges: list[int] = field(default_factory=list)  # The right edge of each of the row's cells.
    merged: set[int] = field(default_factory=set)  # Cells that continue the one above.
    joined: set[int] = field(default_factory=set)  # And those that continue the one to the left.
    fills: dict[int, str] = field(default_factory=dict)  # Of the row's shaded cells.
    rows: list[dict[int, list[Block]]] = field(default_factory=list)

    def ground_on(self, page: str) -> str:
        """The colour behind the text. A row may be defined only after its cells."""
        if self.shading is not None:
            return self.shading
        if self.kind or (self.in_table and len(self.row) >= len(self.edges)):
            return ""
        return self.fills.get(len(self.row), page) if self.in_table else page

    def end_paragraph(self) -> None:
        # \u writes characters beyond 16 bits as two halves.
        text = self.text.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if text.strip() and self.is_listed and not self.label:
            self.asides.append(Gap(reason="A list's numbers are not stored. Save it as DOCX."))
        text = self.label + text if text.strip() else ""
        if not self.in_table:
            self.end_table()
        (self.cell if self.in_table else self.blocks).extend(
            [Paragraph(text, self.level, bold=self.text.bold), *self.asides]
        )
        self.text, self.label, self.asides = StyledText(), "", []

    def end_cell(self) -> None:
        self.in_table = True
        self.end_paragraph()
        self.row.append(self.cell)
        self.cell = []

    def end_row(self) -> None:
        above = self.rows[-1] if self.rows else {}
        for index, (edge, cell) in enumerate(zip(self.edges, self.row, strict=False)):
            if index in self.merged:
                cell += [b for b in above.get(edge, []) if isinstance(b, Paragraph) and not b.place]
        is_ruled = len(set(self.edges)) == len(self.edges) == len(self.row)
        for index in sorted(self.joined & set(range(1, len(self.row))), reverse=True):
            self.row[index - 1 : index + 1] = [self.row[index - 1] + self.row[index]]
        edges = [edge for index, edge in enumerate(self.edges, 1) if index not in self.joined]
        self.rows.append(dict(zip(edges if is_ruled else count(), self.row, strict=False)))
        self.row = []

    def end_table(self) -> None:
        if self.rows:
            self.blocks += table_blocks(_grid(self.rows))
            self.rows = []

    def finish(self) -> list[Block]:
        self.in_table = False
        self.end_paragraph()
        return [*self.blocks, *(block for cell in [*self.row, self.cell] for block in cell)]


@dataclass(frozen=True, slots=True)
class _Group:
    story: _Story
    unread: bool = False
    deleted: bool = False
    is_stand_in: bool = False  # For readers without Unicode; the real text follows.
    style: Style = PLAIN
    is_label: bool = False  # A list item's number, whose layout is not its paragraph's.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    return Flow(options).parts(rtf_blocks(path.read_bytes()))


def rtf_blocks(data: bytes) -> Iterator[Block]:
    if b"{\\rtf" not in data[:64]:
        raise damaged("an RTF document", "it does not begin as one")
    palette = Palette(data)
    body = _Story()
    groups = [_Group(body)]
    notes: Counter[str] = Counter()
    for token in with_fields_shown(rtf_tokens(data)):
        if token.word == "{":
            groups.append(groups[-1])
        elif token.word != "}":
            groups[-1] = _apply(token, groups[-1], palette)
        elif len(groups) > 1 and (story := groups.pop().story) is not groups[-1].story:
            groups[-1].story.asides += _aside(story, notes)
        if body.blocks:
            yield from body.blocks
            body.blocks = []
    yield from body.finish()
    if len(groups) > 1:
        yield Gap(reason="The file is cut short.")


def _apply(token: Token, group: _Group, palette: Palette) -> _Group:
    word, story = token.word, group.story
    is_gone = group.deleted or group.is_stand_in
    if word in ("upr", "ud"):
        return replace(group, is_stand_in=word == "upr")
    if word in _STORIES and (not group.unread or word == "title") and not is_gone:
        # Older versions of Word format a comment's mark as hidden.
        is_read = group.style.is_read or word not in ("footnote", "pict")
        return _Group(_Story(_STORIES[word])) if is_read else replace(group, unread=True)
    if word in _UNREAD or (token.optional and word not in _OPTIONAL_BUT_READ):
        return replace(group, unread=True)
    if word in ("listtext", "pntext"):
        return replace(group, is_label=True)
    if word == "deleted":
        return replace(group, deleted=token.number != 0)
    if word == "plain":
        return replace(group, deleted=False, style=PLAIN)
    if style := restyled(group.style, token, palette):
        return replace(group, style=style)
    if not group.unread and not is_gone:
        text = token.text + _CHARACTERS.get(word, "")
        if group.is_label:
            story.label += text
        else:
            ground = group.style.ground or story.ground_on(palette.page)
            story.text.add(
                text, replace(group.style, ground=ground) if group.style.colour else group.style
            )
            _lay_out(token, story, palette)
    return group


def _lay_out(token: Token, story: _Story, palette: Palette) -> None:
    match token.word:
        case "par" | "sect" | "page":
            story.end_paragraph()
        case "pard":
            story.in_table, story.level, story.is_listed = False, None, False
            story.shading = None
        case "cbpat" | "shading" if token.number:
            story.shading = palette.colour(token.number) if token.word == "cbpat" else ""
        case "clcbpat" | "clshdng" if token.number:
            is_plain = token.word == "clcbpat" and len(story.edges) not in story.fills
            story.fills[len(story.edges)] = palette.colour(token.number) if is_plain else ""
        case "ls":
            story.is_listed = bool(token.number)
        case "intbl":
            story.in_table = True
        case "outlinelevel" if token.number is not None and token.number < 9:
            story.level = token.number + 1
        case "itap" if (token.number or 0) > 1:  # A table inside another is defined after its text.
            story.shading = story.shading or ""
        case "cell":
            story.end_cell()
        case "row":
            story.end_row()
        case "trowd":
            story.edges, story.merged, story.joined, story.fills = [], set(), set(), {}
        case "clmrg":
            story.joined.add(len(story.edges))
        case "clvmrg":
            story.merged.add(len(story.edges))
        case "cellx":
            story.edges.append(token.number or 0)


def _aside(story: _Story, notes: Counter[str]) -> list[Block]:
    if story.kind == "picture":
        digits = re.sub(r"[^0-9a-fA-F]", "", story.text.text)
        return [Picture(bytes.fromhex(digits[: len(digits) // 2 * 2]))]
    if story.kind == "title":
        return [Description(title=story.text.text.strip())]
    if story.kind == "object":
        return [Gap(reason="An embedded object was not read.")]
    notes[story.kind] += 1
    is_margin = story.kind in ("header", "footer")
    return placed(story.finish(), story.kind if is_margin else f"{story.kind} {notes[story.kind]}")


def _grid(rows: list[dict[int, list[Block]]]) -> list[list[FilledCell]]:
    """Cells are placed by their edges in the widest row, which reveals merged ones."""
    ruler = [*max(rows, key=lambda row: len(row))]
    grid = []
    for row in rows:
        cells: list[FilledCell] = []
        for edge, blocks in row.items():
            nearest = min(range(len(ruler)), key=lambda column: abs(ruler[column] - edge))
            across = max(1, nearest + 1 - len(cells)) if len(row) < len(ruler) else 1
            cells += [FilledCell(blocks, across), *[FilledCell()] * (across - 1)]
        grid.append(cells)
    return grid
