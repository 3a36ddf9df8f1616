"""What to try next from a chain, most promising first, and the chain that each try leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.planner.bridges import find_bridges
from stackroom.planner.chain import Action, Chain
from stackroom.planner.hops import ceiling, hop, namings
from stackroom.planner.pairs import with_likely_bridge, with_linked_hit
from stackroom.planner.querying import queries, query
from stackroom.planner.restating import in_formal_words, in_other_languages
from stackroom.planner.searcher import Searcher
from stackroom.planner.showing import MOSTLY_COVERED, quotes_to_show
from stackroom.reader.intent import Intent
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.scope import with_plain_years
from stackroom.retrieval.subject import Subject, find_subject
from stackroom.text.languages import language_of
from stackroom.text.names import find_names
from stackroom.text.terms import agree, key_terms

_PLAINLY = 0.8  # The small reader's confidence.
_MOST_ATTEMPTS = 4  # In a row.
_BRIDGES = 2
_POORLY_COVERED, _NEARLY_COVERED, _ALL_COVERED = 0.4, 0.8, 0.9


def actions(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """Lazy, so that nothing is searched for or restated unless the planner gets that far."""
    if chain.attempts and chain.attempts[-1].action.row:
        return iter(())
    if chain.attempts:
        return _retries(chain, searcher) if len(chain.attempts) < _MOST_ATTEMPTS else iter(())
    return _advances(chain, searcher)


def first_reading(chain: Chain, searcher: Searcher) -> Action | None:
    if chain.hops:
        return asking(chain, searcher)
    return next((a for a in actions(chain, searcher) if not (a.described or a.row)), None)


def apply(chain: Chain, action: Action, searcher: Searcher) -> Chain | None:
    if action.described:
        found = hop(chain, action, searcher)
        return replace(chain, hops=(*chain.hops, found)) if found else None
    if action.row:
        queried = query(chain.intent, action, searcher)
        return replace(chain, attempts=(queried,)) if queried else None
    # What gave a name is cited, but not shown again: the model would answer from it.
    naming = [each.quote for each in chain.hops]
    links = [a.link for a in (*(each.action for each in chain.attempts), action) if a.link]
    shown = quotes_to_show(chain, action, links, searcher)
    read = (set(each.shown) for each in chain.attempts if not each.checked.barred)
    if not shown or any(map(set(shown).issubset, read)):
        return None
    attempt = searcher.attempt(
        chain.intent, action, shown, [*naming, *links], asking=chain.question, naming=naming
    )
    checked = attempt.checked
    checked = replace(checked, certainty=min(checked.certainty, ceiling(chain, checked, searcher)))
    return replace(chain, attempts=(*chain.attempts, replace(attempt, checked=checked)))


def asking(chain: Chain, searcher: Searcher) -> Action:
    """The question as it stands, put to the documents that it names."""
    intent = chain.intent
    subject = searcher.subject(intent.names, intent.question)
    if chain.hops:
        return Action(
            origin="bridge", query=chain.question, subject=subject, lead=chain.hops[-1].name
        )
    # "Are A and B both ...?" needs the documents of each.
    is_of_one = intent.form in ("value", "many") and not intent.parts
    within = subject.documents if is_of_one else _of_any_name(subject)
    query = with_plain_years(intent.question)
    return Action(origin="question", query=query, subject=subject, within=within)


def _of_any_name(subject: Subject) -> frozenset[int] | None:
    if within := subject.documents:
        # Initials that head no document are a term, which other firms' reports use too.
        named = (c for n, c in subject.holders.items() if subject.headed[n] or not n.isupper())
        return within.union(*(each for each in named if not each & within))
    return None


def _advances(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """The less of the question its best hit has, the more is tried before reading."""
    intent, asked = chain.intent, asking(chain, searcher)
    hits = [hit.passage for hit, _ in searcher.hits(asked)]
    best = max((searcher.coverage(asked.query, hit, asked) for hit in hits), default=0)
    # A document that is all about the subject is read before any name in it is followed.
    is_direct = not chain.hops and bool(asked.subject.scope(asked.query))
    is_home = bool(hits) and language_of(hits[0].text) in (intent.language, None)
    if not chain.hops and not names_only_strangers(intent, asked, searcher):
        # It is the reranker that tells when the user's words miss, and it knows only English.
        is_english = is_home and intent.language == "English"
        formal = in_formal_words(asked, searcher) if is_english else None
        yield from queries(intent, formal or asked, searcher)
        yield from [formal] if formal else []
    may_describe = intent.language == "English" and is_home and best < _ALL_COVERED
    may_describe &= bool(hits) and hits[0].kind != "table"
    is_abroad = best < _POORLY_COVERED and not (is_home or asked.within or chain.hops)
    if is_abroad:
        yield from in_other_languages(intent, searcher)
    # Where the best hit alone has most of the question, the model would answer from that.
    is_paired = not chain.hops and not (may_describe and best >= _NEARLY_COVERED)
    paired = with_linked_hit(asked, searcher) if is_paired else None
    # But not if the small reader sees no answer in it: the question may then lead out of it.
    is_direct = bool(paired) or (
        is_direct and (not may_describe or _seems_to_answer(hits[0], asked, searcher))
    )
    if chain.hops and may_describe and best >= MOSTLY_COVERED:
        is_direct = searcher.look_up(asked.query, hits[0], asked.subject).confidence >= _PLAINLY
    if may_describe and not is_direct:
        yield from namings(chain, searcher)
    if not names_only_strangers(intent, asked, searcher):
        is_bridged = may_describe and not is_direct
        yield paired or (with_likely_bridge(asked, searcher) if is_bridged else asked)
    if may_describe and is_direct:
        yield from namings(chain, searcher)
    if not chain.hops and not is_abroad and best < MOSTLY_COVERED:
        yield from in_other_languages(intent, searcher)
    if not chain.hops and asked.within != (wider := _of_any_name(asked.subject)):
        yield replace(asked, origin="name", within=wider)


def _seems_to_answer(hit: Passage, asked: Action, searcher: Searcher) -> bool:
    is_long = searcher.view.has_several_pages(hit.content)
    return is_long or bool(searcher.look_up(asked.query, hit, asked.subject).answer)


def names_only_strangers(intent: Intent, asked: Action, searcher: Searcher) -> bool:
    """A firm that the library never mentions must not be answered for by its neighbour."""
    subject, is_one_document = asked.subject, searcher.view.is_one_document
    # Other languages inflect their names, or give other nouns a capital too.
    is_plain = intent.language == "English" and not subject.holders and not is_one_document
    return is_plain and any(not name.islower() for name in subject.absent)


def _retries(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    last = chain.attempts[-1]
    action = replace(last.action, link=None, besides=None, widen=False)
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
    last, asked = chain.attempts[-1], key_terms(chain.question)
    action = replace(last.action, origin="model", query=query, link=None, besides=None, widen=False)
    for name in find_names(query):
        naming = [q for q in last.shown if any(agree(name, n) for n in find_names(q.text))]
        if naming and not key_terms(name) & asked and find_subject([name], searcher.view).holders:
            return replace(action, within=None, lead=name, link=_telling(chain, naming, searcher))
    return action


def _bridges(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """Names in the evidence; first any that memory ties to the question, or that was the answer."""
    last, question = chain.attempts[-1], chain.question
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
    return max(quotes, key=lambda q: coverage(searcher.view, chain.question, q.in_context))
