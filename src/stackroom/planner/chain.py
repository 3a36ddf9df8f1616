"""The planner's state: the steps taken toward an answer, and the readings made there."""

from dataclasses import dataclass, field

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.results import Origin
from stackroom.reader.checked import Checked
from stackroom.reader.intent import Intent
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.subject import Subject


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    """A search, and what is done with its hits."""

    origin: Origin
    query: str
    subject: Subject = field(default_factory=Subject)  # What the answer must be about.
    within: frozenset[int] | None = None  # The only documents to search.
    language: str | None = None  # Of the only passages to take.
    lead: str | None = None  # A name from the evidence, which the hits should be about.
    link: Quote | None = None  # Where that name was met.
    besides: Passage | None = None  # To be shown beside the hits.
    described: str = ""  # The words of the question whose name is to be looked up.
    pick: int = 0  # The hit in which to look it up. With nothing described, all are read.
    widen: bool = False  # Show more of hits that were shown before.
    row: Passage | None = None  # Of the table to query, in place of a reading.
    has_twin: bool = False  # Another table with its columns fits the question as well.


@dataclass(frozen=True, slots=True, kw_only=True)
class Hop:
    """The name of something that the question describes, as the small reader found it."""

    action: Action
    hit: Ranked
    name: str
    question: str  # Put again, with the name in place of its description.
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
        return self.question, tuple(attempt.shown for attempt in self.attempts)

    @property
    def checked(self) -> Checked:
        return self.attempts[-1].checked if self.attempts else Checked()

    @property
    def question(self) -> str:
        return self.hops[-1].question if self.hops else self.intent.question
