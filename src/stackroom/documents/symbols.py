"""Tick boxes, and fonts that draw something other than the letters typed in them."""

import re
from functools import lru_cache

TICKED, UNTICKED = "☒", "☐"

_PRIVATE = 0xF000  # Windows also gives a symbol font's glyphs codes from here on.
# Adobe's Symbol encoding, from 0x21 and from 0xA1.
_SYMBOL_LOW = (
    "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = (
    "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
# What says something in each font of pictures. The rest is read as a bullet.
_PICTURES = {
    "wingdings": {
        UNTICKED: "opqr\xa8",
        TICKED: "x\xfd\xfe",
        "✓": "\xfc",
        "✗": "\xfb",
        "☺": "J",
        "☹": "L",
        "←": "\xdf\xe7\xef",
        "→": "\xe0\xe8\xf0",
        "↑": "\xe1\xe9\xf1",
        "↓": "\xe2\xea\xf2",
    },
    "wingdings2": {UNTICKED: "*05\xa3", TICKED: "QRST", "✓": "P", "✗": "O"},
    "wingdings3": {"▲": "p", "▼": "q"},
    "webdings": {UNTICKED: "c", "✓": "a", "✗": "r", "▲": "5", "▼": "6"},
}
# LibreOffice prints Symbol and Wingdings alike in a font of its own, and keeps their codes.
_STAND_IN = "OpenSymbol"
_BOXES_AND_BULLETS = "o\uf06f\uf076\uf0a7\uf0a8\uf0d8\uf0fb\uf0fc\uf0fd\uf0fe"
_FONT = re.compile(r"(?:[a-z]{6}\+)?(symbol|webdings|wingdings[23]?)(?:mt|regular)?\d?")


def tick_box(is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED


def has_tick_box(text: str) -> bool:
    return TICKED in text or UNTICKED in text


def as_drawn(text: str, font: str) -> str:
    """The characters that `font` shows for this text: in Symbol, "m" is "μ"."""
    return text.translate(glyphs) if (glyphs := _glyphs(font)) else text


def is_symbol_font(font: str) -> bool:
    return bool(_glyphs(font)) or font.endswith(_STAND_IN)


def as_printed(sign: str, font: str) -> str:
    """For a character of a PDF, whose writer may already have given it its true code."""
    if font.endswith(_STAND_IN):
        font = "Wingdings" if sign in _BOXES_AND_BULLETS else "Symbol"
    is_true = as_drawn("m", font) == "μ" and not re.match("[A-Za-z\uf000-\uf0ff]", sign)
    return sign if is_true else as_drawn(sign, font)


@lru_cache(maxsize=256)
def _glyphs(font: str) -> dict[int, str]:
    name = _FONT.fullmatch(re.sub(r"[-,\s]", "", font.lower()))
    if not name:
        return {}
    glyphs = dict(enumerate(_SYMBOL_LOW, 0x21)) | dict(enumerate(_SYMBOL_HIGH, 0xA1))
    if name[1] != "symbol":
        known = {ord(code): sign for sign, codes in _PICTURES[name[1]].items() for code in codes}
        glyphs = dict.fromkeys(glyphs, "•") | known
    return glyphs | {_PRIVATE + code: sign for code, sign in (glyphs | {0x20: " "}).items()}
