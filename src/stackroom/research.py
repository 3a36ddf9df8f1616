"""The `ask` loop: the one place where the planner and the writer meet."""

import time
from dataclasses import dataclass

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.results import Answer, Effort, Planner, Sentence, Usage
from stackroom.models.roles import Models
from stackroom.planner.search import plan
from stackroom.retrieval.retriever import Retriever
from stackroom.writer.answer import quoted, write_answer


@dataclass(frozen=True, slots=True, kw_only=True)
class AskOptions:
    effort: Effort
    planner: Planner
    write: bool


def ask(
    question: str,
    retriever: Retriever,
    models: Models,
    options: AskOptions,
    on_progress: OnProgress,
) -> Answer:
    started = time.monotonic()
    view = retriever.view
    before = models.chat_tokens
    found = plan(question, retriever, models, options.effort, options.planner, on_progress)
    quotes = found.chain.quotes
    answer = found.reading.answer if found.sufficient else None
    claims = []
    if answer and options.write:
        on_progress(Progress("Writing"))
        claims = write_answer(question, answer, quotes, models)
    elif answer:
        claims = [quoted(quote) for quote in quotes]
    cited = list(dict.fromkeys(quote for claim in claims for quote in claim.quotes))
    after = models.chat_tokens
    return Answer(
        question=question,
        status="answered" if answer else "not_found",
        answer=answer,
        sentences=tuple(
            Sentence(
                text=claim.text,
                citations=tuple(sorted(cited.index(quote) + 1 for quote in claim.quotes)),
                support=claim.support,
                origin=claim.origin,
            )
            for claim in claims
        ),
        citations=tuple(
            view.citation(number, quote.passage, quote.span)
            for number, quote in enumerate(cited, start=1)
        ),
        evidence=tuple(view.hit(hit.passage, hit.score, hit.ranks) for hit in found.evidence),
        unread=view.unread(),
        usage=Usage(
            seconds=round(time.monotonic() - started, 3),
            searches=found.searches,
            prompt_tokens=after.prompt - before.prompt,
            output_tokens=after.output - before.output,
        ),
        tree=found.steps,
        pending_vectors=view.store.pending_vectors(),
        warnings=view.store.backlog(),
    )
