"""Questions in a row, each of which may lean on those before it."""

from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from stackroom.conversation.followups import Turn, resolve
from stackroom.core.arguments import Patterns, one_or_several
from stackroom.core.progress import OnProgress, ignore_progress
from stackroom.core.results import Answer, Effort, Planner
from stackroom.library import Library, engine_of
from stackroom.research.run import AskOptions
from stackroom.retrieval.periods import When
from stackroom.retrieval.query import checked

_TURNS = 4  # How far back a pronoun can reach.


class Conversation:
    """The options are those of `Library.ask`, and hold for every question."""

    def __init__(
        self,
        library: Library,
        *,
        doc: Patterns = (),
        after: When = None,
        before: When = None,
        effort: Effort = "standard",
        planner: Planner = "mcts",
        max_seconds: float | None = None,
        write: bool = True,
        memory: bool = True,
    ) -> None:
        docs = one_or_several(doc)
        # What would fail every question is reported now.
        options = AskOptions(effort=effort, planner=planner, write=write, max_seconds=max_seconds)
        with engine_of(library).retriever(docs, None, after, before) as retriever:
            _ = retriever.view.contents
        self._library = library
        self._ask: Callable[..., Answer] = partial(
            library.ask, doc=docs, after=after, before=before, memory=memory, **asdict(options)
        )
        self._turns: deque[Turn] = deque(maxlen=_TURNS)
        self._resolved: dict[str, str] = {}  # Since the last turn.

    def resolve(self, question: str) -> str:
        """The question as it would be asked now: completed if it is a follow-up, else as it is."""
        question = checked(question, "question")
        if self._turns and question not in self._resolved:
            chat = engine_of(self._library).models.chat
            self._resolved[question] = resolve(question, list(self._turns), chat)
        return self._resolved.get(question, question)

    def ask(self, question: str, *, on_progress: OnProgress = ignore_progress) -> Answer:
        """The answer's `question` is the resolved one."""
        answer = self._ask(self.resolve(question), on_progress=on_progress)
        # A doubtful answer is not built upon.
        found = answer.answer if answer.status == "answered" else None
        self._turns.append(Turn(answer.question, found))
        self._resolved.clear()
        return answer

    def reset(self) -> None:
        """Start a new subject."""
        self._turns.clear()
        self._resolved.clear()
