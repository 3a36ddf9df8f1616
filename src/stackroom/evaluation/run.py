"""Running a question set."""

import glob
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict
from pathlib import Path

from stackroom.core.arguments import require_count
from stackroom.core.checksums import code_version
from stackroom.core.errors import LibraryError
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.results import Document, Effort, Mode, Planner
from stackroom.core.settings import PathLike
from stackroom.evaluation.method import Method
from stackroom.evaluation.question_set import Question, QuestionSet, load_set
from stackroom.evaluation.results import Evaluation, Scorecard, Task, means, means_by
from stackroom.evaluation.scoring import score_answer, score_ranking
from stackroom.evaluation.workspace import remembering, workspace
from stackroom.library import Library, engine_of
from stackroom.models.cache import Cache, digest

_PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")
_HITS = 30  # Enough for ten distinct pages.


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
    require_count("limit", limit)
    question_set = load_set(Path(set_dir).expanduser().resolve())
    method = Method(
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
    warnings = method.warnings()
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
        ) as opened,
        closing(Cache(work / "checkpoints.sqlite")) as cache,
        nullcontext(opened) if timing else remembering(opened, work) as scored,
    ):
        ingested = scored.ingest(question_set.corpus, on_progress=on_progress)
        questions = question_set.questions[:limit]
        identities = engine_of(scored).models.identities()
        warnings += _handicaps(scored, ingested.documents, questions)
        # A checkpoint holds only while all that could change its result stays the same.
        run = digest(asdict(method), identities, ingested.documents, code_version())
        cards, resumed = _score_all(
            scored, question_set, questions, method, cache, run, on_progress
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


def _handicaps(
    scored: Library, documents: Sequence[Document], questions: Sequence[Question]
) -> Iterator[str]:
    """What lowers the scores through no fault of the method."""
    if unread := sum(document.state != "read" for document in documents):
        yield f"{unread} documents were not read in full: see `stackroom status -L {scored.path}`."
    evidence = {doc for question in questions for doc, _ in question.evidence}
    if absent := sorted(evidence - {document.doc for document in documents}):
        yield f"{len(absent)} evidence documents are not in the corpus: {absent[0]}"
    has_pictures = any(doc.lower().endswith(_PICTURES) for doc in evidence)
    if has_pictures and "image" not in engine_of(scored).models.identities():
        yield "No image model is installed, so pictures were found by their words."


def _score_all(
    scored: Library,
    question_set: QuestionSet,
    questions: tuple[Question, ...],
    method: Method,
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
            cards.append(_score(scored, question, halves[question.id], method))
            cache.put(key, asdict(cards[-1]))
        on_progress(Progress("Scoring", len(cards), len(questions)))
    return cards, resumed


def _score(scored: Library, question: Question, half: str, method: Method) -> Scorecard:
    doc = [glob.escape(question.doc)] if question.doc else []
    started = time.perf_counter()
    answer = None
    if method.task == "answer":
        answer = scored.ask(
            question.text,
            doc=doc,
            effort=method.effort,
            planner=method.planner,
            write=method.write,
            memory=False,
        )
        metrics = score_answer(question, answer)
    elif question.evidence:
        found = scored.search(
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
