"""Comparisons and arithmetic, done in code on values that the sources state."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from stackroom.core.terms import key_terms
from stackroom.planner.amounts import YEAR, Amount, Stated, read_amounts, read_dates, with_scale
from stackroom.planner.splitting import CHOICES, Split

_EXTREMES = {"date": ("latest", "earliest"), "number": ("greatest", "least")}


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


def calculate(split: Split, stated: Sequence[Stated]) -> Calculation | None:
    """None where the values cannot be read, are in different units, or do not decide it."""
    if (result := _result(split, stated)) is None:
        return None
    pairs = zip(stated, split.subjects, strict=True)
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


def _result(split: Split, stated: Sequence[Stated]) -> _Result | None:
    texts = [each.text for each in stated]
    if split.operation == "same":
        return _sameness(texts)
    amounts = read_dates(stated) if split.measure == "date" else read_amounts(stated)
    # One value read for two subjects means that one of them was not found.
    if amounts is None or len(set(stated)) < len(stated):
        return None
    if split.operation not in CHOICES:
        years = [Amount(amount.value // YEAR, "years") for amount in amounts]
        return _arithmetic(split, years if split.measure == "date" else amounts)
    numbers = [amount.value for amount in amounts]
    return _choice(split, numbers, texts if split.measure == "date" else [*map(_plain, numbers)])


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


def _choice(split: Split, numbers: list[Decimal], shown: list[str]) -> _Result | None:
    least = split.operation == "least"
    order = sorted(range(len(numbers)), key=numbers.__getitem__, reverse=not least)
    if numbers[order[0]] == numbers[order[1]]:
        return None
    winner = split.subjects[order[0]]
    return _Result(
        answer=("no" if order[0] else "yes") if split.polar else winner,
        conclusion=f"that for {winner} is the {_EXTREMES[split.measure][least]}",
        formula=(" < " if least else " > ").join(shown[index] for index in order),
        values=shown,
    )


def _arithmetic(split: Split, amounts: list[Amount]) -> _Result | None:
    first, second, *more = numbers = [amount.value for amount in amounts]
    unit = next((amount.unit for amount in amounts if amount.unit), "")
    values = [_plain(number) for number in numbers]
    match split.operation:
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
    answer = str(Amount(result, unit))
    name = "change" if split.operation == "percent" else split.operation
    return _Result(
        answer=answer,
        conclusion=f"the {name} is {answer}",
        formula=f"{formula.format(*values)} = {_plain(result)}",
        values=values,
    )


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"
