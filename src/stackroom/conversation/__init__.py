"""Questions in a row, each of which may lean on those before it."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial

from stackroom.conversation.followups import Turn, resolve
from stackroom.core.arguments import Patterns, one_or_several
from stackroom.core.progress import OnProgress, ignore_progress
from stackroom.core.results import Answer, Effort, Kind, Planner
from stackroom.library import Library, engine_of
from stackroom.research.run import AskOptions
from stackroom.retrieval.periods import When
from stackroom.retrieval.query import checked

_TURNS = 4  # How far back a pronoun can reach.


class Conversation:
    """The options are those of `Library.ask`, and hold for every question.

    `earlier` are the answers so far, oldest first, of a conversation that is taken up again.
    """

    def __init__(
        self,
        library: Library,
        *,
        doc: Patterns = (),
        kind: Kind | None = None,
        after: When = None,
        before: When = None,
        effort: Effort = "standard",
        planner: Planner = "mcts",
        max_seconds: float | None = None,
        write: bool = True,
        memory: bool = True,
        earlier: Iterable[Answer] = (),
    ) -> None:
        docs = one_or_several(doc)
        # What would fail every question is reported now.
        options = AskOptions(effort=effort, planner=planner, write=write, max_seconds=max_seconds)
        with engine_of(library).retriever(docs, kind, after, before) as retriever:
            _ = retriever.view.contents
        self._library = library
        self._ask: Callable[..., Answer] = partial(
            library.ask,
            doc=docs,
            kind=kind,
            after=after,
            before=before,
            memory=memory,
            **asdict(options),
        )
        self._turns: deque[Turn] = deque(map(_turn, earlier), maxlen=_TURNS)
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
        self._turns.append(_turn(answer))
        self._resolved.clear()
        return answer

    def reset(self) -> None:
        """Start a new subject."""
        self._turns.clear()
        self._resolved.clear()


def _turn(answer: Answer) -> Turn:
    """A doubtful answer is not built upon."""
    return Turn(answer.question, answer.answer if answer.status == "answered" else None)
