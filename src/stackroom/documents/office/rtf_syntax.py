"""RTF as a stream of braces, control words and decoded text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

_TOKEN = re.compile(
    rb"(?P<optional>\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]+|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_HEADING_STYLE = re.compile(rb"\{\\s(\d{1,5})\\[^{};]*[Hh]eading (\d)[;,]")
# A font's character set, as a Windows code page.
_CODE_PAGES = {
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    134: "cp936",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}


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


def rtf_tokens(data: bytes) -> Iterator[Token]:
    declared = re.search(rb"\\ansicpg(\d+)", data[:1024])
    known = {name[2:].encode(): name for name in _CODE_PAGES.values()} | {b"65001": "utf-8"}
    default = known.get(declared[1], "cp1252") if declared else "cp1252"
    fonts: dict[int | None, str] = {}
    headings = {int(style): int(level) for style, level in _HEADING_STYLE.findall(data)}
    groups = [_Encoding()]
    position = skip = 0
    while match := _TOKEN.search(data, position):
        position = match.end()
        if match["text"]:
            raw = _ESCAPE.sub(_unescape, match["text"])
            yield Token(text=raw[skip:].decode(fonts.get(groups[-1].font, default), "replace"))
            skip = max(0, skip - len(raw))
            continue
        token, skip = _control(match), 0
        number = token.number or 0
        match token.word:
            case "{":
                groups.append(groups[-1])
            case "}" if len(groups) > 1:
                groups.pop()
            case "f" | "deff":
                groups[-1] = replace(groups[-1], font=number)
            case "fcharset":
                fonts[groups[-1].font] = _CODE_PAGES.get(number, default if number else "cp1252")
            case "s" if number in headings:
                token = Token("outlinelevel", headings[number] - 1)
            case "uc":
                groups[-1] = replace(groups[-1], stand_ins=max(0, number))
            case "u":
                token, skip = Token(text=chr(number % 0x10000)), groups[-1].stand_ins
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
