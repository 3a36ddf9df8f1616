"""What a Word paragraph's style and list settings make of it."""

import re
from collections.abc import Iterator

from stackroom.documents.markup import Node, attribute, find, find_all, setting, whole_number
from stackroom.documents.numerals import numeral

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class Styles:
    def __init__(self, styles: Node | None) -> None:
        self._styles = {attribute(style, "styleId"): style for style in find_all(styles, "style")}

    def name(self, paragraph: Node) -> str:
        """Built-in styles keep their English names in every language."""
        return setting(self._styles.get(setting(paragraph, "pPr/pStyle")), "name").lower()

    def setting(self, paragraph: Node, path: str) -> str:
        values = (setting(owner, f"pPr/{path}") for owner in self._lineage(paragraph))
        return next(filter(None, values), "")

    def heading_level(self, paragraph: Node) -> int | None:
        name = self.name(paragraph)
        if named := re.fullmatch(r"title|heading (\d)", name):
            return int(named[1] or 0)
        level = whole_number(self.setting(paragraph, "outlineLvl"), 9)
        return level + 1 if level < 9 else None

    def _lineage(self, paragraph: Node) -> Iterator[Node]:
        yield paragraph
        style_id = setting(paragraph, "pPr/pStyle")
        for _ in self._styles:  # Bounded, in case styles are based on each other.
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = setting(style, "basedOn")


class Numbering:
    def __init__(self, numbering: Node | None) -> None:
        self._lists = {attribute(node, "numId"): node for node in find_all(numbering, "num")}
        self._levels = {
            (attribute(scheme, "abstractNumId"), whole_number(attribute(level, "ilvl"), 0)): level
            for scheme in find_all(numbering, "abstractNum")
            for level in find_all(scheme, "lvl")
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int) -> str:
        scheme = setting(self._lists.get(list_id), "abstractNumId")
        level = self._levels.get((scheme, depth))
        if level is None or setting(level, "numFmt") in ("bullet", "none"):
            return ""
        counts = self._counts.get(scheme, {})
        count = counts[depth] + 1 if depth in counts else self._start(scheme, depth)
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            count = self._restart(list_id, depth) or count
        counts = {above: n for above, n in counts.items() if above < depth} | {depth: count}
        self._counts[scheme] = counts

        def filled(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            style = setting(self._levels.get((scheme, shown)), "numFmt")
            number = counts.setdefault(shown, self._start(scheme, shown))
            return _numeral(number, style if find(level, "isLgl") is None else "decimal")

        return re.sub(r"%(\d)", filled, setting(level, "lvlText"))

    def _start(self, scheme: str, depth: int) -> int:
        return whole_number(setting(self._levels.get((scheme, depth)), "start"), 1)

    def _restart(self, list_id: str, depth: int) -> int:
        for override in find_all(self._lists[list_id], "lvlOverride"):
            if attribute(override, "ilvl") == str(depth):
                return whole_number(setting(override, "startOverride"), 0)
        return 0


def _numeral(number: int, style: str) -> str:
    return f"{number:02}" if style == "decimalZero" else numeral(number, _SERIES.get(style, "1"))
