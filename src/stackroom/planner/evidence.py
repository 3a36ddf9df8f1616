"""The passages that a search met, in the order of their chance of being needed."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase
from stackroom.planner.bridges import is_headed
from stackroom.planner.desk import Desk
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.reward import predict
from stackroom.planner.signals import Signals
from stackroom.retrieval.ranked import Ranked

_EVIDENCE = 10
_TEMPERATURE = 0.1  # A chain whose reward is lower by so much has 1/e of the say.


def evidence_of(used: Sequence[Inquiry], desk: Desk, cited: Iterable[Quote]) -> tuple[Ranked, ...]:
    """What is cited comes first. The parts of a split question then take turns."""
    ranked = [_ranked(inquiry, desk) for inquiry in used]
    met = {hit.passage: hit for row in zip_longest(*ranked) for hit in row if hit}
    passages = dict.fromkeys([*(quote.passage for quote in cited), *met])
    hits = (
        met.get(passage) or Ranked(passage=passage, score=0.0, ranks={}) for passage in passages
    )
    return tuple(hits)[:_EVIDENCE]


def passage_signals(inquiry: Inquiry, desk: Desk) -> list[tuple[Ranked, Signals]]:
    """The best chain is often partly wrong, so every chain and every search has a say."""
    nodes, best = list(inquiry.tree.graph), inquiry.best.state
    say = {node: math.exp(node.reward / _TEMPERATURE) for node in nodes}
    first = desk.first_hits(best)
    later = _reciprocal_ranks(hits for hits in desk.results.values() if hits is not first)
    early = _reciprocal_ranks([first])
    dense = {hit.passage: 1 / hit.ranks.get("dense", math.inf) for hit in first}
    asked = find_names(best.question)
    leads = find_names(" ".join(finding.passage.text for finding in best.findings))

    def measure(passage: Passage) -> Signals:
        holding = (say[node] for node in nodes if passage.id in node.state.key[1])
        titles = (f.passage.title for f in best.findings if f.passage.content != passage.content)
        return {
            "in_good_chains": sum(holding) / sum(say.values()),
            "in_first_search": math.sqrt(early.get(passage, 0)),
            "near_the_question": math.sqrt(dense.get(passage, 0)),
            "in_later_searches": later.get(passage, 0),
            "about_the_asked": any(is_headed(passage, name) for name in asked),
            "about_a_lead": any(is_headed(passage, name) for name in leads),
            "about_the_answer": is_headed(passage, inquiry.answer or ""),
            "names_a_finding": any(title and holds_phrase(passage.text, title) for title in titles),
        }

    found = (finding.hit for node in nodes for finding in node.state.findings)
    met: dict[Passage, Ranked] = {}
    for hit in (*first, *found, *(hit for hits in desk.results.values() for hit in hits)):
        met.setdefault(hit.passage, hit)
    return [(hit, measure(passage)) for passage, hit in met.items()]


def _ranked(inquiry: Inquiry, desk: Desk) -> list[Ranked]:
    measured = passage_signals(inquiry, desk)
    return [hit for hit, _ in sorted(measured, key=lambda each: -predict("evidence", each[1]))]


def _reciprocal_ranks(searches: Iterable[Sequence[Ranked]]) -> dict[Passage, float]:
    best: dict[Passage, float] = {}
    for hits in searches:
        for rank, hit in enumerate(hits, start=1):
            best[hit.passage] = max(best.get(hit.passage, 0), 1 / rank)
    return best
