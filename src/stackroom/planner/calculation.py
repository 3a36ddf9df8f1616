"""Comparisons and arithmetic, done in code on values that the sources state."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, key_terms, stem
from stackroom.documents.dates import find_date
from stackroom.planner.splitting import CHOICES, Split

_SCALES = {
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "k": 10**3,
    "m": 10**6,
    "bn": 10**9,
}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CURRENCIES = {"pound": "£", "dollar": "$", "euro": "€"}
_NUMBER = re.compile(
    r"(?<![\w.,-])(?P<open>\(|[-−])?(?P<currency>[£$€¥])? ?(?P<inner>\()?"
    rf"(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?|(?:{'|'.join(_COUNTS)})\b)(?P<close>\))?"
    r"(?: ?(?P<scale>thousand|million|billion|(?(currency)(?:bn|m|k)|(?!)))\b)?"
    r"(?: ?(?P<unit>%|per ?cent\b|[^\W\d]+))?",
    re.IGNORECASE,
)
_SCALE_NOTE = re.compile(r"\b(thousand|million|billion)s\b|([£$€]'?000)", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d,.])(?:1\d|20)\d\d(?![\d,]\d)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Stated:
    """A reader's answer, with the quote that holds it."""

    text: str
    quote: Quote


@dataclass(frozen=True, slots=True, kw_only=True)
class Calculation:
    answer: str
    sentence: str
    formula: str
    operands: tuple[Stated, ...]
    values: tuple[str, ...]  # As the formula has them.


@dataclass(frozen=True, slots=True)
class _Amount:
    value: Decimal
    unit: str


def calculate(split: Split, stated: Sequence[Stated]) -> Calculation | None:
    """None where the values cannot be read, are in different units, or do not decide it."""
    if split.operation == "same":
        return _sameness(split, stated)
    amounts = _dates(stated) if split.measure == "date" else _amounts(stated)
    if amounts is None or len({(each.quote, each.text) for each in stated}) < len(stated):
        return None
    if split.operation in CHOICES:
        return _choice(split, stated, amounts)
    return _arithmetic(split, stated, amounts)


def _sameness(split: Split, stated: Sequence[Stated]) -> Calculation:
    same = bool(set.intersection(*(key_terms(each.text) for each in stated)))
    values = tuple(each.text for each in stated)
    return Calculation(
        answer="yes" if same else "no",
        sentence=f"The sources give {_each(split, stated)}: {'the same' if same else 'not the same'}.",
        formula=(" = " if same else " ≠ ").join(values),
        operands=tuple(stated),
        values=values,
    )


def _choice(split: Split, stated: Sequence[Stated], amounts: list[_Amount]) -> Calculation | None:
    least = split.operation == "least"
    order = sorted(range(len(amounts)), key=lambda i: amounts[i].value, reverse=not least)
    if amounts[order[0]].value == amounts[order[1]].value:
        return None
    winner = split.subjects[order[0]]
    quality = {"date": ("latest", "earliest"), "number": ("greatest", "least")}[split.measure]
    values = tuple(
        each.text if split.measure == "date" else _plain(amount.value)
        for each, amount in zip(stated, amounts, strict=True)
    )
    return Calculation(
        answer=("yes" if order[0] == 0 else "no") if split.polar else winner,
        sentence=f"The sources give {_each(split, stated)}; that for {winner} is the {quality[least]}.",
        formula=(" < " if least else " > ").join(values[i] for i in order),
        operands=tuple(stated),
        values=values,
    )


