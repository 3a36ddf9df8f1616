"""The number format and type of an Excel cell, from its style and the sheet's conditional rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xlrd.formatting import excel_default_palette_b8

from stackroom.documents.inline import LOWERED, PLAIN, RAISED, WHITE, Style
from stackroom.documents.markup import Node, attribute, find, find_all, setting, whole_number
from stackroom.documents.office.fields import is_on
from stackroom.documents.office.theme import lightened, theme_colours
from stackroom.documents.spreadsheets.conditional_formats import CellFormat, Rule, Test, comparison
from stackroom.documents.spreadsheets.number_formats import BUILT_IN_FORMATS
from stackroom.documents.spreadsheets.xlsx_sheet import corners

_SHIFTS = {"superscript": RAISED, "subscript": LOWERED}
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))


class Styles:
    def __init__(self, root: Node | None, theme: Node | None) -> None:
        named = {"lt1": WHITE, "dk1": "000000"} | theme_colours(theme)
        self._theme = {str(n): named.get(name, "") for n, name in enumerate(_THEME_ORDER)}
        self.colours = named | {"bg1": named["lt1"], "tx1": named["dk1"]}
        own = [attribute(c, "rgb")[-6:] for c in find_all(root, "colors/indexedColors/rgbColor")]
        usual = [bytes(c).hex() for c in (*excel_default_palette_b8[:8], *excel_default_palette_b8)]
        self._palette = {str(n): colour for n, colour in enumerate(own or usual)}
        self._changes = {str(n): change for n, change in enumerate(find_all(root, "dxfs/dxf"))}
        self.formats = self._formats(root)  # By style number.

    def font(self, font: Node | None) -> Style:
        return Style(
            struck=is_on(find(font, "strike")),
            shift=_SHIFTS.get(setting(font, "vertAlign"), 0),
            bold=is_on(find(font, "b")),
            font=setting(font, "rFont") or setting(font, "name"),
            colour=self._colour(find(font, "color")),
        )

    def rules(self, sheet: Node) -> Iterator[Rule]:
        """From the strongest to the weakest. Those newer than Excel 2007 are in an extension."""
        nodes = find_all(sheet, ".//conditionalFormatting/cfRule")
        for node in sorted(nodes, key=lambda node: whole_number(node.get("priority"), 0)):
            owner = node.getparent()
            cells = attribute(owner, "sqref") or "".join(
                n.text or "" for n in find_all(owner, "sqref")
            )
            areas = list(map(corners, cells.split()))
            if node.get("type") in ("colorScale", "dataBar"):
                yield Rule(areas=areas, test=lambda value: not value[0], ground="")
                continue
            change = self._changes.get(attribute(node, "dxfId"), find(node, "dxf"))
            strike, colour, fill = (find(change, p) for p in ("font/strike", "font/color", "fill"))
            formulas = [*find_all(node, "formula"), *find_all(node, "f")]
            yield Rule(
                areas=areas,
                test=_test(node, [formula.text or "" for formula in formulas]),
                is_last=node.get("stopIfTrue") in ("1", "true"),
                code=attribute(find(change, "numFmt"), "formatCode"),
                struck=None if strike is None else is_on(strike),
                colour=None if colour is None else self._colour(colour),
                # A rule, unlike a cell, keeps a plain fill in its pattern's background.
                ground=None if fill is None else self._colour(find(fill, "patternFill/bgColor")),
            )

    def _formats(self, root: Node | None) -> dict[str, CellFormat]:
        codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()} | {
            attribute(custom, "numFmtId"): attribute(custom, "formatCode")
            for custom in find_all(root, "numFmts/numFmt")
        }
        fonts = {str(n): self.font(font) for n, font in enumerate(find_all(root, "fonts/font"))}
        grounds = {str(n): self._ground(f) for n, f in enumerate(find_all(root, "fills/fill"))}
        return {
            str(number): CellFormat(
                codes.get(attribute(own, "numFmtId"), ""),
                replace(
                    fonts.get(attribute(own, "fontId"), PLAIN),
                    ground=grounds.get(attribute(own, "fillId"), ""),
                ),
            )
            for number, own in enumerate(find_all(root, "cellXfs/xf"))
        }

    def _ground(self, fill: Node) -> str:
        pattern = find(fill, "patternFill")
        kind = "gradient" if pattern is None else pattern.get("patternType", "none")
        return {"none": WHITE, "solid": self._colour(find(pattern, "fgColor"))}.get(kind, "")

    def _colour(self, node: Node | None) -> str:
        colour = (
            self._theme.get(attribute(node, "theme"))
            or attribute(node, "rgb")[-6:]
            or self._palette.get(attribute(node, "indexed"), "")
        )
        tint = float(attribute(node, "tint") or 0)
        return lightened(colour, 1 - abs(tint), max(tint, 0))


def _test(rule: Node, formulas: Sequence[str]) -> Test | None:
    kind, words = rule.get("type"), attribute(rule, "text").casefold()
    if kind in ("containsText", "notContainsText") and words and not {"*", "?"} & set(words):
        return lambda value: (words in str(value[1])) == (kind == "containsText")
    return comparison(attribute(rule, "operator"), formulas) if kind == "cellIs" else None
