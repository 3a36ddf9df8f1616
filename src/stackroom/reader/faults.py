"""What code can see to be wrong with an answer, given its quotes."""

from collections.abc import Sequence

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase, key_terms, related, terms, words
from stackroom.reader.evidence import cells, options
from stackroom.retrieval.view import View

_COMMON = 0.2  # A name in more of the passages links nothing, unless they are few.
_FEW = 3


def is_unticked(answer: str, quotes: Sequence[Quote]) -> bool:
    boxes = [box for quote in quotes for box in options(quote.body)]
    ticks = [is_ticked for label, is_ticked in boxes if holds_phrase(answer, label)]
    return bool(ticks) and not any(ticks)


def is_beside_a_blank(question: str, answer: str, quote: Quote) -> bool:
    """The question names a blank cell's column, and not that of the cell which was read."""
    if quote.passage.kind != "table":
        return False
    row, asked = list(cells(quote)), key_terms(question)

    def named(header: str) -> set[str]:
        return set(related(key_terms(header), asked))

    read = [named(header) for header, cell in row if words(cell) and holds_phrase(answer, cell)]
    filled = {header for header, cell in row if cell}
    blank = [named(header) for header, _ in row if header not in filled]
    return bool(read) and any(all(other > own for own in read) for other in blank)


def are_linked(first: Quote, second: Passage, view: View) -> bool:
    """Whether the quote names something uncommon that the other document has too."""
    if first.passage.content == second.content:
        return True
    most = max(_COMMON, _FEW / view.store.lexical.size())
    names = [name for name in find_names(first.body) if name != first.body.split()[0]]
    return any(
        min(map(view.store.lexical.frequency, key_terms(name)), default=1) <= most
        and view.holds(second.content, terms(name))
        and not _is_a_role(name, first.passage, view)
        for name in names
    ) or bool(
        second.title and _is_own_title(second, view) and holds_phrase(first.body, second.title)
    )


def _is_a_role(name: str, passage: Passage, view: View) -> bool:
    """Each contract has a "Carrier" of its own. A role is one word, and takes an article."""
    return name.isalpha() and view.holds(passage.content, ["the", *terms(name)])


def _is_own_title(passage: Passage, view: View) -> bool:
    return len(key_terms(passage.title)) > 1 or not _is_a_role(passage.title, passage, view)
