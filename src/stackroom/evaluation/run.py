"""Running a question set."""

import glob
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import get_args

from stackroom.core.errors import InputError, LibraryError
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.results import Effort, Mode, Planner
from stackroom.core.settings import PathLike, require_choice
from stackroom.evaluation.question_set import Question, QuestionSet, load_set
from stackroom.evaluation.results import Evaluation, Scorecard, Task, means, means_by
from stackroom.evaluation.scoring import score_answer, score_ranking
from stackroom.evaluation.workspace import code_version, remembering, workspace
from stackroom.library import Library
from stackroom.models.cache import Cache, digest

_PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")
_HITS = 30  # Enough for ten distinct pages.


@dataclass(frozen=True, slots=True, kw_only=True)
class _Method:
    task: Task
    mode: Mode
    scope: bool
    rerank: bool
    effort: Effort
    planner: Planner
    write: bool
    timing: bool


def evaluate(
    set_dir: PathLike,
    *,
    task: Task = "retrieval",
    limit: int | None = None,
    mode: Mode = "hybrid",
    scope: bool = True,
    rerank: bool = True,
    effort: Effort = "standard",
    planner: Planner = "mcts",
    write: bool = True,
    timing: bool = False,
    library: PathLike | None = None,
    work_dir: PathLike = ".stackroom-eval",
    profile: str | None = None,
    models: Mapping[str, PathLike] | None = None,
    chat_url: str | None = None,
    allow_remote_chat: bool = False,
    on_progress: OnProgress = ignore_progress,
) -> Evaluation:
    """Score the first `limit` questions of a set.

    `work_dir` keeps each set's library, checkpoints and model calls for the next run. With
    `timing`, every question and model call is really run, and its seconds are reported.
    """
    require_choice("task", task, get_args(Task))
    if limit is not None and limit < 1:
        raise InputError("The limit must be at least 1.")
    question_set = load_set(Path(set_dir).resolve())
    method = _Method(
        task=task,
        mode=mode,
        scope=scope,
        rerank=rerank,
        effort=effort,
        planner=planner,
        write=write,
        timing=timing,
    )
    work = workspace(work_dir, question_set)
    warnings = []
    if library is not None and _holds_more(library, question_set.corpus):
        warnings.append(f"{library} holds other documents, so a library in {work} was used.")
        library = None
    with (
        Library(
            library or work / "library",
            profile=profile,
            models=models,
            chat_url=chat_url,
            allow_remote_chat=allow_remote_chat,
        ) as engine,
        closing(Cache(work / "checkpoints.sqlite")) as cache,
        nullcontext() if timing else remembering(engine, work),
    ):
        ingested = engine.ingest(question_set.corpus, on_progress=on_progress)
        if unread := sum(document.state != "read" for document in ingested.documents):
            ledger = f"`stackroom status -L {engine.path}`"
            warnings.append(f"{unread} documents were not read in full: see {ledger}.")
        known = {document.doc for document in ingested.documents}
        questions = question_set.questions[:limit]
        if absent := sorted({doc for q in questions for doc, _ in q.evidence} - known):
            warnings.append(f"{len(absent)} evidence documents are not in the corpus: {absent[0]}")
        identities = engine._models.identities()
        if "image" not in identities and any(
            doc.lower().endswith(_PICTURES) for q in questions for doc, _ in q.evidence
        ):
            warnings.append("No image model is installed, so pictures were found by their words.")
        # A checkpoint holds only while all that could change its result stays the same.
        run = digest(asdict(method), identities, ingested.documents, code_version())
        cards, resumed = _score_all(
            engine, question_set, questions, method, cache, run, on_progress
        )
    if not any(card.metrics for card in cards):
        warnings.append("Nothing was scored: retrieval needs questions that name their evidence.")
    return Evaluation(
        set=question_set.name,
        task=task,
        options=asdict(method),
        models=identities,
        metrics=means(cards),
        counts=dict(Counter(metric for card in cards for metric in card.metrics)),
        by_half=means_by(cards, lambda card: card.half),
        by_kind=means_by(cards, lambda card: card.kind),
        resumed=resumed,
        warnings=tuple(warnings),
        questions=tuple(cards),
    )


def _score_all(
    engine: Library,
    question_set: QuestionSet,
    questions: tuple[Question, ...],
    method: _Method,
    cache: Cache,
    run: str,
    on_progress: OnProgress,
) -> tuple[list[Scorecard], int]:
    halves = question_set.halves()
    cards: list[Scorecard] = []
    resumed = 0
    for question in questions:
        key = digest(run, question, halves[question.id])
        if not method.timing and (saved := cache.get(key)):
            cards.append(Scorecard(**saved))
            resumed += 1
        else:
            cards.append(_score(engine, question, halves[question.id], method))
            cache.put(key, asdict(cards[-1]))
        on_progress(Progress("Scoring", len(cards), len(questions)))
    return cards, resumed


def _score(engine: Library, question: Question, half: str, method: _Method) -> Scorecard:
    doc = [glob.escape(question.doc)] if question.doc else []
    started = time.perf_counter()
    answer = None
    if method.task == "answer":
        answer = engine.ask(
            question.text,
            doc=doc,
            effort=method.effort,
            planner=method.planner,
            write=method.write,
            memory=False,
        )
        metrics = score_answer(question, answer)
    elif question.evidence:
        found = engine.search(
            question.text,
            k=_HITS,
            doc=doc,
            mode=method.mode,
            scope=method.scope,
            rerank=method.rerank,
        )
        metrics = score_ranking(question, found.hits)
    else:
        metrics = {}
    if method.timing and metrics:
        metrics["seconds"] = time.perf_counter() - started
    return Scorecard(
        id=question.id,
        kind=question.kind,
        half=half,
        metrics=metrics,
        status=answer.status if answer else None,
        answer=answer.answer if answer else None,
    )


def _holds_more(library: PathLike, corpus: Path) -> bool:
    try:
        status = Library(library).status()
    except LibraryError:
        return False
    return any(not Path(document.path).is_relative_to(corpus) for document in status.documents)
