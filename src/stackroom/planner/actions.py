"""What to try next from a chain, most promising first."""

from collections.abc import Iterator

from stackroom.core.names import find_names
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models
from stackroom.planner.chain import Action, Chain
from stackroom.planner.proposals import propose
from stackroom.retrieval.compression import quotes_of, term_weights
from stackroom.retrieval.view import View

_LONGEST_CHAIN = 4
_BRIDGES = 4


def actions(chain: Chain, view: View, models: Models) -> Iterator[Action]:
    if len(chain.findings) >= _LONGEST_CHAIN:
        return
    if not chain.findings:
        yield from (Action(origin="question", query=chain.question, pick=n) for n in range(3))
    bridges = [
        Action(origin="name", query=f"{_rest(chain)} {name}", bridge=name)
        for name in _bridges(chain, view)[:_BRIDGES]
    ]
    yield from bridges[:2]
    if asked := propose(models.chat, chain.question, [quote.body for quote in chain.quotes]):
        yield Action(origin="model", query=asked)
    yield from bridges[2:]


def _rest(chain: Chain) -> str:
    """The question without the words that are already accounted for."""
    missing = chain.missing.keys()
    kept = [word for word in chain.question.rstrip("?").split() if key_terms(word) & missing]
    return " ".join(kept) or chain.question


def _bridges(chain: Chain, view: View) -> list[str]:
    """Names that the evidence introduces, those nearest the question's words first."""
    scores: dict[str, float] = {}
    total = sum(chain.weights.values()) or 1
    followed = {finding.action.bridge for finding in chain.findings}
    for finding in chain.findings[-2:]:
        for quote in quotes_of(view, finding.hit.passage):
            bearing = sum(chain.weights.get(term, 0) for term in key_terms(quote.body)) / total
            for name in find_names(quote.body):
                new = key_terms(name) - chain.weights.keys() - key_terms(quote.passage.title)
                if new and name not in followed:
                    rarity = max(term_weights(view, new).values())
                    scores[name] = max(scores.get(name, 0), (bearing + 0.2) * rarity)
    return sorted(scores, key=lambda name: -scores[name])
