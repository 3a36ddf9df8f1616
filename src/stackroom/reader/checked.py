"""What is left of a reply after its checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stackroom.checks.grounding import copied
from stackroom.core.quotes import Quote
from stackroom.reader.calculation import Calculation
from stackroom.reader.reading import Fact
from stackroom.text.terms import holds_phrase

# Whether the user has rejected this answer from these quotes.
IsRejected = Callable[[str, Sequence[Quote]], bool]


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    """A reply that failed has no answer."""

    answer: str | None = None
    facts: tuple[Fact, ...] = ()
    calculation: Calculation | None = None  # Where code worked the answer out.
    certainty: float = 0.0
    barred: tuple[Quote, ...] = ()  # Not to be read again for this question.
    missing: tuple[str, ...] = ()  # Names of the question that the cited documents lack.

    @property
    def quotes(self) -> tuple[Quote, ...]:
        rows = self.calculation.quotes if self.calculation else ()
        return tuple(dict.fromkeys([*(q for fact in self.facts for q in fact.quotes), *rows]))

    @property
    def deciding(self) -> Quote:
        return deciding(self.answer or "", self.quotes)


def deciding(answer: str, quotes: Sequence[Quote]) -> Quote:
    """The quote that holds most of the answer; of equals, the last."""

    def fit(quote: Quote) -> tuple[bool, float, float]:
        held = copied(answer, [quote.body]), copied(answer, [quote.in_context])
        return holds_phrase(quote.body, answer), *held

    return max(reversed(quotes), key=fit)
