"""Numbers in digits or words, with their sign, scale and unit."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from stackroom.core.geometry import Span
from stackroom.text.units import (
    CURRENCY,
    PERCENT,
    SCALE,
    SCALES,
    SHORT_SCALE,
    currency_of,
    scale_of,
)

DecimalMark = Literal[".", ","]

ABOUT = "about "  # Starts a cell whose value was measured on a chart, and not printed.

ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()  # noqa: SIM905
_CARDINALS = {word: n for n, word in enumerate(ONES)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_COUNTS = (
    _CARDINALS
    | {word: value for value, word in enumerate(ORDINALS, 1)}
    | {f"{word[:-1]}ieth": 10 * value for value, word in enumerate(_TENS, 2)}
    | {"both": 2, "twice": 2}
)
_MULTIPLIERS = {"dozen": 12, "hundred": 100, **SCALES}
_DECIMAL_POINT = frozenset({"English", "Chinese", "Japanese", "Arabic"})

_DIGITS = (
    r"[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+(?!\d)(?:\.\d+)?"
    r"|(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}(?![.\d]\d)"
    r"|(?:[\u00a0\u2009\u202f'’]\d{3})+(?!\d)(?:[.,]\d+)?"
    r"|(?: \d{3})+(?:,\d\d?(?!\d)|(?= ?[€₽](?! ?\d))|(?(before)(?![\d,.]?\d)|(?!))))"
    r"|(?<!\d,)\d+,\d\d?(?!,?\d)|0,\d+|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
)
_MULTIPLIER = rf"(?:{'|'.join(_MULTIPLIERS)})\b"
_BELOW_100 = (
    rf"\b(?:(?:{'|'.join(_TENS)})[- ](?=(?:{'|'.join(ONES[1:10] + ORDINALS[:9])})\b))?"
    rf"(?:{'|'.join(_COUNTS)})\b"
)
_MINUS = r"(?:(?<![\w%).,/−–-])(?<![\d%] )[-−–])"
_NUMBER = re.compile(
    rf"(?P<minus>{_MINUS})?(?P<open>\()?(?:(?P<before>{CURRENCY}) ?(?P<inner>[-−–(])?)?"
    rf"(?P<number>(?:(?P<digits>{_DIGITS})(?P<ordinal>(?:st|nd|rd|th)\b)?"
    rf"|(?P<words>(?:{_BELOW_100}|\ba(?= {_MULTIPLIER}))"
    rf"(?:(?: {_MULTIPLIER})+(?: and)? {_BELOW_100})*))"
    rf"(?P<times>(?:[ -](?:hundred|dozen)\b)?)"
    rf"(?:(?P<early>\))?[ -]?(?P<scale>{SCALE})| ?(?P<short>{SHORT_SCALE})\b)?)"
    rf"(?:(?P<close>\))? ?(?:(?P<percent>{PERCENT})|(?P<after>{CURRENCY})(?![\w ]?\d)))?"
    r"(?P<last>(?=\)))?",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"(?<![\d.,])\d+[.,]\d+(?![.,]?\d)")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# In prose, these commas may part two numbers, as in "May 31,2022".
_LONG_FRACTION = re.compile(r"(?<=\d),(?=\d{4}|\d+[eE][-+]?\d)|(?<=\d{4}),(?=\d)")
_NARROWED = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # NFKC would make m² m2.
_FOOTNOTE = re.compile(r"(?<=[\d%)]) ?(?:\^\S+|[*†‡]+|\[\w{1,2}\]|\([a-z1-9]\))$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Number:
    span: Span  # Of its digits or words and its scale, without sign or unit.
    text: str  # With them.
    figure: Decimal  # As printed, with its sign.
    scale: str | None = None  # A key of SCALES.
    unit: str = ""  # A currency's sign or code, or %.
    other: Decimal | None = None  # What else it may mean, in full: 1250 for 1.250, or 5m.
    bracketed: bool = False  # Which in a table makes it negative.
    is_amount: bool = True  # "Third" and "both" are not.

    @property
    def value(self) -> Decimal:
        return self.figure * SCALES.get(self.scale or "", 1)

    @property
    def may_be_a_year(self) -> bool:
        return self.text.isdigit() and len(self.text) == 4 and 1000 <= self.figure < 2200

    @property
    def is_ambiguous(self) -> bool:
        """A bare 5m is taken for a length, and needs no remark."""
        return self.other is not None and not self.measure

    @property
    def measure(self) -> str:
        """The m of a bare 5m, or the like."""
        found = re.search(rf"(?<![^\W\d])(?:{SHORT_SCALE})$", self.text, re.IGNORECASE)
        return found[0] if found and not self.scale else ""


def find_numbers(text: str, mark: DecimalMark | None = ".") -> list[Number]:
    """`mark` is the document's decimal mark, which only numbers like 1.250 and 1,250 need."""
    return [_number(match, mark) for match in _NUMBER.finditer(text)]


