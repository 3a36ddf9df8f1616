"""What code can see to be wrong with an answer, given its quotes."""

from collections.abc import Sequence

from stackroom.core.elements import UNREAD_CHART
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.reader.evidence import BLANK_CELL, cells, options
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.subject import is_headed
from stackroom.retrieval.view import View
from stackroom.text.dates import years_in
from stackroom.text.names import names_within
from stackroom.text.numbers import find_numbers
from stackroom.text.terms import holds_phrase, key_terms, related, terms, words

_COMMON = 0.2  # A name in more of the passages links nothing, unless they are few.
_FEW = 3
_TWINS = 30
_LABEL_WORDS = 4
_MOST_OF_A_NAME = 0.55


def is_unticked(answer: str, quotes: Sequence[Quote]) -> bool:
    boxes = [box for quote in quotes for box in options(quote.body)]
    ticks = [is_ticked for label, is_ticked in boxes if holds_phrase(answer, label)]
    return bool(ticks) and not any(ticks)


def reads_a_blank(question: str, answer: str, quote: Quote) -> bool:
    """Also where the question names a blank cell's column, and not the one that was read."""
    if quote.passage.kind != "table":
        return False
    if words(answer) == words(BLANK_CELL):
        return True
    row, asked = list(cells(quote)), key_terms(question)

    def named(header: str) -> set[str]:
        return set(related(key_terms(header), asked))

    read = [named(header) for header, cell in row if words(cell) and holds_phrase(answer, cell)]
    filled = {header for header, cell in row if cell}
    blank = [named(header) for header, _ in row if header not in filled]
    return bool(read) and any(all(other > own for own in read) for other in blank)


def is_of_another_year(question: str, answer: str, quote: Quote) -> bool:
    """As next year's forecast is, in the report of the year that was asked about."""
    asked, given = years_in(question), years_in(quote.body) - years_in(answer)
    return bool(asked and given) and min(given) > max(asked)


def is_untied(figure: str, quote: Quote, view: View) -> bool:
    """A bare label of a chart that could not be read: nothing tells which value it is."""
    passage, wanted = quote.passage, {number.figure for number in find_numbers(figure)}
    if not wanted or view.element(passage.content, passage.element).caption != UNREAD_CHART:
        return False
    worded = (line for line in quote.text.splitlines() if len(line.split()) > _LABEL_WORDS)
    return not wanted <= {number.figure for line in worded for number in find_numbers(line)}


def is_one_of_many(question: str, quote: Quote, view: View) -> bool:
    """Whether other rows of its table have every cell of this row that the question names."""
    row, asked = quote.passage, key_terms(question)
    own = row.text.split("\t")
    named = {at: cell for at, cell in enumerate(own) if key_terms(cell) & asked}
    if row.kind != "table" or not named:
        return False
    wanted = LexicalQuery(
        required=tuple(tuple(terms(cell)) for cell in named.values()), contents={row.content}
    )
    found = view.store.passages.get(id for id, _ in view.store.lexical.search(wanted, _TWINS))
    others = (p for p in found.values() if (p.context, p.columns) == (row.context, row.columns))
    return any(
        other.text != row.text and named.items() <= dict(enumerate(other.text.split("\t"))).items()
        for other in others
    )


def reads_another_row(question: str, quote: Quote, view: View) -> bool:
    """Whether the question names another row of its table by its label, and no cell of this one."""
    row, asked = quote.passage, key_terms(question)
    if row.kind != "table" or key_terms(row.text) & asked:
        return False
    near = view.store.passages.get(range(row.id - _TWINS, row.id + _TWINS)).values()
    table = row.content, row.context, row.columns
    others = (p for p in near if (p.content, p.context, p.columns) == table and p.kind == "table")
    labels = (key_terms(other.text.partition("\t")[0]) for other in others)
    return any(label and label <= asked for label in labels)


def are_linked(first: Quote, second: Passage, view: View, *, strictly: bool) -> bool:
    """Whether the quote names something uncommon that the passage is about too.

    Two contracts of one firm share its name and are no more linked for that. So `strictly`, the
    name must be a code or the passage's heading.
    """
    if first.passage.content == second.content:
        return True
    most = max(_COMMON, _FEW / view.store.lexical.size())
    titles = [second.title] * (holds_phrase(first.body, second.title) and bool(second.title))

    def links(name: str) -> bool:
        is_code = any(map(str.isdigit, name))
        is_heading = is_headed(second, name) and not is_headed(first.passage, name)
        if strictly and not (is_code or is_heading):
            return False
        is_held = holds_phrase(second.indexed, name) or (
            not is_code and coverage(view, name, second.indexed) >= _MOST_OF_A_NAME
        )
        is_rare = min(map(view.store.lexical.frequency, key_terms(name)), default=1) <= most
        return is_held and is_rare and (is_heading or not _is_a_role(name, first.passage, view))

    return any(map(links, [*names_within(first.body), *titles]))


def _is_a_role(name: str, passage: Passage, view: View) -> bool:
    """Each contract has a "Carrier" of its own. A role is one word, and takes an article."""
    return name.isalpha() and view.holds(passage.content, ["the", *terms(name)])
