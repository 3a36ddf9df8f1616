"""Questions in a row, each of which may lean on those before it."""

from collections import deque
from functools import partial
from inspect import signature
from typing import TypedDict, Unpack

from stackroom.conversation.capitals import capitalised
from stackroom.conversation.followups import resolve
from stackroom.conversation.referents import Turn
from stackroom.core.progress import OnProgress, ignore_progress
from stackroom.core.results import Answer, Effort, Planner
from stackroom.library import Library, Patterns
from stackroom.retrieval.periods import When
from stackroom.retrieval.query import checked

_TURNS = 4  # How far back a pronoun can reach.


class _Options(TypedDict, total=False):
    after: When
    before: When
    effort: Effort
    planner: Planner
    max_seconds: float | None
    write: bool
    memory: bool


class Conversation:
    """The options and their defaults are those of `Library.ask`, and hold for every question."""

    def __init__(
        self, library: Library, *, doc: Patterns = (), **options: Unpack[_Options]
    ) -> None:
        docs = [doc] if isinstance(doc, str) else list(doc)
        # What would fail every question is reported now: an unknown option, or a bad filter.
        signature(library.ask).bind("", **options)
        period = options.get("after"), options.get("before")
        with library._retriever(docs, None, *period) as retriever:
            _ = retriever.view.contents
        self._library = library
        self._ask = partial(library.ask, doc=docs, **options)
        self._turns: deque[Turn] = deque(maxlen=_TURNS)
        self._resolved: dict[str, str] = {}  # Since the last turn; a model may have been asked.

    def resolve(self, question: str) -> str:
        """The question as it would be asked now: completed if it is a follow-up, else as it is."""
        question = checked(question, "question")
        if question not in self._resolved:
            models, spelled = self._library._models, self._capitalised(question)
            whole = resolve(spelled, list(self._turns), lambda: models.chat)
            self._resolved[question] = question if whole == spelled else whole
        return self._resolved[question]

    def ask(self, question: str, *, on_progress: OnProgress = ignore_progress) -> Answer:
        """The answer's `question` is the resolved one."""
        answer = self._ask(self.resolve(question), on_progress=on_progress)
        # A doubtful answer is not built upon.
        found = answer.answer if answer.status == "answered" else None
        self._turns.append(Turn(self._capitalised(answer.question), found))
        self._resolved.clear()
        return answer

    def reset(self) -> None:
        """Start a new subject."""
        self._turns.clear()
        self._resolved.clear()

    def _capitalised(self, question: str) -> str:
        with self._library._retriever() as retriever:
            return capitalised(question, retriever.view)
