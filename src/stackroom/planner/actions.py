"""What to try next from a chain, most promising first, and the chain that each try leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase, key_terms
from stackroom.planner.bridges import find_bridges
from stackroom.planner.chain import Action, Chain
from stackroom.planner.restating import in_other_languages
from stackroom.planner.searcher import Searcher
from stackroom.reader.answers import agree
from stackroom.reader.intent import Intent
from stackroom.reader.selection import select
from stackroom.retrieval.compression import coverage, quotes_of
from stackroom.retrieval.references import named_pages
from stackroom.retrieval.subject import find_subject

PICKS = 3  # Hits in which a step is looked up.
_MOST_ATTEMPTS = 4  # In a row.
_BRIDGES = 2
_SHOWN_HITS = 4
_WORTH_SHOWING = 6.0  # How much less well than the best hit another may fit.
_POORLY_COVERED = 0.4
# Of evidence. A first reading is small, since tokens are what costs time.
_TOKENS, _WIDE_TOKENS, _SMALL_READER_TOKENS = 480, 800, 260


def actions(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """Lazy, so that nothing is searched for or restated unless the planner gets that far."""
    if chain.attempts:
        return _retries(chain, searcher) if len(chain.attempts) < _MOST_ATTEMPTS else iter(())
    return _advances(chain, searcher)


def apply(chain: Chain, action: Action, searcher: Searcher) -> Chain | None:
    if action.pick is not None:
        hop = searcher.hop(action)
        return replace(chain, hops=(*chain.hops, hop)) if hop else None
    intent = replace(chain.intent, question=chain.filled(chain.intent.question))
    links = [hop.quote for hop in chain.hops]
    links += [a.link for a in (*(each.action for each in chain.attempts), action) if a.link]
    shown = _evidence(chain, action, links, searcher)
    if not shown or any(
        set(shown) <= set(each.shown) for each in chain.attempts if not each.checked.barred
    ):
        return None
    return replace(
        chain, attempts=(*chain.attempts, searcher.attempt(intent, action, shown, links))
    )


def asking(intent: Intent, searcher: Searcher) -> Action:
    """The question itself, put to the documents that it names."""
    subject = searcher.subject(intent.names, intent.question)
    within = subject.documents
    if within and any(not contents & within for contents in subject.holders.values()):
        within = frozenset().union(*subject.holders.values())
    return Action(origin="question", query=intent.question, subject=subject, within=within)


def step(chain: Chain, query: str, searcher: Searcher) -> Action:
    """A simple question on the way, about what the step before it found."""
    names = [name for name in chain.intent.names if holds_phrase(query, name)]
    subject = searcher.subject(names, query)
    if not chain.hops:
        return Action(origin="split", query=query, subject=subject, within=subject.documents)
    return Action(origin="bridge", query=query, subject=subject, lead=chain.hops[-1].answer)


def _advances(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """Look the next step up, hit by hit. If that fails, or none is left, read what there is."""
    intent = chain.intent
    if query := chain.next_step:
        action = step(chain, query, searcher)
        yield from (replace(action, pick=pick) for pick in range(PICKS))
    if not chain.hops:
        yield from _openings(intent, searcher)
        return
    subject = searcher.subject(intent.names, intent.steps[0])
    if not query and chain.filled(intent.question) != intent.question:
        action = step(chain, chain.filled(intent.question), searcher)
    elif not query:
        action = replace(chain.hops[-1].action, origin="question", pick=None)
    yield replace(action, subject=subject)


def _openings(intent: Intent, searcher: Searcher) -> Iterator[Action]:
    asked = asking(intent, searcher)
    texts = (hit.passage.indexed for hit, _ in searcher.hits(asked))
    known = " ".join(asked.subject.holders)
    best = max((coverage(searcher.view, asked.query, f"{t} {known}") for t in texts), default=0)
    if best < _POORLY_COVERED and not asked.within:
        yield from in_other_languages(intent, searcher)
    if not _names_only_strangers(intent, asked, searcher):
        yield asked
    if best >= _POORLY_COVERED or asked.within:
        yield from in_other_languages(intent, searcher)


def _names_only_strangers(intent: Intent, asked: Action, searcher: Searcher) -> bool:
    """A firm that the library never mentions must not be answered for by its neighbour."""
    subject, contents = asked.subject, searcher.view.contents
    is_one_document = contents is not None and len(contents) == 1
    # Other languages inflect their names, or give other nouns a capital too.
    is_plain = intent.language == "English" and not subject.holders and not is_one_document
    return is_plain and any(not name.islower() for name in subject.absent)


def _retries(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    last = chain.attempts[-1]
    action = replace(last.action, link=None, widen=False)
    if last.checked.barred:
        yield action
    if last.search:
        searcher.proposals += 1
        yield _proposed(chain, last.search, searcher)
    wider = replace(action, origin="read on", widen=True)
    # What the chat model has answered in doubt needs more context; the small reader, a next step.
    yield from [wider] * bool(searcher.chat and last.checked.answer)
    yield from _bridges(chain, searcher)
    yield from [wider] * (not (searcher.chat and last.checked.answer))


def _proposed(chain: Chain, query: str, searcher: Searcher) -> Action:
    """The model's own search. It leaves the subject's documents only by a name that they give."""
    last, asked = chain.attempts[-1], key_terms(chain.intent.question)
    action = replace(last.action, origin="model", query=query, link=None, widen=False)
    for name in find_names(query):
        naming = [q for q in last.shown if any(agree(name, n) for n in find_names(q.text))]
        if naming and not key_terms(name) & asked and find_subject([name], searcher.view).holders:
            return replace(action, within=None, lead=name, link=_telling(chain, naming, searcher))
    return action


def _bridges(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """Names in the evidence; first any that memory ties to the question, or that was the answer."""
    last, question = chain.attempts[-1], chain.filled(chain.intent.question)
    passages = list(dict.fromkeys(q.passage for q in last.checked.quotes or last.shown))[:2]
    followed = [each.action.lead or "" for each in chain.attempts]
    found = find_bridges(question, followed, passages, searcher.view)
    remembered = searcher.neighbours([*chain.intent.names, *filter(None, followed)])
    found.sort(key=lambda b: -b.promise * (1 + agree(b.name, last.checked.answer)))
    found.sort(key=lambda bridge: bridge.name not in remembered)
    said = key_terms(" ".join(quote.in_context for quote in last.checked.quotes or last.shown[:1]))
    wanted = [word for word in question.rstrip("?").split() if key_terms(word) - said] or [question]
    for bridge in found[:_BRIDGES]:
        yield Action(
            origin="memory" if bridge.name in remembered else "bridge",
            query=" ".join([*wanted, bridge.name]),
            subject=last.action.subject,
            within=bridge.documents,
            lead=bridge.name,
            link=bridge.quote,
        )


def _telling(chain: Chain, quotes: Sequence[Quote], searcher: Searcher) -> Quote:
    return max(quotes, key=lambda q: coverage(searcher.view, chain.intent.question, q.in_context))


def _evidence(
    chain: Chain, action: Action, links: Sequence[Quote], searcher: Searcher
) -> list[Quote]:
    view, question = searcher.view, chain.filled(chain.intent.question)
    hits = _passages(chain, action, searcher)
    tokens = _WIDE_TOKENS if chain.attempts and not action.link else _TOKENS
    quotes = select(
        f"{question} {action.query}",
        hits,
        view,
        tokens if searcher.chat else _SMALL_READER_TOKENS,
        given=links,
        barred=searcher.barred,
    )

    def is_on_named_page(passage: Passage) -> bool:
        pages = named_pages(question, view, passage.content) if passage.page else []
        return not pages or passage.page in pages

    return [quote for quote in quotes if is_on_named_page(quote.passage)] if hits else []


def _passages(chain: Chain, action: Action, searcher: Searcher) -> list[Passage]:
    """The action's best hits that no reading of this chain has had in full, and the hops' own."""
    view = searcher.view
    seen = {q for each in chain.attempts if not each.checked.barred for q in each.shown}
    hits = searcher.hits(action)
    if action.origin == "model" and not action.link:  # The first search's other hits stand too.
        hits = sorted(hits + searcher.hits(chain.attempts[-1].action), key=lambda each: -each[1])

    def is_new(passage: Passage) -> bool:
        quotes = set(quotes_of(view, passage)) - searcher.barred
        return bool(quotes) and 2 * len(quotes & seen) <= len(quotes)

    new = [(hit.passage, fit) for hit, fit in hits if is_new(hit.passage)]
    near = [
        passage for passage, fit in new if fit >= hits[0][1] - _WORTH_SHOWING * (1 + bool(seen))
    ]
    again = [quote.passage for quote in chain.checked.quotes if action.widen and searcher.chat]
    hopped = [hop.hit.passage for hop in reversed(chain.hops) if not chain.attempts]
    if hopped and action.origin != "question":  # The last step is still open, so its hits lead.
        return list(dict.fromkeys([*near[:2], *hopped]))
    return list(dict.fromkeys([*again, *hopped, *near[: 2 if hopped else _SHOWN_HITS]]))
