"""Comparisons and arithmetic, done in code on values that the sources state."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from stackroom.core.terms import key_terms
from stackroom.reader.amounts import Stated, read_amount, read_day, with_scale
from stackroom.text.dates import find_dates
from stackroom.text.numbers import plain as _plain
from stackroom.text.units import Amount, in_one_unit

YEAR = 10_000


def read_dates(stated: Sequence[Stated]) -> list[Amount] | None:
    days = [day for each in stated if (day := read_day(each))]
    if len(days) < len(stated):
        return None
    exact = all(day.day for day in days)
    return [
        Amount(Decimal((d.year or 0) * YEAR + exact * ((d.month or 0) * 100 + (d.day or 0))))
        for d in days
    ]


def is_date(stated: Stated) -> bool:
    return bool(
        find_dates(stated.text)
        or (
            read_day(stated)
            and stated.text.isdigit()
            and len(stated.text) == 4
            and stated.quote.passage.kind == "text"
        )
    )


def read_amounts(stated: Sequence[Stated]) -> list[Amount] | None:
    amounts = [amount for each in stated if (amount := read_amount(each))]
    return in_one_unit(amounts) if len(amounts) == len(stated) else None


Operation = Literal[
    "earliest", "latest", "least", "greatest", "same",
    "sum", "difference", "change", "percent", "ratio",
]  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True)
class Calculation:
    answer: str
    sentence: str
    formula: str
    operands: tuple[Stated, ...]
    values: tuple[str, ...]  # As the formula has them.
    is_revision: bool = False  # Of the first operand by the second.


@dataclass(frozen=True, slots=True, kw_only=True)
class _Result:
    answer: str
    conclusion: str
    formula: str
    values: Sequence[str]


def calculate(
    operation: Operation, subjects: Sequence[str], stated: Sequence[Stated]
) -> Calculation | None:
    """None where the values cannot be read, are in different units, or do not decide it."""
    if (result := _result(operation, subjects, stated)) is None:
        return None
    pairs = zip(stated, subjects, strict=True)
    given = " and ".join(f"{each.text} for {subject}" for each, subject in pairs)
    return Calculation(
        answer=result.answer,
        sentence=f"The sources give {given}; {result.conclusion}.",
        formula=result.formula,
        operands=tuple(stated),
        values=tuple(result.values),
    )


def supersession(old: Stated, new: Stated) -> Calculation:
    values = with_scale(old), with_scale(new)
    return Calculation(
        answer=values[1],
        sentence="One source gives {}, which the other revises to {}.".format(*values),
        formula=" → ".join(values),
        operands=(old, new),
        values=values,
        is_revision=True,
    )


def _result(
    operation: Operation, subjects: Sequence[str], stated: Sequence[Stated]
) -> _Result | None:
    texts = [each.text for each in stated]
    if operation == "same":
        return _sameness(texts)
    # One value read for two subjects means that one of them was not found.
    if len(set(stated)) < len(stated):
        return None
    if operation in ("earliest", "latest"):
        dates = read_dates(stated)
        return _choice(operation, subjects, dates, texts) if dates else None
    if operation == "difference" and all(map(is_date, stated)) and (dates := read_dates(stated)):
        return _arithmetic(operation, [Amount(date.value // YEAR, unit="years") for date in dates])
    if (amounts := read_amounts(stated)) is None:
        return None
    if operation in ("least", "greatest"):
        return _choice(operation, subjects, amounts, [_plain(each.value) for each in amounts])
    return _arithmetic(operation, amounts)


def _sameness(texts: list[str]) -> _Result:
    # "Iran" is the same as "Kerman, Iran", but "United States" is not "United Kingdom".
    shortest, *others = sorted(map(key_terms, texts), key=len)
    same = all(shortest <= other for other in others)
    return _Result(
        answer="yes" if same else "no",
        conclusion="these are the same" if same else "these differ",
        formula=(" = " if same else " ≠ ").join(texts),
        values=texts,
    )


def _choice(
    operation: Operation, subjects: Sequence[str], amounts: list[Amount], shown: list[str]
) -> _Result | None:
    least, numbers = operation in ("earliest", "least"), [amount.value for amount in amounts]
    order = sorted(range(len(numbers)), key=numbers.__getitem__, reverse=not least)
    if numbers[order[0]] == numbers[order[1]]:
        return None
    winner = subjects[order[0]]
    return _Result(
        answer=winner,
        conclusion=f"that for {winner} is the {operation}",
        formula=(" < " if least else " > ").join(shown[index] for index in order),
        values=shown,
    )


def _arithmetic(operation: Operation, amounts: list[Amount]) -> _Result | None:
    first, second, *more = numbers = [amount.value for amount in amounts]
    unit = next((amount.unit for amount in amounts if amount.unit), "")
    values = [_plain(number) for number in numbers]
    match operation:
        case "sum":
            result, formula = sum(numbers, Decimal()), " + ".join(["{}"] * len(numbers))
        case "difference" if not more:
            result, formula = abs(first - second), "|{0} - {1}|"
        case "change" if not more:
            result, formula = second - first, "{1} - {0}"
        case "percent" if first and not more:
            result, unit = round((second - first) / abs(first) * 100, 1), "%"
            formula = "({1} - {0}) / |{0}| * 100"
        case "ratio" if second and not more:
            result, formula, unit = round(first / second, 3), "{0} / {1}", ""
        case _:
            return None
    scale = "million" if abs(result) >= 10**6 and not result % 1000 else None
    answer = str(Amount(result / 10**6 if scale else result, scale, unit))
    name = "change" if operation == "percent" else operation
    return _Result(
        answer=answer,
        conclusion=f"the {name} is {answer}",
        formula=f"{formula.format(*values)} = {_plain(result)}",
        values=values,
    )