def parse_number(cell: str, mark: DecimalMark | None = ".") -> Number | None:
    """The number that is all of a cell, but for a footnote's mark."""
    text = _FOOTNOTE.sub("", cell.strip().translate(_NARROWED)).removeprefix("+")
    text = re.sub(r"(?<=\d) (?=\d{3}(?!\d))", "\u00a0", text)
    text = re.sub(r"(?<=[-−–(]) +| +(?=\))", "", text)
    text = re.sub(r"(?<=\d)[.,][-–]{1,2}(?!\d)", "", text)  # 12,- is a round sum.
    text = _LONG_FRACTION.sub(".", text)
    if text.endswith("-"):  # As ledgers export it.
        text = f"-{text[:-1]}"
    if re.fullmatch(r"-?\d(?:\.\d+)?[eE][-+]?\d{1,2}", text):
        return Number(span=(0, len(cell)), text=text, figure=Decimal(text))
    match = _NUMBER.match(text)
    if not match or text[match.end() :] not in ("", ")") or not match["digits"]:
        return None
    number = _number(match, mark)
    return replace(number, figure=-abs(number.figure)) if number.bracketed else number


def decimal_mark(texts: Iterable[str], language: str | None = None) -> DecimalMark | None:
    """By the numbers that can be read only one way; for want of any, by the language."""
    votes: Counter[DecimalMark] = Counter()
    for text in texts:
        # Clause 4.2 and 3.5.2024 are written alike everywhere, so a short fraction says less.
        votes["."] += 3 * len(re.findall(r"\d,\d{3}[.,]\d", text))
        votes[","] += 3 * len(re.findall(r"\d\.\d{3},\d|\b\d{1,3}(?:\.\d{3}){2,}\b", text))
        for found in () if language else _FRACTION.finditer(text):
            votes["." if "." in found[0] else ","] += not _TWO_WAYS.fullmatch(found[0])
    if votes["."] != votes[","]:
        return votes.most_common(1)[0][0]
    return None if not language else "." if language in _DECIMAL_POINT else ","


def plain(value: Decimal) -> str:
    return f"{value.normalize() + 0:f}"


def _number(match: re.Match[str], mark: DecimalMark | None) -> Number:
    unit = "%" if match["percent"] else currency_of(match["before"] or match["after"] or "")
    spelt = re.findall(r"[a-z]+", f"{match['words'] or ''} {match['times']}".lower())
    scale = scale_of(match["scale"] or match["short"] or "", long=mark == ",")
    other = None
    if match["words"]:
        is_compound = len(spelt) > 1 and not SCALES.keys().isdisjoint(spelt)
        figure = Decimal(1 if spelt == ["a"] else _from_words(spelt + [scale or ""] * is_compound))
        scale = None if is_compound else scale
    else:
        is_money = unit not in ("", "%") and not scale
        figure, other = _from_digits(match["digits"], mark, is_money=is_money)
        figure *= _from_words(spelt) or 1
    if match["short"] and unit in ("", "%"):  # 5 m may be a length.
        other, scale = figure * SCALES[scale or ""], None
    elif other is not None:
        other *= SCALES.get(scale or "", 1)
    sign = -1 if match["minus"] or match["inner"] not in (None, "(") else 1
    is_opened = bool(match["open"] or match["inner"] == "(")
    is_closed = any(match[name] is not None for name in ("early", "close", "last"))
    text = match[0] + ")" * (
        match["last"] is not None and match[0].count("(") > match[0].count(")")
    )
    return Number(
        span=match.span("number"),
        text=text if is_closed else text.removeprefix("("),
        figure=sign * figure,
        scale=scale,
        unit=unit,
        other=other and sign * other,
        bracketed=is_opened and is_closed,
        is_amount=not match["ordinal"] and (_COUNTS.keys() - _CARDINALS).isdisjoint(spelt),
    )


def _from_digits(
    digits: str, mark: DecimalMark | None, *, is_money: bool
) -> tuple[Decimal, Decimal | None]:
    """With its other reading, where the document leaves that open."""
    marks = re.findall(r"[.,]", digits)
    whole = Decimal(re.sub(r"\D", "", digits))
    if not marks or marks.count(marks[-1]) > 1:
        return whole, None
    fractional = whole.scaleb(-len(digits.rpartition(marks[-1])[2]))
    if not _TWO_WAYS.fullmatch(digits):
        return fractional, None
    if marks[0] != (mark or "."):
        return whole, None
    # Money seldom has three decimals, so it may be a foreign amount, copied as it was.
    return fractional, whole if mark is None or is_money else None


def _from_words(words: Iterable[str]) -> int:
    """206 for "two hundred and six"."""
    total = group = 0
    for word in words:
        size = _MULTIPLIERS.get(word)
        if size is None:
            group += _COUNTS.get(word, 0)
        elif size < 1000:
            group = (group or 1) * size
        else:
            total, group = total + (group or 1) * size, 0
    return total + group
