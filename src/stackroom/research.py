"""The `ask` loop: the one place where the planner and the writer meet."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.quotes import Quote
from stackroom.core.results import Answer, Effort, Operand, Planner, Sentence, Usage
from stackroom.models.roles import Models
from stackroom.planner.calculation import Calculation
from stackroom.planner.desk import Desk
from stackroom.planner.plan import BUDGETS, plan
from stackroom.retrieval.retriever import Retriever
from stackroom.writer.answer import Claim, quoted, write_answer


@dataclass(frozen=True, slots=True, kw_only=True)
class AskOptions:
    effort: Effort
    planner: Planner
    write: bool
    max_seconds: float | None


def ask(
    question: str,
    retriever: Retriever,
    models: Models,
    options: AskOptions,
    on_progress: OnProgress,
) -> Answer:
    started, tokens_before = time.monotonic(), models.chat_tokens
    view = retriever.view
    desk = Desk(
        retriever,
        models,
        budget=BUDGETS[options.effort],
        deadline=None if options.max_seconds is None else started + options.max_seconds,
        on_progress=on_progress,
    )
    found = plan(question, desk, options.effort, options.planner)
    cut_short = found.interrupted or desk.out_of_time
    claims = [] if found.status == "not_found" else [quoted(quote) for quote in found.quotes]
    if found.status == "answered" and options.write and not found.calculation and not cut_short:
        on_progress(Progress("Writing"))
        try:
            claims = write_answer(question, found.answer or "", found.quotes, models)
        except KeyboardInterrupt:
            cut_short = True
    cited = list(dict.fromkeys(quote for claim in claims for quote in claim.quotes))
    sentences = [_sentence(claim, cited) for claim in claims]
    if found.calculation and found.answer:
        sentences.append(_computed(found.calculation, cited))
    tokens = models.chat_tokens - tokens_before
    return Answer(
        question=question,
        status=found.status,
        answer=found.answer,
        certainty=round(found.certainty, 3),
        missing=found.missing,
        sentences=tuple(sentences),
        citations=tuple(
            view.citation(number, quote.passage, quote.span)
            for number, quote in enumerate(cited, start=1)
        ),
        evidence=tuple(map(view.hit, found.evidence)),
        unread=view.unread(),
        usage=Usage(
            seconds=round(time.monotonic() - started, 3),
            searches=len(desk.results),
            prompt_tokens=tokens.prompt,
            output_tokens=tokens.output,
            work=desk.work,
            proposals=desk.proposals,
        ),
        tree=found.steps,
        pending_vectors=view.store.pending_vectors(),
        warnings=view.warnings() + ("Stopped early; this is the best so far.",) * cut_short,
    )


def _sentence(claim: Claim, cited: Sequence[Quote]) -> Sentence:
    numbers = tuple(sorted(cited.index(quote) + 1 for quote in claim.quotes))
    return Sentence(text=claim.text, citations=numbers, support=claim.support, origin=claim.origin)


def _computed(calculation: Calculation, cited: Sequence[Quote]) -> Sentence:
    operands = tuple(
        Operand(text=stated.text, value=value, citation=cited.index(stated.quote) + 1)
        for stated, value in zip(calculation.operands, calculation.values, strict=True)
    )
    return Sentence(
        text=calculation.sentence,
        citations=tuple(sorted({operand.citation for operand in operands})),
        support=1.0,
        origin="computed",
        formula=calculation.formula,
        operands=operands,
    )
