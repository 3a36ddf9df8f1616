"""What one `ask` or `report` has to work with, and what it has spent."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from stackroom.core.errors import InputError
from stackroom.core.progress import OnProgress
from stackroom.core.results import Effort, Planner, Usage
from stackroom.core.settings import require_choice
from stackroom.memory.recall import Consultation
from stackroom.memory.rejections import rejections_for
from stackroom.memory.store import Memory
from stackroom.models.roles import Models
from stackroom.planner.searcher import Searcher
from stackroom.retrieval.retriever import Retriever

LIMITED = (
    "The compact profile does plain look-ups only. The standard one reads, judges and writes more: "
    "stackroom models pull --profile standard"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class AskOptions:
    effort: Effort
    planner: Planner
    write: bool
    max_seconds: float | None

    def __post_init__(self) -> None:
        require_choice("effort", self.effort, get_args(Effort))
        require_choice("planner", self.planner, get_args(Planner))
        if self.max_seconds is not None and not self.max_seconds > 0:
            raise InputError("max_seconds must be above 0.")


class Run:
    """The clock starts when it is made."""

    def __init__(
        self,
        retriever: Retriever,
        models: Models,
        options: AskOptions,
        on_progress: OnProgress,
        memory: Memory,
    ) -> None:
        self.retriever = retriever
        self.view = retriever.view
        self.models = models
        self.options = options
        self.on_progress = on_progress
        self._neighbours: Callable[[Sequence[str]], Sequence[str]] = lambda names: ()
        self._started = time.monotonic()
        self._deadline = options.max_seconds and self._started + options.max_seconds
        self._tokens_before = models.chat_tokens
        self._searchers: list[Searcher] = []
        self._memory = memory

    @property
    def out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    @property
    def may_write(self) -> bool:
        return self.options.write and not self.out_of_time

    def searcher(self, question: str = "", within: frozenset[int] | None = None) -> Searcher:
        """What the user has rejected for `question` stays so, even if no finding is consulted."""
        self._searchers.append(
            Searcher(
                Retriever(self.view.within(within), self.models) if within else self.retriever,
                self.models,
                self.models.reading_chat,
                deadline=self._deadline,
                on_progress=self.on_progress,
                neighbours=self._neighbours,
                is_rejected=rejections_for(question, self._memory),
            )
        )
        return self._searchers[-1]

    def consult(self, question: str) -> Consultation:
        """From now on the planner may follow names that earlier findings tied together."""
        options = self.options
        consultation = Consultation(
            self._memory,
            question,
            self.retriever,
            self.models,
            effort=options.effort,
            planner=options.planner,
            write=options.write,
        )
        self._neighbours = consultation.neighbours
        return consultation

    def usage(self, *, searches: int = 0, memory_hits: int = 0) -> Usage:
        """`searches` are those made outside the planner."""
        tokens = self.models.chat_tokens - self._tokens_before
        return Usage(
            seconds=round(time.monotonic() - self._started, 3),
            searches=searches + sum(len(each.results) for each in self._searchers),
            prompt_tokens=tokens.prompt,
            output_tokens=tokens.output,
            memory_hits=memory_hits,
            work=sum(each.work for each in self._searchers),
            proposals=sum(each.proposals for each in self._searchers),
        )

    def settings(self) -> dict[str, str]:
        options, filters = self.options, self.view.filters
        given = {
            "effort": options.effort,
            "planner": options.planner,
            "write": "yes" if options.write else "no",
            "max_seconds": options.max_seconds,
            "doc": ", ".join(filters.docs),
            "after": filters.after,
            "before": filters.before,
            "ocr_language": self.view.store.fact("ocr_language"),
        }
        return {name: str(value) for name, value in given.items() if value}
