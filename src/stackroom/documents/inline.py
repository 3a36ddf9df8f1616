"""Formatted text as plain text that says the same, whatever format it came in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from stackroom.documents.symbols import as_drawn

RAISED, LOWERED = 1, -1
WHITE = "FFFFFF"
FRACTION = re.compile(r"(\s?\d+)[/⁄](\d+\s?)")

_LONGEST_SCRIPT = 12  # Characters. More is ordinary text that is set a little high or low.
_LEAST_CONTRAST = 6  # Of 255, in red, green or blue.
_COLOUR = re.compile("[0-9A-F]{6}")
_NUMERIC = re.compile(r"[-−–+]?\d")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|[oºª]", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    hidden: bool = False
    sizeless: bool = False  # In type of size zero, which a child's own size undoes.
    struck: bool = False
    shift: int = 0  # RAISED or LOWERED.
    bold: bool = False
    font: str = ""
    # As "FFFFFF". The ground is left empty wherever something unknown may lie behind the text.
    colour: str = ""
    ground: str = ""

    @property
    def is_read(self) -> bool:
        """Struck text goes as a tracked deletion does, so it is never taken for what holds."""
        is_unseen = _look_alike(self.colour, self.ground)
        return not (self.hidden or self.sizeless or is_unseen or self.struck)


PLAIN = Style()


@lru_cache(maxsize=1024)
def _look_alike(colour: str, ground: str) -> bool:
    if not (_COLOUR.fullmatch(colour) and _COLOUR.fullmatch(ground)):
        return False
    pairs = zip(bytes.fromhex(colour), bytes.fromhex(ground), strict=True)
    return all(abs(one - other) < _LEAST_CONTRAST for one, other in pairs)


class StyledText:
    """One paragraph. Files cut its runs anywhere, even inside an exponent, so they are gathered."""

    def __init__(self) -> None:
        self._runs: list[tuple[str, Style]] = []

    def add(self, text: str, style: Style = PLAIN) -> None:
        if text and style.is_read:
            self._runs.append((as_drawn(text, style.font), style))

    @property
    def text(self) -> str:
        text, was_shifted = "", False
        groups = groupby(self._runs, lambda run: run[1].shift)
        pieces = [(shift, "".join(words for words, _ in runs)) for shift, runs in groups]
        for shift, piece in _with_fractions(pieces):
            if shift:
                text += script(piece, shift, after=text)
            else:
                text += separator(text, piece) + piece if was_shifted else piece
            was_shifted = bool(shift)
        return text

    @property
    def bold(self) -> bool:
        """All of its words."""
        weights = {style.bold for words, style in self._runs if any(map(str.isalnum, words))}
        return weights == {True}


def _with_fractions(pieces: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A raised number, a stroke and a lowered number are a fraction: 4 1/2, not a power of 4."""
    at = 0
    while at < len(pieces):
        shifts, texts = zip(*pieces[at : at + 3], strict=True)
        if shifts == (RAISED, 0, LOWERED) and (found := FRACTION.fullmatch("".join(texts))):
            follows_digit = at > 0 and pieces[at - 1][1][-1:].isdigit()
            yield 0, f"{' ' * follows_digit}{found[1]}/{found[2]}"
            at += 3
        else:
            yield pieces[at]
            at += 1


def script(text: str, shift: int, *, after: str) -> str:
    """Raised or lowered text, marked where it would change a number: 10^6, $470^2, but H2O, 1st."""
    core = text.strip()
    if not after.strip() or not 0 < len(core) <= _LONGEST_SCRIPT:
        return text
    joins_number = after[-1].isdigit() and text[0].isalnum() and not _ORDINAL.fullmatch(core)
    if not (joins_number or (shift == RAISED and _NUMERIC.match(core))):
        return text
    marked = f"({core})" if re.search(r"\w[+/]\w|[a-z][-−]\d", core) else core
    return text.replace(core, ("^" if shift == RAISED else "_") + marked)


def separator(shifted: str, following: str) -> str:
    """What keeps a raised or lowered figure apart from a number that follows it."""
    return " " if shifted[-1:].isdigit() and following[:1].isdigit() else ""
