"""The fewest sentences that take a reader from the question to its answer."""

from stackroom.core.names import find_names
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase, key_terms, related
from stackroom.planner.answers import is_grounded, is_verdict
from stackroom.planner.chain import Chain, Finding
from stackroom.retrieval.compression import quotes_of
from stackroom.retrieval.view import View


def stating(chain: Chain, answer: str) -> Quote | None:
    """The quote that holds the answer, from as late in the chain as possible."""
    quotes = [(step, quote) for step, f in enumerate(chain.findings) for quote in f.quotes]
    holding = [(step, quote) for step, quote in quotes if is_grounded(answer, quote.in_context)]
    if not holding or is_verdict(answer):
        return None
    return max(
        holding,
        key=lambda held: (holds_phrase(held[1].body, answer), held[0], chain.share(held[1].body)),
    )[1]


def grounds(chain: Chain, answer: str | None, view: View) -> list[Quote]:
    """From each finding, the sentences that hold the answer or lead to the next finding."""
    decisive = stating(chain, answer) if answer else None
    chosen: list[Quote] = []
    for step, finding in enumerate(chain.findings):
        own = {decisive} if decisive in finding.quotes else set()
        for later in chain.findings[step + 1 :]:
            own |= {_link(chain, finding, later, view)}
        needed = sorted(filter(None, own), key=lambda quote: quote.span)
        if not needed and _adds_something(chain, finding, decisive):
            needed = [max(finding.quotes, key=lambda quote: chain.share(quote.body))]
        chosen += needed
    return list({(q.passage.content, q.passage.element, q.span): q for q in chosen}.values())


def _link(chain: Chain, finding: Finding, later: Finding, view: View) -> Quote | None:
    bridge = later.action.bridge
    if bridge is None:
        return None
    naming = [q for q in quotes_of(view, finding.passage) if bridge in find_names(q.text)]
    return max(naming, key=lambda quote: chain.share(quote.body), default=None)


def _adds_something(chain: Chain, finding: Finding, decisive: Quote | None) -> bool:
    if decisive is None:
        return True
    covered = related(chain.weights, key_terms(decisive.in_context))
    return bool(set(related(chain.weights, key_terms(finding.text))) - set(covered))
