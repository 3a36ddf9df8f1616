"""An answer that rests on a value measured on a chart says so."""

from dataclasses import replace

from stackroom.reader.checked import Checked
from stackroom.text.numbers import ABOUT, find_numbers, parse_number


def hedged(checked: Checked) -> Checked:
    answer = checked.answer or ""
    rows = [quote for quote in checked.quotes if quote.passage.kind == "table"]
    operands = checked.calculation.operands if checked.calculation else ()
    rows += [each.quote for each in operands if each.quote.passage.kind == "table"]
    cells = [cell for row in rows for cell in row.text.split("\t")]
    measured = {n.figure for cell in cells if cell.startswith(ABOUT) for n in find_numbers(cell)}
    said = {number.figure for number in find_numbers(answer)}
    # The answer may be a row's name, such as a year.
    is_printed = answer in cells and not answer.startswith(ABOUT)
    is_derived = bool(checked.calculation and measured and parse_number(answer.partition(" ")[0]))
    if is_printed or ABOUT in answer.lower() or not (said & measured or is_derived):
        return checked
    return replace(checked, answer=f"{ABOUT}{answer}")
