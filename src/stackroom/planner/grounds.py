"""The fewest sentences that take a reader from the question to its answer."""

from stackroom.core.names import find_names
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase
from stackroom.planner.amounts import Stated
from stackroom.planner.answers import is_grounded, is_verdict
from stackroom.planner.chain import Chain, Finding
from stackroom.retrieval.compression import quotes_of
from stackroom.retrieval.view import View

_WORTH_QUOTING = 0.25  # Of the question: what a finding must add, if it leads to no other.


def stating(chain: Chain, answer: str | None) -> Stated | None:
    """The answer with the quote that holds it, from as late in the chain as possible."""
    if answer is None or is_verdict(answer):
        return None
    holding = [
        (holds_phrase(quote.body, answer), step, chain.share(quote.body), -place, quote)
        for step, finding in enumerate(chain.findings)
        for place, quote in enumerate(finding.quotes)
        if is_grounded(answer, quote.in_context)
    ]
    return Stated(text=answer, quote=max(holding)[-1]) if holding else None


def grounds(chain: Chain, decisive: Quote | None, view: View) -> list[Quote]:
    """From each finding, the sentences that hold the answer or lead on toward it."""
    findings = chain.findings
    last = next((i for i, f in enumerate(findings) if decisive in f.quotes), len(findings))
    chosen: list[Quote] = []
    for step, finding in enumerate(findings):
        links = (_link(chain, finding, later, view) for later in findings[step + 1 : last + 1])
        own = {quote for quote in (*links, decisive if step == last else None) if quote}
        if not own and _adds_something(chain, finding, decisive):
            own = {chain.most_telling(finding.quotes)}
        chosen += sorted(own, key=lambda quote: quote.span)
    return chosen


def _link(chain: Chain, finding: Finding, later: Finding, view: View) -> Quote | None:
    bridge = later.action.bridge
    naming = [q for q in quotes_of(view, finding.passage) if bridge in find_names(q.text)]
    return chain.most_telling(naming) if naming else None


def _adds_something(chain: Chain, finding: Finding, decisive: Quote | None) -> bool:
    if decisive is None:
        return True
    known = decisive.in_context
    return chain.share(f"{known} {finding.text}") - chain.share(known) >= _WORTH_QUOTING
