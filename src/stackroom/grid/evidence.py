"""What a cell's reading is shown of its document, and which readings are shown the same."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from stackroom.core.quotes import Quote
from stackroom.planner.chain import Action
from stackroom.planner.searcher import Searcher
from stackroom.reader.evidence import size
from stackroom.reader.selection import statements_of
from stackroom.retrieval.view import View

K = TypeVar("K", bound=Hashable)
Statement = tuple[Quote, ...]  # A sentence or a row, after any scraps that lead up to it.

_HITS = 5
_SCRAP = 12  # Tokens: a clause's number or a heading that runs into its text.
_FIRST_PASSAGES = 40
_OPENING_TOKENS, _SHORT_TOKENS = 260, 400
_SHARED_TOKENS = 900  # Among more, a small model loses its way.


def ranked(action: Action, searcher: Searcher) -> list[tuple[Statement, float]]:
    """The statements of the best hits, each with the reranker's score; best first.

    A passage may hold several clauses, and to show the wrong ones is what costs time.
    """
    passages = [hit.passage for hit, _ in searcher.hits(action)[:_HITS]]
    quotes = (statements_of(searcher.view, p) for p in sorted(passages, key=lambda p: p.id))
    found = list(_joined(dict.fromkeys(chain.from_iterable(quotes))))
    texts = [" ".join([first.in_context, *(q.body for q in rest)]) for first, *rest in found]
    scores = searcher.models.reranker.score(action.query, texts) if texts else []
    return sorted(zip(found, scores, strict=True), key=lambda each: -each[1])


def opening(content: int, view: View) -> tuple[list[Quote], bool]:
    """The document's first statements; or all of a short one, and then True."""
    ids = sorted(view.store.passages.ids_in([content]))
    passages = view.store.passages.get(ids[:_FIRST_PASSAGES])
    first = distinct(q for id in sorted(passages) for q in statements_of(view, passages[id]))
    if len(ids) <= _FIRST_PASSAGES and tokens_in(first) <= _SHORT_TOKENS:
        return first, True
    quotes: list[Quote] = []
    for quote in first:
        # Letterheads and titles must not crowd out a long first sentence.
        if (
            tokens_in([*quotes, quote]) > _OPENING_TOKENS
            and 2 * tokens_in(quotes) > _OPENING_TOKENS
        ):
            break
        quotes.append(quote)
    return quotes, False


def runs_on(quote: Quote, shown: Sequence[Quote], view: View) -> bool:
    """Whether what follows it in its document was left out."""
    passage = quote.passage
    after = view.store.passages.get([passage.id + 1]).values()
    near = (
        q for p in (passage, *after) if p.content == passage.content for q in statements_of(view, p)
    )
    following = next((_place(q) for q in near if _place(q) > _place(quote)), None)
    return following is not None and following not in map(_place, shown)


def fitting(statements: Iterable[Statement], tokens: int) -> list[Quote]:
    """The first whatever its size, and each further one that there is room for."""
    quotes: list[Quote] = []
    for statement in statements:
        if not quotes or tokens_in([*quotes, *statement]) <= tokens:
            quotes += statement
    return quotes


def shared(wanted: Mapping[K, Sequence[Quote]]) -> list[dict[K, list[Quote]]]:
    """Readings that want some of the same quotes are each given all of them, their own first.

    Their prompts then differ only in the question, and the model reads the rest once.
    """
    groups: list[list[K]] = []

    def quotes(keys: Iterable[K]) -> list[Quote]:
        return distinct(quote for key in keys for quote in wanted[key])

    def saving(group: list[K], key: K) -> int:
        together = tokens_in(quotes([*group, key]))
        apart = [tokens_in(quotes(group)), tokens_in(wanted[key])]
        return sum(apart) - together if together <= max(_SHARED_TOKENS, *apart) else 0

    for key in wanted:
        best = max(groups, key=lambda group: saving(group, key), default=None)
        if best and saving(best, key):
            best.append(key)
        else:
            groups.append([key])
    return [
        {key: sorted(quotes(group), key=lambda q: q not in wanted[key]) for key in group}
        for group in groups
    ]


def distinct(quotes: Iterable[Quote]) -> list[Quote]:
    """A sentence that runs over a page's end is quoted from both of its passages."""
    longest: dict[tuple[int, int], Quote] = {}
    for quote in quotes:
        place = _place(quote)
        longest[place] = max(longest.get(place, quote), quote, key=lambda q: q.span[1])
    return list(longest.values())


def tokens_in(quotes: Collection[Quote]) -> int:
    return sum(map(size, quotes))


def _place(quote: Quote) -> tuple[int, int]:
    return quote.passage.element, quote.span[0]


def _joined(quotes: Iterable[Quote]) -> Iterator[Statement]:
    run: list[Quote] = []
    for quote in distinct(quotes):
        if run and (quote.passage.id > run[-1].passage.id + 1 or quote.passage.kind != "text"):
            yield tuple(run)
            run = []
        run.append(quote)
        if size(quote) > _SCRAP or tokens_in(run) > 3 * _SCRAP or quote.passage.kind != "text":
            yield tuple(run)
            run = []
    if run:
        yield tuple(run)
