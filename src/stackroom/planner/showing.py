"""Which of an action's hits a reading is shown, and how much of them."""

from collections.abc import Sequence
from dataclasses import replace

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.planner.chain import Action, Chain
from stackroom.planner.searcher import Searcher
from stackroom.reader.evidence import size
from stackroom.reader.selection import select
from stackroom.retrieval.compression import coverage, quotes_of
from stackroom.retrieval.references import is_on_named_page
from stackroom.retrieval.scope import with_plain_years
from stackroom.retrieval.subject import is_titled
from stackroom.text.terms import holds_phrase, key_terms

MOSTLY_COVERED = 0.6  # Of a question's weight.
_LED_TO = 0.55  # Of a name's weight: a passage may have "Fenn" for "Oda Fenn".
_SHOWN_HITS = 3
_FEW = 5  # Documents. A name that heads more is a kind of thing.
_MOST_OPERANDS = 4
_WORTH_SHOWING = 6.0  # How much less well than the best hit another may fit.
# A first reading is small, since tokens are what costs time.
_NARROW_TOKENS, _TOKENS, _WIDE_TOKENS, _SMALL_READER_TOKENS = 170, 400, 600, 260
_PLAINLY = 0.9  # The small reader's confidence.


def quotes_to_show(
    chain: Chain, action: Action, links: Sequence[Quote], searcher: Searcher
) -> list[Quote]:
    view, question = searcher.view, chain.question
    hits = _passages(chain, action, searcher)
    tokens = _WIDE_TOKENS if chain.attempts and not action.link else _TOKENS
    if chain.intent.operands:
        hits = list(dict.fromkeys([*hits[:1], *_operands(chain, action, searcher), *hits[1:]]))
    named = [] if chain.attempts or chain.hops else _named(action, hits, searcher)
    hits = list(dict.fromkeys([*hits[:1], *named, *hits[1:]]))
    if hits and not (chain.attempts or named) and _is_plain(chain, action, hits[0], searcher):
        hits, tokens = hits[:1], _NARROW_TOKENS + sum(map(size, links))
    quotes = select(
        f"{question} {action.query}",
        hits,
        view,
        tokens if searcher.chat else _SMALL_READER_TOKENS,
        given=links,
        barred=searcher.barred,
    )
    return [q for q in quotes if hits and is_on_named_page(question, q.passage, view)]


def _named(action: Action, hits: Sequence[Passage], searcher: Searcher) -> list[Passage]:
    """A choice between two things needs the document of each, though the best hit is of one."""
    found = []
    for name, contents in action.subject.headed.items():
        if hits and 0 < len(contents) <= _FEW and hits[0].content not in contents:
            own = (hit.passage for hit in searcher.search(action.query, contents))
            found += [passage for passage in own if is_titled(passage, name)][:1]
    return found[:_SHOWN_HITS]


def _operands(chain: Chain, action: Action, searcher: Searcher) -> list[Passage]:
    """The figures of one calculation may stand pages apart, so each has a search of its own."""
    intent = chain.intent
    found = []
    for operand in intent.operands[:_MOST_OPERANDS]:
        named = [name for name in intent.names if holds_phrase(operand, name)]
        if key_terms(operand) <= key_terms(" ".join(named)) and len(intent.operands) == 1:
            continue  # The model has named the firm, and no figure.
        # One firm of two has documents of its own, but a year or a term leads to other firms'.
        subject = searcher.subject(named, operand)
        within = subject.documents and subject.documents & (action.within or subject.documents)
        if not within:
            subject, within = action.subject, action.within
        query = with_plain_years(operand)
        hits = searcher.hits(replace(action, query=query, subject=subject, within=within))
        found += [hit.passage for hit, _ in hits[: 1 + bool(chain.attempts)]]
    return found


def _is_plain(chain: Chain, action: Action, best: Passage, searcher: Searcher) -> bool:
    """Whether the small reader finds a value in the best hit at a glance."""
    intent = chain.intent
    is_look_up = (intent.form, intent.language, best.kind) == ("value", "English", "text")
    if not searcher.chat or action.besides or action.origin == "reword" or not is_look_up:
        return False
    is_covered = searcher.coverage(chain.question, best, action) >= MOSTLY_COVERED
    question, subject = chain.question, action.subject
    return is_covered and searcher.look_up(question, best, subject).confidence >= _PLAINLY


def _passages(chain: Chain, action: Action, searcher: Searcher) -> list[Passage]:
    """The action's best hits that no reading of this chain has had in full."""
    view = searcher.view
    seen = {q for each in chain.attempts if not each.checked.barred for q in each.shown}
    hits = searcher.hits(action)
    if action.origin == "model" and not action.link:  # The first search's other hits stand too.
        hits = sorted(hits + searcher.hits(chain.attempts[-1].action), key=lambda each: -each[1])

    def is_new(passage: Passage) -> bool:
        quotes = set(quotes_of(view, passage)) - searcher.barred
        is_led_to = not action.lead or coverage(view, action.lead, passage.indexed) >= _LED_TO
        return is_led_to and bool(quotes) and 2 * len(quotes & seen) <= len(quotes)

    new = [(hit.passage, fit) for hit, fit in hits if is_new(hit.passage)]
    # A weak search's best hit is weak, so a retry is measured against the first search.
    first = searcher.hits(chain.attempts[0].action) if seen and not action.link else []
    best = max((fit for _, fit in (*hits, *first)), default=0.0)
    near = [p for p, fit in new if fit >= best - _WORTH_SHOWING]
    again = [quote.passage for quote in chain.checked.quotes if action.widen and searcher.chat]
    near = near[: _SHOWN_HITS + bool(seen)]
    besides = [action.besides] if action.besides else []
    return list(dict.fromkeys([*again, *near[:1], *besides, *near[1:]]))
