"""What to try next from a chain, most promising first."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from stackroom.core.names import find_names
from stackroom.core.terms import STOP_WORDS, holds_phrase, key_terms, words
from stackroom.planner.answers import agree, is_verdict
from stackroom.planner.chain import Action, Chain, covered
from stackroom.planner.descriptions import innermost
from stackroom.planner.desk import Desk
from stackroom.planner.naming import naming
from stackroom.planner.splitting import find_list
from stackroom.retrieval.compression import quotes_of, term_weights
from stackroom.retrieval.cues import kind_asked_for

_LONGEST_CHAIN = 4
_BRIDGES = 5
_PICKS = 5
_WORTH_ADDING = 0.3  # Of what is missing.
_WH = re.compile(r"\b(?:how (?:many|much|long)|who|whom|when|where|why|what|which|how)\b", re.I)


def actions(chain: Chain, desk: Desk) -> Iterator[Action]:
    """Lazy, so that the chat model is asked only if the search gets that far."""
    if not chain.findings:
        return _openings(chain, desk)
    return _continuations(chain, desk) if len(chain.findings) < _LONGEST_CHAIN else iter(())


def proposal(chain: Chain, desk: Desk) -> Iterator[Action]:
    if asked := desk.propose(chain):
        yield Action(origin="model", query=asked)


def _openings(chain: Chain, desk: Desk) -> Iterator[Action]:
    asked = Action(origin="question", query=chain.question)
    if listed := find_list(chain.question, desk.view):
        yield Action(origin="split", query=listed[0], also=tuple(listed[1:]))
    picks = _picks(chain, asked, desk)
    yield from islice(picks, 3)
    yield from descriptions(chain)
    yield from named_subjects(chain, desk)
    yield from _other_kinds(chain.question, desk)
    yield from proposal(chain, desk)
    yield from _rewording(chain, desk)
    yield from picks


def _continuations(chain: Chain, desk: Desk) -> Iterator[Action]:
    anew = naming(chain, desk)
    named = _picks(chain, anew, desk) if anew else iter(())
    yield from islice(named, 2)
    asking = _WH.search(chain.question)
    # With nothing missing, the question's plain words still say what is wanted of the name.
    rest = chain.missing_words() or [
        word for word in chain.question.rstrip("?").split() if word.islower() and key_terms(word)
    ]
    wanted = " ".join([asking.group().lower() if asking else "", *rest]).strip()
    # What the reader takes for the answer is often only the next step toward it.
    guess = desk.reading(chain).answer
    leads = sorted(desk.bridges(chain), key=lambda b: -b.promise * (1 + agree(b.name, guess)))
    bridges = [
        Action(origin="bridge", query=f"{wanted} {bridge.name}", bridge=bridge.name)
        for bridge in leads[:_BRIDGES]
    ]
    missing = [Action(origin="missing", query=wanted)] if chain.missing else []
    # Without a name in it, a search for the missing words finds them in any setting.
    urgent = bool(chain.missing_particulars())
    yield from missing * urgent
    for name in _remembered(chain, desk)[:1]:
        yield Action(origin="memory", query=f"{wanted} {name}", bridge=name)
    yield from bridges[:1]
    yield from _at_hand(chain, desk)
    yield from islice(named, 1)
    yield from bridges[1:2]
    for action in bridges[:1]:
        yield from islice(_picks(chain, action, desk), 1, 2)
    yield from bridges[2:3]
    yield from proposal(chain, desk)
    yield from reading_on(chain, desk)
    yield from missing * (not urgent)
    yield from bridges[3:]
    yield from _other_kinds(bridges[0].query if bridges else wanted, desk)


def _picks(chain: Chain, action: Action, desk: Desk) -> Iterator[Action]:
    """The best hit; the one in which the reader finds an answer; then the others in order.

    The reader goes by sense, so it finds a hit that answers in other words than were asked.
    """
    yield action
    skim = desk.skim(chain, action)
    gists = desk.gists(chain, action) if skim.answer and not is_verdict(skim.answer) else []
    chosen = next((i for i, gist in enumerate(gists) if holds_phrase(gist, skim.answer or "")), 0)
    if chosen:
        yield replace(action, pick=chosen, skimmed=skim.confidence)
    yield from (replace(action, pick=pick) for pick in range(1, _PICKS) if pick != chosen)


def _at_hand(chain: Chain, desk: Desk) -> Iterator[Action]:
    """The hit of the first search that has the most of what is missing, at no further cost."""
    asked = Action(origin="question", query=chain.question)
    adding = [covered(chain.missing, hit.passage.indexed) for hit, _ in desk.hits(chain, asked)]
    if max(adding, default=0) >= _WORTH_ADDING:
        yield replace(asked, pick=adding.index(max(adding)))


def reading_on(chain: Chain, desk: Desk) -> Iterator[Action]:
    """The next passage, if it is in the same section or one within it."""
    last, view = chain.findings[-1].passage, desk.view
    for passage in view.store.passages.get([last.id + 1]).values():
        if passage.content == last.content:
            here, there = (view.element(p.content, p.element).section for p in (last, passage))
            if there[: len(here)] == here:
                yield Action(origin="read on", query=chain.question, passage=passage)


def _remembered(chain: Chain, desk: Desk) -> list[str]:
    """Names in this evidence that earlier research tied to those that led here."""
    known = [*find_names(chain.question), *filter(None, (f.action.bridge for f in chain.findings))]
    passage = chain.findings[-1].passage
    tied = desk.neighbours([*known, *find_names(passage.title)])
    return [name for name in tied if name not in known and holds_phrase(passage.text, name)]


def descriptions(chain: Chain) -> Iterator[Action]:
    """Start from what the question describes, which the rest of its words may have drowned."""
    if described := innermost(chain.question):
        yield Action(origin="split", query=described.question)


def named_subjects(chain: Chain, desk: Desk) -> Iterator[Action]:
    """Start from the rarest thing that the question names, where its own search missed that."""

    def rarity(name: str) -> float:
        return sum(term_weights(desk.view, key_terms(name)).values())

    for name in sorted(find_names(chain.question), key=rarity, reverse=True)[:2]:
        if key_terms(name) != chain.weights.keys():
            yield Action(origin="name", query=name)


def _other_kinds(query: str, desk: Desk) -> Iterator[Action]:
    for kind in kind_asked_for(query):
        if desk.view.store.passages.exist(kind):
            yield Action(origin=kind, query=query, kind=kind)


def _rewording(chain: Chain, desk: Desk) -> Iterator[Action]:
    """Swap the words that the library never uses for those its closest sentences have in common."""
    frequency = desk.view.store.lexical.frequency
    foreign = {term for term in chain.weights if not frequency(term)}
    if not foreign:
        return
    used: Counter[str] = Counter()
    for hit, _ in desk.hits(chain, Action(origin="question", query=chain.question))[:3]:
        closest = chain.most_telling(quotes_of(desk.view, hit.passage))
        used.update(dict.fromkeys(words(closest.body), 1))
    own = [w for w in used if w not in STOP_WORDS and not key_terms(w) & chain.weights.keys()]
    own.sort(key=lambda w: -used[w] * sum(term_weights(desk.view, key_terms(w)).values()))
    kept = [word for word in chain.question.rstrip("?").split() if not key_terms(word) & foreign]
    yield Action(origin="reword", query=" ".join(kept + own[: len(foreign) + 1]))
