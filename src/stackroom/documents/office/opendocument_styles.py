"""What OpenDocument's styles make of text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stackroom.documents.inline import LOWERED, RAISED, Style
from stackroom.documents.markup import Node, attribute, find_all, name_of

_NUMBER_STYLES = ("number-style", "currency-style", "percentage-style")


class Styles:
    def __init__(self, sheets: Sequence[Node | None]) -> None:
        """`sheets` hold styles and fonts. Of two styles with one name, the later counts."""
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for sheet in sheets
            for style in find_all(sheet, "style")
        }
        self._fonts = {
            attribute(font, "name"): attribute(font, "font-family")
            for sheet in sheets
            for font in find_all(sheet, "font-face")
        }
        self._coloured_numbers = {
            attribute(style, "name")
            for sheet in sheets
            for style in find_all(sheet, "*")
            if name_of(style) in _NUMBER_STYLES and find_all(style, "text-properties")
        }
        self._properties: dict[tuple[str, str], dict[str, str]] = {}

    def properties(self, family: str, name: str) -> dict[str, str]:
        """A style's own attributes and those of its groups of properties, with what it inherits."""
        if (family, name) not in self._properties:
            self._properties[family, name] = {}  # In case styles are based on each other.
            if (style := self._styles.get((family, name))) is not None:
                inherited = self.properties(family, attribute(style, "parent-style-name"))
                self._properties[family, name] = inherited | {
                    str(key).rpartition("}")[2]: str(value)
                    for owner in (style, *style)
                    if name_of(owner) != "map"
                    for key, value in owner.items()
                    # Text that has no ground of its own shows its paragraph's.
                    if (name_of(owner), value) != ("text-properties", "transparent")
                }
        return self._properties[family, name]

    def parent_name(self, family: str, name: str) -> str:
        return attribute(self._styles.get((family, name)), "parent-style-name")

    def conditions(self, family: str, name: str) -> list[tuple[str, str]]:
        """Each with the style that is applied where it holds."""
        maps = find_all(self._styles.get((family, name)), "map")
        return [(attribute(m, "condition"), attribute(m, "apply-style-name")) for m in maps]

    def has_own_colour(self, number_style: str) -> bool:
        return number_style in self._coloured_numbers

    def named(self, label: str) -> str:
        """The name of the style that people know by this one."""
        styles = self._styles.items()
        return next((key[1] for key, s in styles if attribute(s, "display-name") == label), label)

    def applied(self, style: Style, family: str, name: str) -> Style:
        if not (own := self.properties(family, name)):
            return style
        line = own.get("text-line-through-style") or own.get("text-line-through-type")
        font = own.get("font-family") or self._fonts.get(own.get("font-name", ""))
        return replace(
            style,
            hidden=own["display"] == "none" if "display" in own else style.hidden,
            struck=line != "none" if line else style.struck,
            shift=_shift(own["text-position"]) if "text-position" in own else style.shift,
            bold=own["font-weight"] in ("bold", "700") if "font-weight" in own else style.bold,
            font=(font or own.get("font-name", style.font)).strip("'\""),
            colour=""
            if own.get("use-window-font-color") == "true"
            else own.get("color", style.colour).lstrip("#").upper(),
            ground=_ground(own, style.ground),
        )


def _ground(own: dict[str, str], behind: str) -> str:
    if own.get("fill") == "solid" and own.get("opacity", "100%") == "100%":
        return own.get("fill-color", "").lstrip("#").upper()
    if own.get("fill", "none") != "none" or "href" in own:  # A gradient or a picture, perhaps.
        return ""
    colour = own.get("background-color", "transparent")
    return behind if colour == "transparent" else colour.lstrip("#").upper()


def _shift(position: str) -> int:
    if re.match(r"sub|-0*[1-9]", position):
        return LOWERED
    return RAISED if re.match(r"super|0*[1-9]", position) else 0