def _arithmetic(
    split: Split, stated: Sequence[Stated], amounts: list[_Amount]
) -> Calculation | None:
    numbers = [amount.value for amount in amounts]
    unit = next((amount.unit for amount in amounts if amount.unit), "")
    if split.measure == "date":
        numbers, unit = [number // 10_000 for number in numbers], "years"
    values = tuple(map(_plain, numbers))
    if split.operation == "sum":
        result, formula = sum(numbers, Decimal()), " + ".join(values)
    elif len(numbers) != 2:
        return None
    elif split.operation == "difference":
        result, formula = abs(numbers[0] - numbers[1]), "|{} - {}|".format(*values)
    elif split.operation == "change":
        result, formula = numbers[1] - numbers[0], "{1} - {0}".format(*values)
    elif split.operation == "percent" and numbers[0]:
        result, unit = round((numbers[1] - numbers[0]) / abs(numbers[0]) * 100, 1), "%"
        formula = "({1} - {0}) / |{0}| * 100".format(*values)
    elif split.operation == "ratio" and numbers[1]:
        result, formula, unit = round(numbers[0] / numbers[1], 3), " / ".join(values), ""
    else:
        return None
    answer = _spell(result, unit)
    name = "change" if split.operation == "percent" else split.operation
    return Calculation(
        answer=answer,
        sentence=f"The sources give {_each(split, stated)}; the {name} is {answer}.",
        formula=f"{formula} = {_plain(result)}",
        operands=tuple(stated),
        values=values,
    )


def _dates(stated: Sequence[Stated]) -> list[_Amount] | None:
    """As YYYYMMDD, or by year alone if one of them gives no more."""
    days: list[datetime.date | None] = [find_date(each.text) for each in stated]
    if all(days):
        return [_Amount(Decimal(f"{day:%Y%m%d}"), "") for day in days]
    years = [set(_YEAR.findall(each.text)) for each in stated]
    if any(len(found) != 1 for found in years):
        return None
    return [_Amount(Decimal(found.pop()) * 10_000, "") for found in years]


def _amounts(stated: Sequence[Stated]) -> list[_Amount] | None:
    amounts = [amount for each in stated if (amount := _amount(each))]
    units = {stem(amount.unit.lower()) for amount in amounts if amount.unit}
    return amounts if len(amounts) == len(stated) and len(units) <= 1 else None


def _amount(stated: Stated) -> _Amount | None:
    """Read again in the quote, which has the sign, scale and unit that a reader may leave out."""
    given = _NUMBER.search(stated.text)
    in_quote = (
        m for m in _NUMBER.finditer(stated.quote.text) if given and m["digits"] == given["digits"]
    )
    found = next(in_quote, None)
    if found is None:
        return None
    digits = found["digits"].lower()
    value = Decimal(_COUNTS.index(digits) if digits in _COUNTS else digits.replace(",", ""))
    in_table = stated.quote.passage.kind == "table"
    if found["open"] in ("-", "−") or (in_table and found["close"]):
        value = -value
    unit = found["currency"] or (
        found["unit"] if (found["unit"] or "the") not in STOP_WORDS else ""
    )
    unit = "%" if unit.lower().startswith("per") and "cent" in unit.lower() else unit
    scale = (found["scale"] or "").lower()
    context = stated.quote.passage.context
    if in_table and not scale and unit != "%" and (note := _SCALE_NOTE.search(context)):
        scale = (note[1] or "thousand").lower()
        unit = unit or next(
            (
                sign
                for word, sign in _CURRENCIES.items()
                if word in context.lower() or sign in context
            ),
            "",
        )
    return _Amount(value * _SCALES.get(scale, 1), unit)


def _each(split: Split, stated: Sequence[Stated]) -> str:
    pairs = zip(stated, split.subjects, strict=True)
    return " and ".join(f"{each.text} for {subject}" for each, subject in pairs)


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _spell(value: Decimal, unit: str) -> str:
    size = abs(value)
    # Only where it stays exact and short.
    word = next(
        (
            w
            for w in ("billion", "million")
            if size >= _SCALES[w] and not size % (_SCALES[w] // 1000)
        ),
        "",
    )
    number = f"{(size / _SCALES.get(word, 1)).normalize():,f} {word}".strip()
    sign = "-" * (value < 0)
    if unit in ("£", "$", "€", "¥"):
        return f"{sign}{unit}{number}"
    return f"{sign}{number}{unit if unit == '%' else f' {unit}'}".strip()
