"""A number as a cell needs it: the figure as stated, with its sign, scale and unit."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from stackroom.core import numbers
from stackroom.core.numbers import CODES, COUNTS, DIGITS, SCALE, SCALES, SHORT_SCALES
from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, words
from stackroom.reader.amounts import Stated, read_amounts

_WORD = rf"(?:{'|'.join(word for word in COUNTS if word != 'zero')})\b"
_FRACTION = r"[- ](?:half|third|quarter|fifth|tenth)s? of"
_SPELT = re.compile(
    rf"\b{_WORD}(?:[- ](?:(?:hundred|thousand)\b(?: and(?= {_WORD}))?|{_WORD}))*(?!{_FRACTION})",
    re.I,
)
_SIGNS = {"£": "GBP", "$": "dollars", "€": "EUR", "¥": "JPY"}

Respelling = str | Callable[[re.Match[str]], str]

# Other ways to write a number, each brought to the one that `read_amounts` knows.
_RESPELLINGS: list[tuple[str, Respelling]] = [
    (r"(?<![\d,.])(\d+)( per ?cent)? \(\1(%?)\)", r"\1\3"),  # Thirty (30), once both are figures.
    (
        r"\b\d{1,3}(?:\.\d{3})+,\d+|\b\d{1,3}(?:\.\d{3}){2,}|\b\d+,\d\d?\b(?!,\d)",
        lambda found: found[0].replace(".", "").replace(",", "."),
    ),
    (r"(?<![\d,.])\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+\b", lambda found: re.sub(r"\D", "", found[0])),
    (r"\b(?:US|U\.S\.) ?\$", "$"),
    (r"([£$€¥] ?)[-−–](?=\d)|(?<![\w%] )(?<!\w)–(?=\d)", r"-\1"),
    (r"(?<=\d)(k|m|bn)\b(?= ?(?:[£$€¥]|[A-Z]{3}))", lambda found: f" {SHORT_SCALES[found[1]]}"),
    (rf"(\b(?:{CODES}) ?-?\d(?:[\d,.]*\d)?)(k|m|bn)\b", lambda f: f"{f[1]} {SHORT_SCALES[f[2]]}"),
    (rf"\b({CODES}) ?(-?\d(?:[\d,.]*\d)?(?: (?:{SCALE}))?)", r"\2 \1"),
    (r"(?<=\d) ?([£$€¥])(?! ?\(?\d)", lambda found: f" {_SIGNS[found[1]]}"),
    (r"(?<=\d)-(?=[a-z]{3})", " "),
    (r"\b(business|working|calendar|square|cubic|metric|nautical|basis) (?=[a-z])", r"\1_"),
]
_HEADER_UNIT = re.compile(rf"[£$€¥%]|\b(?:{CODES})\b|(?<=\()[A-Za-z]{{1,3}}[²³]?(?=\))")


@dataclass(frozen=True, slots=True)
class Quantity:
    figure: Decimal
    scale: str | None
    unit: str | None

    @property
    def may_be_a_count(self) -> bool:
        return not re.fullmatch(rf"[£$€¥%]|{CODES}", self.unit or "")

    def agrees_with(self, other: "Quantity") -> bool:
        """To the precision of the rounder one, as $36.5 billion does with 36,512 million."""
        gap = abs(self._in_full(self.figure) - other._in_full(other.figure))
        signs = {each.unit for each in (self, other) if each.unit in tuple("£$€¥%")}
        return len(signs) < 2 and gap <= max(self._precision, other._precision) / 2

    def _in_full(self, figure: Decimal) -> Decimal:
        return figure * SCALES.get(self.scale or "", 1)

    @property
    def _precision(self) -> Decimal:
        return self._in_full(Decimal(1).scaleb(int(self.figure.as_tuple().exponent)))


def in_figures(text: str) -> str:
    text = _SPELT.sub(lambda found: str(numbers.from_words(words(found[0]))), text)
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def read_quantity(answer: str, quote: Quote, header: str = "") -> Quantity | None:
    """For a row, `quote` holds only its label and the answer's cell, which is under `header`."""
    answer = in_figures(answer)
    figure = re.search(DIGITS, answer)
    passage = replace(quote.passage, context=_notes(quote, header))
    plain = replace(quote, text=in_figures(quote.text), passage=passage, focus=quote.text)
    amounts = read_amounts([Stated(text=answer, quote=plain)]) if figure else None
    if not figure or not amounts:
        return None
    stated, (amount,) = numbers.from_digits(figure[0]), amounts
    scales = (
        word for word, size in SCALES.items() if stated and abs(amount.value) == stated * size
    )
    unit = amount.unit.replace("_", " ")
    if passage.kind == "table" and not unit:
        named = _HEADER_UNIT.search(f"{header} {quote.text}")
        unit = named[0] if named else ""
    elif unit.isalpha() and unit.islower() and not unit.endswith("s") and unit not in answer:
        unit = ""  # Only the next word of the sentence.
    return Quantity(stated.copy_sign(amount.value), next(scales, None), unit or None)


def _notes(quote: Quote, header: str) -> str:
    """A table's scale and currency, however abbreviated. The nearest note wins."""
    label, row = quote.text.partition("\t")[0], quote.passage
    for text in (header, label, *row.columns[:1], *reversed(row.context.split(" > "))):
        if scale := numbers.noted_scale(text, in_table=True):
            return "" if _is_excepted(f"{label} {header}", text) else f"in {scale}s {text}"
    return ""


def _is_excepted(subject: str, note: str) -> bool:
    """As employees are from "in millions, except employees and per share amounts"."""
    spared = re.search(r"\bexcept\b([^)]*)", note, re.IGNORECASE)
    listed = re.sub(r"per[- ]share|amounts?|data", "", spared[1].lower()) if spared else ""
    plurals = {word.removesuffix("s") + "s" for word in words(listed) if word not in STOP_WORDS}
    return not (plurals | {"per"}).isdisjoint(words(subject.replace(note, "")))
