"""Currencies, scales and units, as they stand beside a number or in a table's note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

from stackroom.text.terms import STOP_WORDS, stem, words

SCALES = {
    "thousand": 10**3,
    "ten thousand": 10**4,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "hundred million": 10**8,
    "billion": 10**9,
    "trillion": 10**12,
}
_SPELLINGS = {
    "thousand": "thousand tsd tausend тыс",
    "ten thousand": "万",
    "lakh": "lakh lakhs",
    "million": "million millions millionen millón millones milioni mio mn mln млн مليون",
    "crore": "crore crores",
    "hundred million": "亿",
    "billion": "billion billions milliard milliards milliarde milliarden mrd bn bln млрд مليار",
    "trillion": "trillion billionen billones tn trn трлн 万亿",
}
_SHORT = {"k": "thousand", "m": "million", "mm": "million", "b": "billion"}
_SCALE_OF = {word: scale for scale, words in _SPELLINGS.items() for word in words.split()} | _SHORT
_NAMES = {
    "£": "GBP|pounds?",
    "$": r"USD|(?:US|U\.S\.) ?\$|dollars?",
    "€": "EUR|euros?",
    "¥": "JPY|yen",
    "₹": "INR|rupees?",
    "₽": "RUB|руб",
}
_CODES = "CHF|CAD|AUD|NZD|CNY|RMB|SEK|NOK|DKK|PLN|CZK|SGD|HKD|ZAR|BRL|MXN"
_LETTER = "[A-Za-zÀ-ÿЀ-ӿ]"

# Patterns, to build others from.
_WORDS = sorted(_SCALE_OF.keys() - _SHORT.keys(), key=lambda word: (-len(word), word))
SCALE = rf"(?:{'|'.join(_WORDS)})(?!{_LETTER})(?:\.(?= ?(?:[€$£₽]|EUR|USD|CHF|руб)))?"
SHORT_SCALE = "mm|[kmb]"  # Scales only beside a currency.
CURRENCY = (
    rf"(?:(?<!{_LETTER})(?:{'|'.join(_NAMES.values())}|(?-i:{_CODES}))(?!{_LETTER})"
    rf"|[{''.join(_NAMES)}])"
)
PERCENT = r"%|per ?cent\b"

_WORD = "thousand|million|billion|trillion|lakh|crore"
_NOTE = (
    rf"(?:\bin |\(|{CURRENCY} ?)({_WORD}|mio|mrd|tsd)s?\b|{CURRENCY} ?(k|mm?|mn|bn)\b"
    rf"|(?:{CURRENCY} ?['’]?|(?<!\d)['’]|\((?=000s?\)))000s?\b"
)
_TABLE_NOTE = rf"{_NOTE}|\b({_WORD})s\b|\b(?:in|of) (?:[^\s\d]+ )?({_WORD})\b"
_UNSCALED = re.compile(r"\bper\b|\b(?:rate|ratio|margin|number of|EPS)\b", re.IGNORECASE)
_OF_SHARES = re.compile(rf"(?<!and )\bshares in ({_WORD})s", re.IGNORECASE)
_RATE = re.compile(r"(?<![\w.,])\d{1,3}(?:[.,]\d+)?%")  # "With 20% VAT" is no unit.
_HEADER_UNIT = re.compile(r"(?<=[(\[])[A-Za-z]{1,3}[²³]?(?=[)\]])")
_DAYS = {"day": "1", "week": "7", "fortnight": "14", "month": "30.4375", "year": "365.25"}


@dataclass(frozen=True, slots=True)
class Amount:
    figure: Decimal
    scale: str | None = None
    unit: str = ""

    @property
    def value(self) -> Decimal:
        return self.figure * SCALES.get(self.scale or "", 1)

    def rounded(self, places: int | None = None) -> "Amount":
        """Half up. By default to two places; below 1, to four, or to three significant digits."""
        if places is None:
            places = 2 if abs(self.figure) >= 1 else max(4, 2 - self.figure.adjusted())
        step = Decimal(1).scaleb(-places)
        return replace(self, figure=self.figure.quantize(step, ROUND_HALF_UP, Context(MAX_PREC)))

    def __str__(self) -> str:
        digits = f"{abs(self.figure).normalize() + 0:,f}"
        lacks_a_cent = digits[-2:-1] == "." and is_money(self.unit) and not self.scale
        number = f"{digits}{'0' * lacks_a_cent} {self.scale or ''}".strip()
        sign = "-" * (self.figure < 0)
        if self.unit in _NAMES:
            return f"{sign}{self.unit}{number}"
        return f"{sign}{number}{' ' * (self.unit != '%')}{self.unit}".strip()


def in_one_unit(amounts: Sequence[Amount]) -> list[Amount] | None:
    """Periods are put in the shortest of their units. None if other units differ."""
    units = {stem(each.unit.lower()): each.unit for each in amounts if each.unit}
    if len(units) <= 1:
        return list(amounts)
    if not units.keys() <= _DAYS.keys() or not all(each.unit for each in amounts):
        return None
    days = {unit: Decimal(_DAYS[unit]) for unit in units}
    least = min(days, key=days.__getitem__)
    return [
        Amount(each.value * days[stem(each.unit.lower())] / days[least], None, f"{least}s")
        for each in amounts
    ]


def is_money(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def setting_of(header: str, label: str, notes: Sequence[str]) -> tuple[str | None, str]:
    """The scale and unit of a cell, from its header, its row's label and then the table's notes."""
    own = _RATE.sub("", f"{header} {label}")
    if "%" in units_named(own):
        return None, "%"
    measure = _HEADER_UNIT.search(own) or _HEADER_UNIT.search(" ".join(notes[:2]).strip()[-8:])
    for text in (header, label, *notes):
        if of_shares := _OF_SHARES.search(text):
            if "shares" in words(own):
                return scale_of(of_shares[1]), ""
            text = text.replace(of_shares[0], "")
        if scale := noted_scale(text, in_table=True):
            if text not in (header, label) and _is_spared(own, text):
                break
            return scale, _only(units_named(text) or units_named(own))
    return None, _only(units_named(own)) or (measure[0] if measure and measure[0][1:] else "")


def _only(units: set[str]) -> str:
    currencies = units - {"%"}
    return currencies.pop() if len(currencies) == 1 else ""


def _is_spared(subject: str, note: str) -> bool:
    """As rates are, and employees from "in millions, except employees and per share amounts"."""
    spared = re.search(r"\bexcept\b([^)]*)", note, re.IGNORECASE)
    listed = re.sub(r"per[- ]share|amounts?|data", "", spared[1].lower()) if spared else ""
    plurals = {word.removesuffix("s") + "s" for word in words(listed) if word not in STOP_WORDS}
    rest = subject.replace(note, "")
    return bool(_UNSCALED.search(rest)) or not plurals.isdisjoint(words(rest))


def scale_of(word: str, *, long: bool = False) -> str | None:
    """In `long`-scale languages, which also write a decimal comma, a "billion" is 10^12."""
    word = word.lower().rstrip(".")
    return "trillion" if long and word in ("billion", "billions") else _SCALE_OF.get(word)


def currency_of(written: str) -> str:
    """Its sign if it has one of its own, else its code."""
    named = (sign for sign, name in _NAMES.items() if re.fullmatch(name, written, re.IGNORECASE))
    return next(named, written)


def units_named(text: str) -> set[str]:
    currencies = set(map(currency_of, re.findall(CURRENCY, text, re.IGNORECASE)))
    return currencies | ({"%"} if re.search(r"%|\bper ?cent", text, re.IGNORECASE) else set())


def noted_scale(text: str, *, in_table: bool = False) -> str | None:
    """The scale of a note such as "£m". Only in a table is a bare "thousands" a note."""
    note = re.search(_TABLE_NOTE if in_table else _NOTE, text, re.IGNORECASE)
    return scale_of(next(filter(None, note.groups()), "thousand")) if note else None
