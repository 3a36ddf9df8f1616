"""Following figures from one table to another.

A note or a commentary has the question's words, and the statement that it explains often does not.
What ties the two is that they print the same figures.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.retrieval.view import View
from stackroom.text.dates import years_in
from stackroom.text.terms import terms

_LEAST_DIGITS = 3
_LEAST_SHARED = 2  # One figure recurs by chance.
_MOST_FIGURES = 4
_MOST_ROWS = 12


def rows_with_the_figures_of(rows: Mapping[Passage, float], view: View) -> dict[Passage, float]:
    """One for each page, with the summed weights of the rows whose figures it shares."""
    weights: dict[tuple[int, int | None], float] = defaultdict(float)
    first: dict[tuple[int, int | None], Passage] = {}
    for row, weight in rows.items():
        others = list(_repeating(row, view))
        for other in [row, *others] if others else ():  # Or a repeat would pass the row itself.
            first.setdefault((other.content, other.page), other)
            weights[other.content, other.page] += weight
    return {first[page]: weight for page, weight in weights.items()}


def _repeating(row: Passage, view: View) -> Iterator[Passage]:
    figures = _figures(row)[:_MOST_FIGURES]
    if not row.page or len(figures) < _LEAST_SHARED:
        return
    phrases = tuple((figure,) for figure in figures)
    query = LexicalQuery(optional=phrases, kind="table", contents={row.content})
    found = view.store.passages.get(id for id, _ in view.store.lexical.search(query, _MOST_ROWS))
    for other in sorted(found.values(), key=lambda each: each.order):
        if other.page != row.page and len({*_figures(other)} & {*figures}) >= _LEAST_SHARED:
            yield other


def _figures(row: Passage) -> list[str]:
    """As index terms, which have no sign or currency: those differ from table to table."""
    years = set(map(str, years_in(row.text)))
    figures = (term for term in terms(row.text) if sum(map(str.isdigit, term)) >= _LEAST_DIGITS)
    return list(dict.fromkeys(figure for figure in figures if figure not in years))
