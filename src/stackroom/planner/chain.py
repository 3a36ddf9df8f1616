"""The planner's state: what has been found so far, and what is still missing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.results import Kind, Origin
from stackroom.core.terms import key_terms, related
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.view import View

_NAMED = 0.5  # Of a name's weight: a passage may have "Fenn" for "Oda Fenn".


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    origin: Origin
    query: str
    kind: Kind | None = None
    pick: int = 0  # Which of the search's new passages to take.
    skimmed: float = 0.0  # The reader's confidence, if it was the reader that picked it.
    bridge: str | None = None  # The name that leads here from an earlier finding.
    asking: str | None = None  # The question, with the bridge in place of its description.
    named: float = 0.0  # The reader's confidence that the bridge is what was described.
    also: tuple[str, ...] = ()  # Further searches taken in the same step: the rest of a list.
    passage: Passage | None = None  # Read this one instead of searching.


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    action: Action
    hit: Ranked
    behind: float  # How much less well it fits the action than the best hit does.
    relevance: float  # The reranker's logit, for the action's query.
    quotes: tuple[Quote, ...]  # Cut to what bears on the question, so a chain stays small.
    text: str  # The quotes as the reader is given them.

    @property
    def passage(self) -> Passage:
        return self.hit.passage


@dataclass(frozen=True, kw_only=True)
class Chain:
    """Findings that lead one from another toward the answer to one question."""

    question: str
    weights: Mapping[str, float]  # Of the question's terms.
    place: str = ""  # As "page 12": the only pages to take findings from.
    findings: tuple[Finding, ...] = ()

    @cached_property
    def key(self) -> tuple[str, frozenset[int]]:
        return self.placed(self.question), frozenset(f.passage.id for f in self.findings)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(finding.text for finding in self.findings)

    @property
    def asking(self) -> str:
        """The question as it now stands, with the names found so far in it."""
        anew = (finding.action.asking for finding in reversed(self.findings))
        return next(filter(None, anew), self.question)

    @property
    def latest_texts(self) -> tuple[str, ...]:
        """Those found since the question was last put anew."""
        steps = (step for step, finding in enumerate(self.findings) if finding.action.asking)
        return self.texts[max(steps, default=0) :]

    @property
    def quotes(self) -> list[Quote]:
        return [quote for finding in self.findings for quote in finding.quotes]

    @cached_property
    def missing(self) -> dict[str, float]:
        """A description that has been named is found, in whatever words the source put it."""
        found = related(self.weights, key_terms(" ".join(self.texts)))
        found += key_terms(self.question) - key_terms(self.asking)
        return {term: weight for term, weight in self.weights.items() if term not in found}

    def placed(self, query: str) -> str:
        return f"{query} {self.place}".strip()

    def first(self, findings: int) -> "Chain":
        return replace(self, findings=self.findings[:findings])

    def share(self, text: str) -> float:
        """How much of the question's weight the text covers."""
        return covered(self.weights, text)

    def most_telling(self, quotes: Iterable[Quote]) -> Quote:
        return max(quotes, key=lambda quote: self.share(quote.body))

    def missing_particulars(self) -> list[str]:
        """The question's names and numbers that no finding has."""
        numbers = [term for term in self.weights if term[0].isdigit()]
        named = [*find_names(self.question), *numbers]
        return [each for each in named if key_terms(each) & self.missing.keys()]

    def missing_words(self) -> list[str]:
        words = (word.strip('?,.;:"“”') for word in self.question.split())
        return [word for word in words if key_terms(word) & self.missing.keys()]


def covered(weights: Mapping[str, float], text: str) -> float:
    """The share of these terms' weight that the text holds."""
    held = related(weights, key_terms(text))
    return sum(weights[term] for term in held) / (sum(weights.values()) or 1)


def mentions(text: str, name: str, view: View) -> bool:
    return covered(term_weights(view, key_terms(name)), text) >= _NAMED
