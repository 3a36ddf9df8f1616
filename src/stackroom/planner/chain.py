"""The planner's state: the steps taken toward an answer, and the readings made there."""

from dataclasses import dataclass, field

from stackroom.core.quotes import Quote
from stackroom.core.results import Origin
from stackroom.reader.checking import Checked
from stackroom.reader.intent import BLANK, Intent
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.subject import Subject


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    """A search, and what is done with its hits."""

    origin: Origin
    query: str
    subject: Subject = field(default_factory=Subject)  # What the answer must be about.
    within: frozenset[int] | None = None  # The only documents to search.
    lead: str | None = None  # A name from the evidence, which the hits should be about.
    link: Quote | None = None  # Where that name was met.
    pick: int | None = None  # The hit in which to look up a step. With none, all are read.
    widen: bool = False  # Show more of hits that were shown before.


@dataclass(frozen=True, slots=True, kw_only=True)
class Hop:
    """A step that the small reader has answered, to learn what to search for next."""

    action: Action
    hit: Ranked
    answer: str
    quote: Quote
    score: float  # From 0 to 1: the reranker's prior, times the reader's confidence.


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    """A reading of the question itself."""

    action: Action
    shown: tuple[Quote, ...]
    links: tuple[Quote, ...]
    checked: Checked
    search: str | None = None  # What the model would look for instead.


@dataclass(frozen=True, slots=True, kw_only=True)
class Chain:
    intent: Intent
    hops: tuple[Hop, ...] = ()
    attempts: tuple[Attempt, ...] = ()

    @property
    def key(self) -> object:
        answers = tuple(hop.answer.casefold() for hop in self.hops)
        return answers, tuple(attempt.shown for attempt in self.attempts)

    @property
    def checked(self) -> Checked:
        return self.attempts[-1].checked if self.attempts else Checked()

    @property
    def next_step(self) -> str | None:
        steps = self.intent.steps[len(self.hops) :]
        return self.filled(steps[0]) if steps else None

    def filled(self, text: str) -> str:
        return text.replace(BLANK, self.hops[-1].answer) if self.hops else text
