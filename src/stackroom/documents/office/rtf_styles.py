"""What RTF's control words make of the text that follows them."""

import re
from dataclasses import replace

from stackroom.documents.inline import LOWERED, RAISED, WHITE, Style
from stackroom.documents.office.rtf_syntax import Token

_COLOUR_TABLE = re.compile(rb"\\colortbl([^}]*)")
_COLOUR = re.compile(rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_BEHIND_TEXT = re.compile(rb"\\(?:shp|do|background)\b")


class Palette:
    def __init__(self, data: bytes) -> None:
        table = _COLOUR_TABLE.search(data)
        entries = map(_COLOUR.search, table[1].split(b";") if table else ())
        self._colours = {
            number: "".join(f"{int(part):02X}" for part in entry.groups())
            for number, entry in enumerate(entries)
            if entry
        }
        self.page = "" if _BEHIND_TEXT.search(data) else WHITE

    def colour(self, number: int | None) -> str:
        return self._colours.get(number, "") if number else ""


def restyled(style: Style, token: Token, palette: Palette) -> Style | None:
    """None for a word that does not format text."""
    is_on = token.number != 0
    match token.word:
        case "v":
            return replace(style, hidden=is_on)
        case "strike" | "striked":
            return replace(style, struck=is_on)
        case "b":
            return replace(style, bold=is_on)
        case "super" | "up":
            return replace(style, shift=RAISED * is_on)
        case "sub" | "dn":
            return replace(style, shift=LOWERED * is_on)
        case "nosupersub":
            return replace(style, shift=0)
        case "cf":
            return replace(style, colour=palette.colour(token.number))
        case "highlight" | "chcbpat" | "cb":
            return replace(style, ground=palette.colour(token.number))
    return None
