"""What code has worked out from stated values, and comparisons between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from stackroom.core.quotes import Quote
from stackroom.reader.amounts import Stated, read_amount, read_day, with_scale
from stackroom.text.numbers import plain
from stackroom.text.units import SCALES, Amount, in_one_unit

Choice = Literal["earliest", "latest", "least", "greatest"]
Comparison = Literal[Choice, "same"]
Operation = Literal[Choice, "sum", "average"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Calculation:
    answer: str
    sentence: str
    formula: str | None = None
    operands: tuple[Stated, ...] = ()
    values: tuple[str, ...] = ()  # Of the operands, as the formula has them.
    quotes: tuple[Quote, ...] = ()  # Cited whole, beside the operands.
    rows: int = 0  # That a query used.
    result: tuple[str, ...] = ()  # That a query gave.
    notes: tuple[str, ...] = ()  # What the sources leave open.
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
    """None where the values cannot be read, or are in different units."""
    result = _result(operation, subjects, stated)
    return _told(result, subjects, stated) if result else None


def sameness(subjects: Sequence[str], stated: Sequence[Stated], *, is_same: bool) -> Calculation:
    texts = [each.text for each in stated]
    result = _Result(
        answer="yes" if is_same else "no",
        conclusion="these are the same" if is_same else "these differ",
        formula=(" = " if is_same else " ≠ ").join(texts),
        values=texts,
    )
    return _told(result, subjects, stated)


def _told(result: _Result, subjects: Sequence[str], stated: Sequence[Stated]) -> Calculation:
    *others, last = (f"{s.text} for {subject}" for s, subject in zip(stated, subjects, strict=True))
    return Calculation(
        answer=result.answer,
        sentence=f"The sources give {', '.join(others)} and {last}; {result.conclusion}.",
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


def can_be_read(operation: Operation, stated: Stated) -> bool:
    return bool(read_day(stated) if operation in ("earliest", "latest") else read_amount(stated))


def _result(
    operation: Operation, subjects: Sequence[str], stated: Sequence[Stated]
) -> _Result | None:
    texts = [each.text for each in stated]
    # One value read for two subjects means that one of them was not found.
    if len(set(stated)) < len(stated):
        return None
    if operation in ("earliest", "latest") and (dates := _dates(stated)):
        # Two dates of one year may differ, where one of them gives no more.
        is_open = len(set(dates)) < len(dates) and any(date[1] == 0 for date in dates)
        return None if is_open else _choice(operation, subjects, dates, texts)
    found = [amount for each in stated if (amount := read_amount(each))]
    amounts = in_one_unit(found) if len(found) == len(stated) else None
    if amounts is None:
        return None
    if operation in ("sum", "average"):
        return _total(operation, amounts)
    values = [plain(round(each.value, 6)) for each in amounts]
    return _choice(operation, subjects, [(each.value,) for each in amounts], values)


def _dates(stated: Sequence[Stated]) -> list[tuple[int, ...]]:
    """As precise as the least precise of them."""
    days = [day for each in stated if (day := read_day(each))]
    has_months, has_days = all(day.month for day in days), all(day.day for day in days)
    dates = [(d.year or 0, has_months * (d.month or 0), has_days * (d.day or 0)) for d in days]
    return list(dates) if len(days) == len(stated) else []


def _choice(
    operation: Operation,
    subjects: Sequence[str],
    keys: Sequence[tuple[Decimal | int, ...]],
    shown: list[str],
) -> _Result:
    least = operation in ("earliest", "least")
    order = sorted(range(len(keys)), key=keys.__getitem__, reverse=not least)
    winners = " and ".join(subjects[at] for at in order if keys[at] == keys[order[0]])
    is_draw = keys[order[0]] == keys[order[1]]
    formula = shown[order[0]]
    for before, at in pairwise(order):
        formula += f" {'=' if keys[at] == keys[before] else '<' if least else '>'} {shown[at]}"
    return _Result(
        answer=f"{winners} equally" if is_draw else winners,
        conclusion=f"{winners} are level" if is_draw else f"that for {winners} is the {operation}",
        formula=formula,
        values=shown,
    )


def _total(operation: Operation, amounts: Sequence[Amount]) -> _Result:
    values = [plain(round(each.value, 6)) for each in amounts]
    total, formula = sum((each.value for each in amounts), Decimal()), " + ".join(values)
    if operation == "average":
        total, formula = total / len(amounts), f"({formula}) / {len(amounts)}"
    scale = min((each.scale for each in amounts), key=lambda each: SCALES.get(each or "", 1))
    unit = next((each.unit for each in amounts if each.unit), "")
    result = Amount(total / SCALES.get(scale or "", 1), scale, unit)
    result = result.rounded(3 if operation == "average" else 6)
    return _Result(
        answer=str(result),
        conclusion=f"the {operation} is {result}",
        formula=f"{formula} = {plain(result.value)}",
        values=values,
    )
