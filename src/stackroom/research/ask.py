"""One question: recall its answer, or research and remember it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.results import Answer, Step
from stackroom.memory.recall import Conclusion, Consultation, Recalled
from stackroom.memory.store import Memory
from stackroom.models.roles import Models
from stackroom.planner.plan import Plan, plan
from stackroom.reader.answers import is_verdict
from stackroom.reader.checked import deciding
from stackroom.research.citing import Citer, claims_for
from stackroom.research.figures import with_figure
from stackroom.research.run import LIMITED, AskOptions, Run
from stackroom.retrieval.retriever import Retriever
from stackroom.writer.claims import quoted
from stackroom.writer.conflicts import Dispute, dispute, find_disputes

_CUT_SHORT = "Stopped early; this is the best so far."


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
    run = Run(retriever, models, options, on_progress, memory)
    if not remember:
        return _research(question, run, None)
    consultation = run.consult(question)
    recalled = consultation.recall()
    answer = (
        _repeat(question, recalled, run) if recalled else _research(question, run, consultation)
    )
    usage = run.usage(searches=consultation.searches, memory_hits=int(recalled is not None))
    return replace(answer, usage=usage, warnings=answer.warnings + memory.warnings())


def _research(question: str, run: Run, consultation: Consultation | None) -> Answer:
    searcher = run.searcher(question)
    found = with_figure(plan(question, searcher, run.options.effort, run.options.planner), searcher)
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
    warnings = answer.warnings + found.notes + (_CUT_SHORT,) * cut_short + (LIMITED,) * is_limited
    return replace(answer, status=found.status, missing=found.missing, warnings=warnings)


def _disputes(question: str, found: Plan, run: Run) -> Sequence[Dispute]:
    """Those that touch the answer, rather than some other figure in its quotes."""
    calculation = found.calculation
    if not found.answer or found.is_of_library or (calculation and calculation.rows):
        return ()
    if calculation and calculation.is_revision:
        stated = [(each.quote, each.text) for each in calculation.operands]
        return [dispute(question, stated, run.view)]
    if found.intent.parts and calculation:
        quotes, at_stake = tuple(each.quote for each in calculation.operands), ""
    elif calculation or found.intent.form in ("explain", "summary"):
        quotes, at_stake = found.quotes, ""
    else:
        answer = found.answer or ""
        quotes, at_stake = (deciding(answer, found.quotes),), answer * (not is_verdict(answer))
    language = found.intent.language
    return find_disputes(
        quotes,
        run.retriever,
        run.models,
        most=1,
        language=language,
        question=question,
        at_stake=at_stake,
    )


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
        warnings=(*view.warnings(), *run.retriever.notes),
    )
