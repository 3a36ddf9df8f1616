"""Which way a row's figure moved. Shown both years, a small model often says the opposite."""

import re
from itertools import pairwise

from stackroom.core.quotes import Quote
from stackroom.text.conventions import Conventions
from stackroom.text.dates import years_in
from stackroom.text.numbers import parse_number


def changes_in(quote: Quote, conventions: Conventions) -> list[str]:
    """Between neighbouring columns whose headers differ only in their dates' digits."""
    years = []
    for header, cell in zip(quote.passage.columns, quote.text.split("\t"), strict=False):
        number, own = parse_number(cell, conventions.decimal_mark), years_in(header)
        if number and len(own) == 1:
            value = -abs(number.value) if number.bracketed else number.value
            years.append((own.pop(), value, re.sub(r"\d+", "", header)))
    found = []
    for pair in pairwise(years):
        (first, before, kind), (last, after, other) = sorted(pair)
        # Of two costs in brackets, it is unclear which is the higher.
        if kind == other and first < last and max(before, after) > 0:
            way = "rose" if after > before else "fell" if after < before else "was unchanged"
            found.append(f"{way} from {first} to {last}")
    # Amounts and their percentages may alternate under the same years.
    return found if len({(year, kind) for year, _, kind in years}) == len(years) else []
