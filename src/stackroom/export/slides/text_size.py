"""How much room text takes on a slide.

The program that shows a deck breaks its lines, with whatever fonts it has. So these are estimates,
from Arial's widths, that err towards too much. All lengths are in points.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from stackroom.export.paper import Line, Run

REMARKS = ("aside", "inference", "warning")  # The styles that are set smaller, and in colour.
_LEAST_REMARK = 12
_EMS = {  # In ems, rounded up.
    0.24: "ijl'‘’",
    0.29: " ftI.,:;!/[]|",
    0.34: "r()-“”",
    0.51: "cksvxyzJ",
    0.56: "abdeghnopqu0123456789£$€?–_",
    0.68: "ABEFKLPSTVXYZ&",
    0.79: "CDGHNOQRUw",
    0.95: "mMW%",
    1.02: "@—…",
}
_BOLD, _SLACK = 1.1, 1.03
_LEADING, _OTHER_LEADING = 1.2, 1.5  # Fonts for scripts that Arial lacks have taller lines.
_OTHER_SCRIPT = re.compile("[\u0590-\u1dff\u2e80-\U0010ffff]")
_IDEOGRAPHS = "\u2e80-\u9fff\uff00-\uffef"
_UNBROKEN = re.compile(rf"[{_IDEOGRAPHS}][、。，）」]? ?|[^ {_IDEOGRAPHS}]+ ?| ")


def size_of(run: Run, size: int) -> int:
    return min(size, max(round(0.6 * size), _LEAST_REMARK)) if run.style in REMARKS else size


def mark_size(size: int) -> int:
    """Before it is shrunk as a superscript."""
    return min(size, 18)


def marks(run: Run) -> str:
    return f"\N{WORD JOINER}[{', '.join(map(str, run.cites))}]" if run.cites else ""


def height(line: Line, width: float, size: int, *, bold: bool = False) -> float:
    lines, used = 1, 0.0
    for word in _words(line, size, bold):
        if used and used + sum(word) > width:
            lines, used = lines + 1, 0
        for character in word:  # A word that is wider than a line breaks anywhere.
            if used and used + character > width:
                lines, used = lines + 1, 0
            used += character
    tall = any(_OTHER_SCRIPT.search(run.text) for run in line)
    return lines * size * (_OTHER_LEADING if tall else _LEADING)


def widest_word(line: Line, size: int, *, bold: bool = False) -> float:
    return max(map(sum, _words(line, size, bold)), default=0)


def pieces(line: Line, width: float, room: float, size: int, *, bold: bool = False) -> list[Line]:
    """The line, in as many parts as it takes for none to be taller than `room`.

    No word is lost. An ellipsis on each side of a break shows that the sentence goes on.
    """
    parts = []
    while _length(line) > 4 and height(line, width, size, bold=bold) > room:
        head, line = _longest_head(line, width, room, size, bold)
        parts.append(head)
    return [*parts, line]


def _longest_head(
    line: Line, width: float, room: float, size: int, bold: bool
) -> tuple[Line, Line]:
    def is_too_tall(length: int) -> bool:
        return height(_cut(line, length)[0], width, size, bold=bold) > room

    # Three characters at least, or the rest with its ellipsis would be no shorter.
    length = max(bisect_left(range(_length(line)), True, key=is_too_tall) - 1, 3)
    space = "".join(run.text for run in line).rfind(" ", max(length - 40, 3), length + 1)
    return _cut(line, space if space > 0 else length)


def _cut(line: Line, length: int) -> tuple[Line, Line]:
    at = 0
    while length >= len(line[at].text):
        at, length = at + 1, length - len(line[at].text)
    run = line[at]
    head = replace(run, text=f"{run.text[:length].rstrip()} …".lstrip())
    rest = replace(run, text=f"… {run.text[length:].lstrip()}")
    return (*line[:at], head), (rest, *line[at + 1 :])


def _length(line: Line) -> int:
    return sum(len(run.text) for run in line)


def _words(line: Line, size: int, bold: bool) -> Iterator[list[float]]:
    """The widths of the characters of each stretch that is not broken between lines."""
    for run in line:
        heavy = bold or run.style in ("strong", "inference")
        scale = size_of(run, size) * _SLACK * (_BOLD if heavy else 1)
        for word in _UNBROKEN.findall(f"{run.text}{marks(run)} "):
            yield [scale * _ems(character) for character in word]


@cache
def _ems(character: str) -> float:
    letter = unicodedata.normalize("NFD", character)[0]
    if known := next((ems for ems, listed in _EMS.items() if letter in listed), 0):
        return known
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.category(character) == "So":  # Emoji among them.
        return 1.3
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.62 if character < "\u0900" and not character.isupper() else 0.85
