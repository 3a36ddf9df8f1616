"""One question: recall its answer, or research and remember it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stackroom.checks.orders import is_planted
from stackroom.checks.support import SUPPORTED
from stackroom.core.progress import OnProgress, Progress
from stackroom.core.results import Answer, Step
from stackroom.core.terms import key_terms
from stackroom.memory.keeper import Memory
from stackroom.memory.recall import Conclusion, Consultation, Recalled
from stackroom.memory.rejections import rejections_for
from stackroom.models.roles import Models
from stackroom.planner.plan import Plan, plan
from stackroom.research.citing import Citer, computed
from stackroom.research.run import AskOptions, Run
from stackroom.retrieval.retriever import Retriever
from stackroom.writer.claims import Claim, quoted, written
from stackroom.writer.conflicts import Dispute, dispute, find_disputes

_CUT_SHORT = "Stopped early; this is the best so far."
_LIMITED = (
    "The compact profile does plain look-ups only. The standard one reads and judges more: "
    "stackroom models pull --profile standard"
)


def ask(
    question: str,
    retriever: Retriever,
    models: Models,
    options: AskOptions,
    on_progress: OnProgress,
    memory: Memory,
    *,
    remember: bool,
) -> Answer:
    """What the user has rejected stays rejected, whether or not earlier findings are used."""
    run = Run(retriever, models, options, on_progress)
    run.is_rejected = rejections_for(question, memory)
    if not remember:
        return _research(question, run, None)
    consultation = run.consult(memory, question)
    recalled = consultation.recall()
    answer = (
        _repeat(question, recalled, run) if recalled else _research(question, run, consultation)
    )
    usage = run.usage(searches=consultation.searches, memory_hits=int(recalled is not None))
    return replace(answer, usage=usage, warnings=answer.warnings + memory.warnings())


def claims_for(found: Plan, *, write: bool) -> list[Claim]:
    """The model's sentences where they passed the checks, and elsewhere the quotes themselves."""
    claims: list[Claim] = []
    # A formula's operands are cited cell by cell, so their rows need no quoting too.
    operands = [each.quote for each in found.calculation.operands] if found.calculation else []
    for fact in found.facts:
        if not fact.text and all(q in operands and q.passage.kind == "table" for q in fact.quotes):
            continue
        if write and found.status == "answered" and fact.text and fact.support >= SUPPORTED:
            claims.append(written(fact.text, fact.quotes, fact.support))
        else:
            claims += [quoted(q) for q in fact.quotes if not any(c.rests_on(q) for c in claims)]
    result = [computed(found.calculation)] if found.calculation else []
    return [*dict.fromkeys(claims), *result]


def _research(question: str, run: Run, consultation: Consultation | None) -> Answer:
    found = plan(question, run.searcher(), run.options.effort, run.options.planner)
    cut_short = found.interrupted or run.out_of_time
    claims = claims_for(found, write=run.options.write)
    disputes: Sequence[Dispute] = ()
    try:
        if not cut_short:
            run.on_progress(Progress("Comparing the sources"))
            disputes = _disputes(question, found, run)
    except KeyboardInterrupt:
        cut_short = True
    citer = Citer(run.view)
    conclusion = Conclusion(
        answer=found.answer,
        certainty=round(found.certainty, 3),
        sentences=tuple(map(citer.sentence, claims)),
        conflicts=tuple(map(citer.conflict, disputes)),
        quotes=citer.quotes,
        evidence=found.evidence,
    )
    # Memory follows the documents that a finding cites, and could not tell when the others change.
    is_lasting = found.status == "answered" and not (cut_short or found.is_of_library)
    if consultation and is_lasting and conclusion.quotes:
        with suppress(KeyboardInterrupt):
            consultation.keep(conclusion)
    answer = _answer(question, conclusion, found.steps, run)
    is_limited = found.status != "answered" and not run.models.reading_chat
    warnings = answer.warnings + found.notes + (_CUT_SHORT,) * cut_short + (_LIMITED,) * is_limited
    return replace(answer, status=found.status, missing=found.missing, warnings=warnings)


def _disputes(question: str, found: Plan, run: Run) -> Sequence[Dispute]:
    """Those that touch the answer, rather than some other figure in its quotes."""
    calculation = found.calculation
    if found.status == "not_found" or found.is_of_library or (calculation and calculation.rows):
        return ()
    if calculation and calculation.is_revision:
        stated = [(each.quote, each.text) for each in calculation.operands]
        return [dispute(question, stated, run.view)]
    at_stake = [each.text for each in calculation.operands] if calculation else [found.answer or ""]
    wanted = key_terms(" ".join(at_stake))
    return [
        each
        for each in find_disputes(found.quotes, run.view, run.models)
        if (wanted <= {"yes"} or any(wanted & key_terms(side.value) for side in each.sides))
        and not any(
            is_planted(side.quote, run.view, run.models.reading_chat, run.models.verifier)
            for side in each.sides
            if side.quote not in found.quotes
        )
    ]


def _repeat(question: str, recalled: Recalled, run: Run) -> Answer:
    run.on_progress(Progress(f"Remembered as finding {recalled.id}: {recalled.question}"))
    conclusion = recalled.conclusion
    quotes = conclusion.quotes
    if not run.options.write and any(s.origin == "written" for s in conclusion.sentences):
        citer = Citer(run.view, quotes)
        sentences = tuple(citer.sentence(quoted(quote)) for quote in quotes)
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
    return _answer(question, conclusion, (step,), run)


def _answer(question: str, conclusion: Conclusion, tree: tuple[Step, ...], run: Run) -> Answer:
    view = run.view
    return Answer(
        question=question,
        status="answered",
        answer=conclusion.answer,
        certainty=conclusion.certainty,
        missing=(),
        sentences=conclusion.sentences,
        citations=Citer(view, conclusion.quotes).citations(),
        evidence=tuple(map(view.hit, conclusion.evidence)),
        conflicts=conclusion.conflicts,
        unread=view.unread(),
        usage=run.usage(),
        tree=tree,
        models=run.models.identities(),
        settings=run.settings(),
        pending_vectors=view.store.pending_vectors(),
        warnings=view.warnings(),
    )
