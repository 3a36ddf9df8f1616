"""Looking up the name of what a question describes, so that it can be put again with that name."""

import math
from collections.abc import Iterator
from dataclasses import replace

from stackroom.planner.chain import Action, Chain, Hop
from stackroom.planner.descriptions import asking_for
from stackroom.planner.searcher import Searcher
from stackroom.reader.certainty import DOUBTFUL, GUESS
from stackroom.reader.checked import Checked
from stackroom.text.names import names_in
from stackroom.text.terms import holds_phrase, key_terms, words

_PICKS = 3  # Hits in which a name is looked up.
_MOST_HOPS = 3
_LEAST_SCORE, _LIKELY = 0.2, 0.45
_MARGIN = 0.3  # A score is well below the chance that its name is right.
_DESCRIBED = 0.5  # Of a description's words: what a passage must have to give its name.
_WHOLLY_DESCRIBED = 0.9


def namings(chain: Chain, searcher: Searcher) -> Iterator[Action]:
    """A description that no one passage meets may hold another, which then comes first."""
    if len(chain.hops) >= _MOST_HOPS or not (described := searcher.description(chain.question)):
        return
    outer = _look_ups(described, chain, searcher)
    yield from outer
    held = (searcher.coverage(described, h.passage, outer[0]) for h, _ in searcher.hits(outer[0]))
    is_met = max(held, default=0) >= _WHOLLY_DESCRIBED
    is_met |= any(each.action.described == described for each in searcher.hops)
    if not is_met and (inner := searcher.description(asking_for(described), described)):
        yield from _look_ups(inner, chain, searcher)


def hop(chain: Chain, action: Action, searcher: Searcher) -> Hop | None:
    """By the small reader. The chat model takes a reading's time, and makes the same mistakes."""
    hits = searcher.hits(action)
    if action.pick >= len(hits):
        return None
    hit, fit = hits[action.pick]
    if (held := searcher.coverage(action.described, hit.passage, action)) < _DESCRIBED:
        return None
    reply = searcher.look_up(action.query, hit.passage, action.subject)
    if not (name := _new_name(reply.answer or "", chain)):
        return None
    relevance = hit.relevance or searcher.relevance(action.query, hit.passage.indexed)
    prior = held * math.exp((fit - hits[0][1]) / 10) / (1 + math.exp(-relevance / 4))
    if (score := prior * reply.confidence) < _LEAST_SCORE:
        return None
    question = chain.question.replace(action.described, name, 1)
    quote = reply.facts[0].quotes[0]
    found = Hop(action=action, hit=hit, name=name, question=question, quote=quote, score=score)
    searcher.hops.append(found)
    return found


def ceiling(chain: Chain, checked: Checked, searcher: Searcher) -> float:
    """The most that an answer's certainty may be. It is no surer than the names on the way."""
    skipped = (each for each in searcher.hops if each.action.described in chain.question)
    is_an_inner_step = checked.answer and (
        any(set(words(checked.answer)) <= set(words(each.name)) for each in chain.hops)
        or any(e.score >= _LIKELY and e.hit.passage == checked.deciding.passage for e in skipped)
    )
    if is_an_inner_step:
        return (GUESS + DOUBTFUL) / 2
    return min((each.score + _MARGIN for each in chain.hops), default=1.0)


def _new_name(answer: str, chain: Chain) -> str | None:
    """Not one that the question has, nor the "Danish" of "Danish slang"."""
    name = next(iter(names_in(answer)), "")
    own, asked = key_terms(name), key_terms(f"{chain.intent.question} {chain.question}")
    is_most_of_it = 2 * len(own) > len(key_terms(answer.partition(",")[0]))
    return name if is_most_of_it and 2 * len(own - asked) >= len(own) else None


def _look_ups(described: str, chain: Chain, searcher: Searcher) -> list[Action]:
    query = asking_for(described)
    subject = searcher.subject([n for n in chain.intent.names if holds_phrase(query, n)], query)
    lead = next((each.name for each in reversed(chain.hops) if each.name in described), None)
    within = None if lead else subject.documents
    action = Action(
        origin="split", query=query, subject=subject, within=within, lead=lead, described=described
    )
    return [replace(action, pick=pick) for pick in range(_PICKS)]
