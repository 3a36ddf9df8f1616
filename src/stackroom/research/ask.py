"""One question: recall its answer, or plan, write and remember it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.quotes import Quote
from stackroom.core.results import Answer, Effort, Operand, Planner, Sentence, Step, Usage
from stackroom.memory.keeper import Memory
from stackroom.memory.recall import Conclusion, Consultation, Recalled
from stackroom.models.roles import Models
from stackroom.planner.calculation import Calculation
from stackroom.planner.desk import Desk
from stackroom.planner.plan import BUDGETS, Plan, plan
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
    memory: Memory | None = None,
) -> Answer:
    inquest = _Inquest(question, retriever, models, options, on_progress)
    if memory is None:
        return inquest.research(None)
    consultation = Consultation(
        memory,
        question,
        retriever,
        models,
        effort=options.effort,
        planner=options.planner,
        write=options.write,
    )
    recalled = consultation.recall()
    answer = inquest.repeat(recalled) if recalled else inquest.research(consultation)
    usage = replace(answer.usage, searches=answer.usage.searches + consultation.searches)
    return replace(answer, usage=usage, warnings=answer.warnings + memory.warnings())


class _Inquest:
    """One question, from when the clock starts."""

    def __init__(
        self,
        question: str,
        retriever: Retriever,
        models: Models,
        options: AskOptions,
        on_progress: OnProgress,
    ) -> None:
        self._question = question
        self._retriever = retriever
        self._models = models
        self._options = options
        self._on_progress = on_progress
        self._started = time.monotonic()
        self._tokens_before = models.chat_tokens

    def research(self, consultation: Consultation | None) -> Answer:
        options = self._options
        desk = Desk(
            self._retriever,
            self._models,
            budget=BUDGETS[options.effort],
            deadline=None if options.max_seconds is None else self._started + options.max_seconds,
            on_progress=self._on_progress,
            neighbours=consultation.neighbours if consultation else lambda names: (),
        )
        found = plan(self._question, desk, options.effort, options.planner)
        cut_short = found.interrupted or desk.out_of_time
        claims = [] if found.status == "not_found" else [quoted(quote) for quote in found.quotes]
        if found.status == "answered" and options.write and not found.calculation and not cut_short:
            try:
                self._on_progress(Progress("Writing"))
                claims = write_answer(
                    self._question, found.answer or "", found.quotes, self._models
                )
            except KeyboardInterrupt:
                cut_short = True
        conclusion = _conclusion(found, claims)
        if consultation and found.status == "answered" and conclusion.quotes and not cut_short:
            with suppress(KeyboardInterrupt):
                consultation.keep(conclusion)
        answer = self._answer(conclusion, found.steps)
        return replace(
            answer,
            status=found.status,
            missing=found.missing,
            usage=replace(
                answer.usage, searches=len(desk.results), work=desk.work, proposals=desk.proposals
            ),
            warnings=answer.warnings + ("Stopped early; this is the best so far.",) * cut_short,
        )

    def repeat(self, recalled: Recalled) -> Answer:
        self._on_progress(Progress(f"Remembered as finding {recalled.id}: {recalled.question}"))
        conclusion = recalled.conclusion
        quotes = conclusion.quotes
        if not self._options.write and any(s.origin == "written" for s in conclusion.sentences):
            sentences = tuple(_sentence(quoted(quote), quotes) for quote in quotes)
            conclusion = replace(conclusion, sentences=sentences)
        step = Step(
            id=0,
            parents=(),
            origin="memory",
            query=recalled.question,
            found=quotes[-1].body,
            visits=1,
            reward=conclusion.certainty,
            value=conclusion.certainty,
            chosen=True,
        )
        answer = self._answer(conclusion, (step,))
        return replace(answer, usage=replace(answer.usage, memory_hits=1))

    def _answer(self, conclusion: Conclusion, tree: tuple[Step, ...]) -> Answer:
        view = self._retriever.view
        tokens = self._models.chat_tokens - self._tokens_before
        return Answer(
            question=self._question,
            status="answered",
            answer=conclusion.answer,
            certainty=conclusion.certainty,
            missing=(),
            sentences=conclusion.sentences,
            citations=tuple(
                view.citation(number, quote.passage, quote.span)
                for number, quote in enumerate(conclusion.quotes, start=1)
            ),
            evidence=tuple(map(view.hit, conclusion.evidence)),
            unread=view.unread(),
            usage=Usage(
                seconds=round(time.monotonic() - self._started, 3),
                searches=0,
                prompt_tokens=tokens.prompt,
                output_tokens=tokens.output,
            ),
            tree=tree,
            pending_vectors=view.store.pending_vectors(),
            warnings=view.warnings(),
        )


def _conclusion(found: Plan, claims: Sequence[Claim]) -> Conclusion:
    cited = tuple(dict.fromkeys(quote for claim in claims for quote in claim.quotes))
    sentences = [_sentence(claim, cited) for claim in claims]
    if found.calculation and found.answer:
        sentences.append(_computed(found.calculation, cited))
    return Conclusion(
        answer=found.answer,
        certainty=round(found.certainty, 3),
        sentences=tuple(sentences),
        quotes=cited,
        evidence=found.evidence,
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
