"""Whether a table's cell measures the same thing as another document's cell or sentence.

Labels alone do not tell, for many tables have a "Total" under "2024".
"""

from collections import Counter

from stackroom.core.passages import Passage
from stackroom.core.terms import key_terms, related, terms
from stackroom.retrieval.view import View
from stackroom.writer.assertions import Assertion, assertions
from stackroom.writer.cells import Cell, table_of, whole

_LEAST_AGREEING = 1 / 3  # Of the rows that two columns share.
_TELLING_DIGITS = 3  # Shorter numbers agree by chance.
_OTHER_SCALE = 50  # Times the size: then one of the two is in thousands, or the like.

_Place = tuple[tuple[str, ...], tuple[str, ...]]  # The terms of a label and of a header.


class Measures:
    def __init__(self, view: View) -> None:
        self._view = view
        self._tables: dict[Passage, dict[_Place, Assertion]] = {}

    def are_same(self, one: Assertion, other: Assertion) -> bool:
        """At least one of them is of a cell."""
        if one.cell and other.cell:
            place = _place(one.cell)
            return place == _place(other.cell) and self._is_one_column(place, one, other)
        stated, tabled = (other, one) if one.cell else (one, other)
        if not (_describes(stated, tabled) and _is_to_scale(stated, tabled)):
            return False
        cells = self._table(tabled.quote.passage).values()
        # A figure that the table has elsewhere was taken from there.
        return tabled in cells and (stated.agrees(tabled) or not any(map(stated.agrees, cells)))

    def _is_one_column(self, place: _Place, one: Assertion, other: Assertion) -> bool:
        """Two printings of a column agree in other rows, as two months' or two sites' do not."""
        first, second = (self._table(each.quote.passage) for each in (one, other))
        shared = [each for each in first if each in second and each[1] == place[1]]
        agreeing = [first[each].value for each in shared if first[each].agrees(second[each])]
        return (
            place in shared
            and len(agreeing) >= _LEAST_AGREEING * len(shared)
            and any(sum(map(str.isdigit, value)) >= _TELLING_DIGITS for value in agreeing)
        )

    def _table(self, row: Passage) -> dict[_Place, Assertion]:
        """The figures of its table, but for those in rows that share a label."""
        if row not in self._tables:
            rows = table_of(row, self._view)
            stated = (each for fellow in rows for each in assertions(whole(fellow)))
            placed = [(_place(each.cell), each) for each in stated if each.cell]
            counts = Counter(place for place, _ in placed)
            unique = {place: each for place, each in placed if counts[place] == 1}
            self._tables |= dict.fromkeys(rows, unique)
        return self._tables[row]


def _describes(stated: Assertion, tabled: Assertion) -> bool:
    """The clause names the row and the column and no more, in a passage on the table's subject."""
    caption = key_terms(tabled.quote.passage.context.rpartition(" > ")[2])
    return (
        len(related(stated.frame, tabled.frame)) == len(stated.frame) == len(tabled.frame) > 1
        and len(related(caption, key_terms(stated.quote.passage.indexed))) == len(caption) > 0
    )


def _is_to_scale(one: Assertion, other: Assertion) -> bool:
    sizes = [max(each.quantity.values, default=0) for each in (one, other) if each.quantity]
    return max(sizes) <= _OTHER_SCALE * min(sizes)


def _place(cell: Cell) -> _Place:
    return tuple(terms(cell.label)), tuple(terms(cell.header))
