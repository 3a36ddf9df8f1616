"""The passages that a search met, in the order of their chance of being needed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.searcher import Searcher
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.subject import is_headed
from stackroom.text.names import find_names
from stackroom.text.terms import key_terms

_LEAST_EVIDENCE, _EVIDENCE = 5, 10
_IN_THE_BEST_CHAIN = 2.0  # Beside 1 for a search's first hit.
_ABOUT_A_NAME, _CLOSE = 0.8, 0.3


def evidence_of(
    question: str, used: Sequence[Inquiry], searcher: Searcher, cited: Iterable[Quote]
) -> tuple[Ranked, ...]:
    """What is cited comes first."""
    met: dict[Passage, Ranked] = {}
    worth: dict[Passage, float] = defaultdict(float)
    for hits in searcher.results.values():
        for rank, hit in enumerate(hits, start=1):
            met.setdefault(hit.passage, hit)
            worth[hit.passage] = max(worth[hit.passage], 1 / rank) + 0.1 / rank
    quotes = list(cited)
    hops = [hop for inquiry in used for hop in inquiry.best.state.hops]
    names = [name for inquiry in used for name in inquiry.intent.names]
    names += find_names("\n".join(quote.text for quote in (*quotes, *(h.quote for h in hops))))
    for hop in hops:
        worth[hop.hit.passage] += _IN_THE_BEST_CHAIN * hop.score
    # The question's own search was kept to the documents that it names.
    for hit in searcher.closest(question, _LEAST_EVIDENCE):
        says_more = key_terms(hit.passage.text) - key_terms(question)  # A letterhead does not.
        if says_more or len(met) < _LEAST_EVIDENCE:
            met.setdefault(hit.passage, hit)
            worth[hit.passage] += _CLOSE
    for inquiry in used:
        for attempt in inquiry.best.state.attempts:
            if besides := attempt.action.besides:
                met.setdefault(besides, Ranked(passage=besides, score=0.0, ranks={}))
                worth[besides] += _ABOUT_A_NAME
    for passage in met:
        worth[passage] += _ABOUT_A_NAME * any(is_headed(passage, name) for name in names)
    ordered = [*(quote.passage for quote in quotes), *sorted(met, key=lambda p: -worth[p])]
    ranked = (met.get(p) or Ranked(passage=p, score=0.0, ranks={}) for p in dict.fromkeys(ordered))
    return tuple(ranked)[:_EVIDENCE]
