"""What Word's styles make of a paragraph and of a run."""

import re
from collections.abc import Iterable, Iterator

from stackroom.documents.inline import LOWERED, RAISED, WHITE, Style
from stackroom.documents.markup import (
    Node,
    attribute,
    find,
    find_all,
    name_of,
    setting,
    whole_number,
)
from stackroom.documents.office.fields import is_on

_SHIFTS = {"superscript": RAISED, "subscript": LOWERED}
_LEAST_RISE = 4  # Half-points. Less only lines a word up with its neighbours.


class Styles:
    def __init__(self, styles: Node | None) -> None:
        self._styles = {attribute(style, "styleId"): style for style in find_all(styles, "style")}
        self._inherited: dict[tuple[str, str], dict[str, Node]] = {}
        self._shades: dict[str, bool] = {}  # Whether a table's style shades any cell.

    def name(self, paragraph: Node) -> str:
        """Built-in styles keep their English names in every language."""
        return setting(self._styles.get(setting(paragraph, "pPr/pStyle")), "name").lower()

    def setting(self, paragraph: Node, path: str) -> str:
        owners = (paragraph, *self._lineage(setting(paragraph, "pPr/pStyle")))
        return next(filter(None, (setting(owner, f"pPr/{path}") for owner in owners)), "")

    def list_of(self, style_id: str) -> str:
        return setting(self._styles.get(style_id), "pPr/numPr/numId")

    def heading_level(self, paragraph: Node) -> int | None:
        name = self.name(paragraph)
        if named := re.fullmatch(r"title|heading (\d)", name):
            return int(named[1] or 0)
        level = whole_number(self.setting(paragraph, "outlineLvl"), 9)
        return level + 1 if level < 9 else None

    def of_run(self, run: Node | None, paragraph_style: str, ground: str = "") -> Style:
        """Its own properties count first, then its character style's, then its paragraph's."""
        own = _properties(run)
        key = attribute(own.get("rStyle"), "val"), paragraph_style
        if key not in self._inherited:
            owners = [style for style_id in key for style in self._lineage(style_id)]
            self._inherited[key] = {
                name: node for owner in owners[::-1] for name, node in _properties(owner).items()
            }
        return _style(self._inherited[key] | own, ground)

    def ground(self, paragraph: Node, page: str) -> str:
        """The colour behind its text. A text box may give any."""
        for box in reversed(list(paragraph.iterancestors("{*}tc", "{*}txbxContent"))):
            page = self._cell_ground(box, page) if name_of(box) == "tc" else ""
        owners = (paragraph, *self._lineage(setting(paragraph, "pPr/pStyle")))
        shadings = [find(owner, "pPr/shd") for owner in owners]
        return _shaded(next((s for s in shadings if s is not None), None), page)

    def _cell_ground(self, cell: Node, behind: str) -> str:
        """Which cells a table's style shades is not worked out."""
        row, table = (next(cell.iterancestors(f"{{*}}{name}"), None) for name in ("tr", "tbl"))
        style_id = setting(table, "tblPr/tblStyle")
        if style_id not in self._shades:
            shadings = (find(style, ".//shd") for style in self._lineage(style_id))
            self._shades[style_id] = any(shading is not None for shading in shadings)
        behind = "" if self._shades[style_id] else behind
        for owner, path in ((table, "tblPr/shd"), (row, "tblPrEx/shd"), (cell, "tcPr/shd")):
            behind = _shaded(find(owner, path), behind)
        return behind

    def _lineage(self, style_id: str) -> Iterator[Node]:
        for _ in self._styles:  # Bounded, in case styles are based on each other.
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = setting(style, "basedOn")


def page_colour(document: Node, margins: Iterable[Node]) -> str:
    """Nothing if a picture or a shape may put another behind the text."""
    for root in (document, *margins):
        for node in root.iter("{*}anchor", "{*}pict"):
            if name_of(node) == "pict":
                styles = "".join(attribute(shape, "style") for shape in node).replace(" ", "")
                floats, is_behind = "position:absolute" in styles, "z-index:-" in styles
            else:
                floats, is_behind = True, node.get("behindDoc") not in ("0", "false")
            # What floats in a header lies behind the body in any case.
            if floats and (is_behind or root is not document):
                return ""
    background = find(document, "background")
    is_white = attribute(background, "color").upper() in ("", WHITE)
    return WHITE if is_white and find(background, "*") is None else ""


def _properties(owner: Node | None) -> dict[str, Node]:
    return {name_of(node): node for node in find_all(owner, "rPr/*")}


def _shaded(shading: Node | None, behind: str) -> str:
    fill = attribute(shading, "fill").upper()
    if attribute(shading, "val") not in ("", "clear", "nil"):  # A pattern.
        return ""
    return behind if fill in ("", "AUTO") else fill


def _style(properties: dict[str, Node], ground: str) -> Style:
    highlight = attribute(properties.get("highlight"), "val")
    ground = _shaded(properties.get("shd"), ground)
    is_lifted = whole_number(attribute(properties.get("position"), "val"), 0) >= _LEAST_RISE
    is_inkless = find(properties.get("textFill"), "noFill") is not None and (
        find(properties.get("textOutline"), "solidFill") is None
    )
    return Style(
        hidden=is_on(properties.get("vanish")) or is_inkless,
        struck=is_on(properties.get("strike")) or is_on(properties.get("dstrike")),
        shift=_SHIFTS.get(attribute(properties.get("vertAlign"), "val"), RAISED * is_lifted),
        bold=is_on(properties.get("b")),
        font=attribute(properties.get("rFonts"), "ascii"),
        colour=attribute(properties.get("color"), "val").upper(),
        ground={"": ground, "none": ground, "black": "000000", "white": WHITE}.get(highlight, ""),
    )
