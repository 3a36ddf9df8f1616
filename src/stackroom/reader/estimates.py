"""What rests on a value that was measured on a chart says so."""

from collections.abc import Iterable
from dataclasses import replace

from stackroom.core.quotes import Quote
from stackroom.reader.checked import Checked
from stackroom.reader.reading import Fact
from stackroom.text.numbers import ABOUT, find_numbers, parse_number


def hedged(checked: Checked) -> Checked:
    """A sentence that gives an estimate as exact gives way to its quotes."""
    facts = tuple(Fact(fact.quotes) if is_too_exact(fact) else fact for fact in checked.facts)
    answer, calculation = checked.answer, checked.calculation
    operands = [each.quote for each in calculation.operands] if calculation else []
    cells = _cells([*checked.quotes, *operands])
    if not answer or not any(cell.startswith(ABOUT) for cell in cells):
        return checked
    starts = _unhedged(answer, cells)
    # The answer may be a row's name, such as a year.
    if calculation and not starts and answer not in cells:
        starts = [0] * bool(parse_number(answer.partition(" ")[0]))
    for start in reversed(starts):
        answer = f"{answer[:start]}{ABOUT}{answer[start:]}"
    return replace(checked, answer=answer, facts=facts)


def is_too_exact(fact: Fact) -> bool:
    return bool(_unhedged(fact.text or "", _cells(fact.quotes)))


def _cells(quotes: Iterable[Quote]) -> list[str]:
    return [cell for q in quotes if q.passage.kind == "table" for cell in q.text.split("\t")]


def _unhedged(said: str, cells: list[str]) -> list[int]:
    """Where it gives, without the word, a number that the cells have only as an estimate."""
    figures = [(n.figure, cell.startswith(ABOUT)) for cell in cells for n in find_numbers(cell)]
    return [
        number.span[0]
        for number in find_numbers(said)
        if (number.figure, True) in figures
        and (number.figure, False) not in figures
        and not said[: number.span[0]].lower().endswith(ABOUT)
    ]
