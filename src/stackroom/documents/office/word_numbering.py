"""The numbers that Word's list settings put before paragraphs."""

import re

from stackroom.documents.markup import Node, attribute, find, find_all, setting, whole_number
from stackroom.documents.numerals import numeral
from stackroom.documents.office.word_styles import Styles
from stackroom.documents.symbols import as_drawn, has_tick_box

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class Numbering:
    def __init__(self, numbering: Node | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = {attribute(node, "numId"): node for node in find_all(numbering, "num")}
        self._schemes = {
            attribute(node, "abstractNumId"): node for node in find_all(numbering, "abstractNum")
        }
        self._levels: dict[str, dict[int, Node]] = {}  # Of the lists met so far.
        self._counts: dict[Node | None, dict[int, int]] = {}  # Lists of one scheme count together.
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Node) -> str:
        list_id = self._styles.setting(paragraph, "numPr/numId")
        if list_id not in self._lists:
            return ""
        if list_id not in self._levels:
            owners = [self._scheme(list_id), *find_all(self._lists[list_id], "lvlOverride")]
            self._levels[list_id] = {
                whole_number(attribute(level, "ilvl"), 0): level
                for owner in owners
                for level in find_all(owner, "lvl")
            }
        levels = self._levels[list_id]
        depth = self._depth(paragraph, levels)
        level = levels.get(depth)
        pattern = setting(level, "lvlText")
        if level is None or setting(level, "numFmt") == "bullet":
            bullet = as_drawn(pattern, attribute(find(level, "rPr/rFonts"), "ascii"))
            return bullet if has_tick_box(bullet) else ""
        counts = self._count(list_id, depth)

        def filled(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            style = setting(levels.get(shown), "numFmt")
            number = counts.setdefault(shown, _start(levels.get(shown)))
            return _numeral(number, style if find(level, "isLgl") is None else "decimal")

        return re.sub(r"%(\d)", filled, pattern)

    def _scheme(self, list_id: str) -> Node | None:
        """A scheme may only name a list style, which another scheme defines."""
        scheme = self._schemes.get(setting(self._lists.get(list_id), "abstractNumId"))
        if not (style := setting(scheme, "numStyleLink")):
            return scheme
        definer = self._lists.get(self._styles.list_of(style))
        linked = (each for each in self._schemes.values() if setting(each, "styleLink") == style)
        return next(linked, self._schemes.get(setting(definer, "abstractNumId")))

    def _depth(self, paragraph: Node, levels: dict[int, Node]) -> int:
        """A level may name the paragraph style, instead of the style naming its level."""
        style = setting(paragraph, "pPr/pStyle")
        named = (n for n, level in levels.items() if style and setting(level, "pStyle") == style)
        return whole_number(self._styles.setting(paragraph, "numPr/ilvl"), next(named, 0))

    def _count(self, list_id: str, depth: int) -> dict[int, int]:
        levels, scheme = self._levels[list_id], self._scheme(list_id)
        counts = self._counts.get(scheme, {})
        count = counts[depth] + 1 if depth in counts else _start(levels[depth])
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            for override in find_all(self._lists[list_id], "lvlOverride"):
                if attribute(override, "ilvl") == str(depth):
                    count = whole_number(setting(override, "startOverride"), count)
        self._counts[scheme] = {
            other: number
            for other, number in counts.items()
            if whole_number(setting(levels.get(other), "lvlRestart"), other) <= depth
        } | {depth: count}
        return self._counts[scheme]


def _start(level: Node | None) -> int:
    return whole_number(setting(level, "start"), 1)


def _numeral(number: int, style: str) -> str:
    if style == "none":
        return ""
    return f"{number:02}" if style == "decimalZero" else numeral(number, _SERIES.get(style, "1"))
