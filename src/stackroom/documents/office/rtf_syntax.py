"""RTF as a stream of braces, control words and decoded text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stackroom.documents.decoding import code_page
from stackroom.documents.symbols import as_drawn

_TOKEN = re.compile(
    rb"(?P<optional>\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]+|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_HEADING_STYLE = re.compile(rb"\{\\s(\d{1,5})\\[^{};]*[Hh]eading (\d)[;,]")
# A font's character set, as a code page. A symbol font's bytes are its glyphs' numbers.
_CODE_PAGES = {0: 1252, 2: 28591, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950}
_CODE_PAGES |= {161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251}
_CODE_PAGES |= {222: 874, 238: 1250, 254: 437, 255: 850}
_DOCUMENT_CODE_PAGES = {"ansi": 1252, "mac": 10000, "pc": 437, "pca": 850}


@dataclass(frozen=True, slots=True)
class Token:
    word: str = ""  # A control word or symbol without its backslash, or a brace.
    number: int | None = None
    optional: bool = False
    text: str = ""


@dataclass(frozen=True, slots=True)
class _Encoding:
    font: int | None = None
    stand_ins: int = 1  # Bytes that follow each \u character, for readers without Unicode.
    names_fonts: bool = False


def rtf_tokens(data: bytes) -> Iterator[Token]:
    default_page, default_font = 1252, None
    pages: dict[int | None, int] = {}  # By font.
    names: dict[int | None, str] = {}
    headings = {int(style): int(level) for style, level in _HEADING_STYLE.findall(data)}
    groups = [_Encoding()]
    position = skip = 0
    while match := _TOKEN.search(data, position):
        position = match.end()
        font = groups[-1].font
        if match["text"]:
            raw = _ESCAPE.sub(_unescape, match["text"])
            text = raw[skip:].decode(code_page(pages.get(font, default_page)), "replace")
            if groups[-1].names_fonts:
                names[font] = names.get(font, "") + text.partition(";")[0]
            yield Token(text=as_drawn(text, names.get(font, "")))
            skip = max(0, skip - len(raw))
            continue
        token, skip = _control(match), 0
        number = token.number or 0
        match token.word:
            case "{":
                groups.append(groups[-1])
            case "}" if len(groups) > 1:
                groups.pop()
            case "ansi" | "mac" | "pc" | "pca" | "ansicpg":
                default_page = _DOCUMENT_CODE_PAGES.get(token.word, number or default_page)
            case "deff":
                default_font = number
                groups[-1] = replace(groups[-1], font=number)
            case "f" | "plain":
                groups[-1] = replace(groups[-1], font=number if token.word == "f" else default_font)
            case "fonttbl" | "panose" | "falt" | "fname":
                groups[-1] = replace(groups[-1], names_fonts=token.word == "fonttbl")
            case "fcharset" if number in _CODE_PAGES:
                pages[font] = _CODE_PAGES[number]
            case "cpg" if number:
                pages.setdefault(font, number)
            case "s" if number in headings:
                token = Token("outlinelevel", headings[number] - 1)
            case "uc":
                groups[-1] = replace(groups[-1], stand_ins=max(0, number))
            case "u":
                text = as_drawn(chr(number % 0x10000), names.get(font, ""))
                token, skip = Token(text=text), groups[-1].stand_ins
            case "bin":  # Given in hexadecimal, as all other binary data is.
                start, position = position, position + max(0, number)
                token = Token(text=data[start:position].hex())
        yield token


def _control(match: re.Match[bytes]) -> Token:
    word = (match["word"] or match["symbol"] or match["brace"]).decode("latin-1")
    number = int(match["number"]) if match["number"] else None
    return Token("par" if word in "\r\n" else word, number, bool(match["optional"]))


def _unescape(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 16)]) if match[1] else match[2] or b""
