"""What a piece of text is likely to be: a value, a period, a list marker."""

import re
from collections.abc import Sequence

from stackroom.documents.layout.lines import Run, joined
from stackroom.text.dates import RECENT_YEAR

_VALUE = re.compile(
    r"[-−–\ufffd+±~<>≤≥(\s]*(?:[A-Z]{0,2}[$€£¥]|[A-Z]{3}\s)?[-−–(\s]*"
    r"(?:\d(?:[\d.']|,\d|\s\d{3}\b)*(?:e[-+]?\d+)?|\.\d+|[-—–−]+|n/?[am]|\*+|[☐☒])"
    r"[\s)]*(?:%|x|[kmb]n?|bps|pts?|[$€£¥¢])?[\s)]*(?:\(\w\)|[*†‡]+|\^\S+|±\s?[\d.]+)?",
    re.IGNORECASE,
)
_ONLY_YEAR = re.compile(rf"{RECENT_YEAR}(?:\s?[-–]\s?\d\d+)?\s?(?:\(\w\)|\*+|\^\S+)?")
_PERIOD = re.compile(rf"(?<![\d,.]){RECENT_YEAR}(?!\d)|\b(?:Q[1-4]|H[12]|FY\s?\d\d)\b")
_BULLET = r"[•·▪■□◦○●◆◇►▶➢➤✓✔☐☒*¢§o\ufffd\ue000-\uf8ff]"
_NUMBERING = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})[.)]|\[\d+\]|\d{1,2}(?:\.\d{1,2})+\.?"
_MARKER = re.compile(rf"{_BULLET}|[-–—]|{_NUMBERING}|(?i:item|article|section|note) \d+\w?\.")
_ITEM = re.compile(rf"(?:{_BULLET}|[-–]|{_NUMBERING})\s|[•▪■●]")
_ONLY_BULLET = re.compile(_BULLET)
_CURRENCY = re.compile(r"\(?[A-Z]{0,2}[$€£¥]\s?\(?|\(")
_NOTE_MARK = re.compile(r"\(\d\)|\*+")
_CLOSING = re.compile(r"[)%\s]+|pts?|bps")

TABLE_CAPTION = re.compile(r"(?i:tab(?:le|elle|leau|la|\.)|表)\s?[A-Z]?[\dIVX]+(?!\w|[.\d]* [a-z])")
FIGURE_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|\.)?|chart|graph|diagram|plate|map|abb(?:ildung|\.)|图|図)"
    r"\s?[A-Z]?[\dIVX]+(?!\w|[.\d]*[,)]|(?:\.\d+)* [a-z])"
)


def is_value(text: str) -> bool:
    """A number, or what stands in for a missing one. A year alone is taken for a header."""
    return bool(_VALUE.fullmatch(text)) and not _ONLY_YEAR.fullmatch(text)


def has_values(line: Sequence[Run]) -> bool:
    values = [cell.text for cell in line[1:] if is_value(cell.text)]
    # Among words, "(2)" refers to a note.
    return 2 * len(values) >= len(line) > 1 or any(not _NOTE_MARK.fullmatch(v) for v in values)


def names_period(text: str) -> bool:
    return bool(_PERIOD.search(text))


def starts_item(text: str) -> bool:
    return bool(_ITEM.match(text))


def cells_of(line: Sequence[Run]) -> list[Run]:
    """A line's runs, with list markers, currency signs and brackets joined to what they mark."""
    if len(line) == 1:
        return list(line)
    groups: list[list[Run]] = []
    for run in line:
        if groups and _belong_together(groups[-1][-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    cells = [joined(group) for group in groups]
    return [joined(cells)] if len(cells) == 2 and _is_list_item(*cells) else cells


def _belong_together(one: Run, other: Run) -> bool:
    near = other.left - one.right < 2.5 * one.size
    if _CURRENCY.fullmatch(one.text):
        return bool(_VALUE.fullmatch(other.text))
    if _CLOSING.fullmatch(other.text):
        return near and bool(_VALUE.fullmatch(one.text))
    if near and other.size < 0.8 * one.size and len(other.text) <= 3:  # A footnote mark.
        return other.bottom < one.bottom - 0.25 * one.size
    return near and bool(_ONLY_BULLET.fullmatch(one.text)) and not is_value(other.text)


def _is_list_item(marker: Run, text: Run) -> bool:
    if is_value(text.text) or text.left - marker.right > 6 * text.size:
        return False
    return bool(_MARKER.fullmatch(marker.text)) or (len(marker.text) <= 2 and text.is_long)
