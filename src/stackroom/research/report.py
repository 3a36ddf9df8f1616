"""One report: survey, outline, research each section, choose the evidence, then write."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

from stackroom.core.progress import Progress
from stackroom.core.quotes import Quote
from stackroom.core.results import Length, Report, Section
from stackroom.research.ask import claims_for
from stackroom.research.citing import Citer
from stackroom.research.run import Run
from stackroom.research.sections import Dossier, research_answer, research_section
from stackroom.research.survey import Survey
from stackroom.retrieval.view import View
from stackroom.writer.claims import Paragraph, quoted
from stackroom.writer.conflicts import Dispute, find_disputes
from stackroom.writer.doubts import admitted, unscaled, unsettled
from stackroom.writer.exhibits import Display, leading_rows, placed
from stackroom.writer.outline import FINDINGS, SUMMARY, Part, draft_outline, is_question, is_summary
from stackroom.writer.paragraphs import write_paragraph
from stackroom.writer.repeats import without_repeats
from stackroom.writer.selection import select
from stackroom.writer.summary import key_quotes, write_summary


@dataclass(frozen=True, slots=True)
class _Size:
    surveyed: int  # Passages.
    sections: int
    words: int
    summary: int  # Sentences.
    exhibits: int


_SIZES: dict[Length, _Size] = {
    "short": _Size(surveyed=16, sections=3, words=350, summary=2, exhibits=1),
    "medium": _Size(surveyed=32, sections=7, words=1_200, summary=4, exhibits=3),
    "long": _Size(surveyed=80, sections=14, words=4_500, summary=6, exhibits=8),
}
_SENTENCES_A_SUMMARY_LINE = 4
_OUT_OF_TIME = (
    "Time ran out: some sections were researched less, and are quoted rather than written."
)


def report(topic: str, outline: Sequence[str], length: Length, run: Run) -> Report:
    size, view = _SIZES[length], run.view
    run.on_progress(Progress(f"Surveying: {topic}"))
    survey = Survey(topic, run.retriever, run.models.reranker, size.surveyed)
    given = [Part(heading) for heading in outline if not is_summary(heading)]
    dossiers = list(_research(given, survey, size.sections, run))

    answers = [_answer(dossier, run) for dossier in dossiers]
    taken = [quote for answer in answers for claim in answer for quote in claim.quotes]
    chosen = select([d.brief for d in dossiers], size.words, view, run.models.reranker, taken)
    quotes = [[quote for paragraph in section for quote in paragraph] for section in chosen]
    queries = [f"{dossier.heading}: {topic}" for dossier in dossiers]
    exhibits = survey.exhibits()
    shown = placed(exhibits, queries, quotes, size.exhibits, view, run.models.reranker)
    run.on_progress(Progress("Comparing the sources"))
    rows = [quote for section in shown for display in section for quote in display.quotes]
    disputes = find_disputes([*taken, *chain(*quotes), *rows], view, run.models)
    bodies = [
        [a] * bool(a) + written for a, written in zip(answers, _write(chosen, run), strict=True)
    ]
    summary = (
        _summary(topic, bodies, disputes, size, run)
        if any(bodies)
        else list(map(quoted, leading_rows(exhibits, size.summary)))
    )
    if not given:  # Under a heading that the user chose, its facts are expected in full.
        bodies = _said_once(dossiers, bodies, summary, view)

    citer = Citer(view)
    sections = []
    if summary:
        by_document = groupby(summary, key=lambda claim: claim.quotes[0].passage.content)
        heading = next(filter(is_summary, outline), SUMMARY)
        sections.append(_section(heading, [list(run) for _, run in by_document], (), citer))
    is_filled = [bool(body or displays) for body, displays in zip(bodies, shown, strict=True)]
    for dossier, body, displays in zip(dossiers, bodies, shown, strict=True):
        if body or displays or (given and any(is_filled)):
            section = _section(dossier.heading, body, displays, citer)
            sections.append(replace(section, tree=dossier.tree))
    conflicts = tuple(map(citer.conflict, disputes))
    return Report(
        title=topic[0].upper() + topic[1:] if topic.split()[0].islower() else topic,
        topic=topic,
        created=datetime.date.today(),
        sections=tuple(sections),
        citations=citer.citations(),
        conflicts=conflicts,
        open_questions=(
            *_not_found(survey, found=bool(sections)),
            *(_unanswered(dossiers, is_filled) if given else ()),
            *unsettled(disputes),
            *unscaled(citer.quotes, view),
            *admitted(dict.fromkeys(quote.passage for quote in citer.quotes), view),
        ),
        unread=view.unread(),
        usage=run.usage(searches=survey.searches),
        models=run.models.identities(),
        settings=run.settings() | {"length": length},
        pending_vectors=view.store.pending_vectors(),
        warnings=view.warnings() + (_OUT_OF_TIME,) * run.out_of_time,
    )


def _research(given: Sequence[Part], survey: Survey, most: int, run: Run) -> Iterator[Dossier]:
    topic = survey.topic
    if not given and is_question(topic):
        yield research_answer(topic, run)
    parts = given or draft_outline(topic, survey.passages, most, run.view, run.models.chat)
    parts = parts or [Part(FINDINGS)]  # There is no prose, but there may be tables.
    allotted = {passage for part in parts for passage in part.passages}
    for done, part in enumerate(parts):
        run.on_progress(Progress("Researching", done, len(parts)))
        yield research_section(part, survey, allotted, run)
    run.on_progress(Progress("Researching", len(parts), len(parts)))


def _answer(dossier: Dossier, run: Run) -> Paragraph:
    """A question is answered first."""
    found = dossier.answer
    return (
        claims_for(found, write=run.options.write) if found and found.status == "answered" else []
    )


def _write(chosen: Sequence[Sequence[Sequence[Quote]]], run: Run) -> Iterator[list[Paragraph]]:
    done, total = 0, sum(len(paragraph) for section in chosen for paragraph in section)
    for section in chosen:
        paragraphs = []
        for quotes in section:
            run.on_progress(Progress("Writing", done, total))
            paragraphs.append(
                write_paragraph(quotes, run.view, run.models)
                if run.may_write
                else list(map(quoted, quotes))
            )
            done += len(quotes)
        yield paragraphs
    run.on_progress(Progress("Writing", total, total))


def _summary(
    topic: str,
    bodies: Sequence[Sequence[Paragraph]],
    disputes: Sequence[Dispute],
    size: _Size,
    run: Run,
) -> Paragraph:
    sections = [[claim for paragraph in body for claim in paragraph] for body in bodies]
    claims = [claim for section in sections for claim in section]
    quotes = [[quote for claim in section for quote in claim.quotes] for section in sections]
    doubted = {quote for each in disputes for quote in each.doubted}
    most = min(size.summary, 1 + len(claims) // _SENTENCES_A_SUMMARY_LINE)
    key = key_quotes(topic, quotes, doubted, most, run.models.reranker)
    summary = (
        write_summary(key, claims, run.view, run.models)
        if run.may_write
        else list(map(quoted, key))
    )
    # Where all that is said is in dispute, no one side may stand for the whole.
    sides = [quoted(side.quote) for each in disputes[:1] for side in each.sides]
    return summary or sides or claims[:1]


def _said_once(
    dossiers: Sequence[Dossier], bodies: list[list[Paragraph]], summary: Paragraph, view: View
) -> list[list[Paragraph]]:
    """Unless the summary is all that there is to say."""
    said = list(summary)
    left = [
        body if dossier.answer else list(without_repeats(body, said, view))
        for dossier, body in zip(dossiers, bodies, strict=True)
    ]
    return left if any(left) else bodies


def _section(
    heading: str, body: Sequence[Paragraph], displays: Sequence[Display], citer: Citer
) -> Section:
    sentences = tuple(
        citer.sentence(claim, number)
        for number, paragraph in enumerate(body)
        for claim in paragraph
    )
    return Section(
        heading=heading, sentences=sentences, exhibits=tuple(map(citer.exhibit, displays))
    )


def _not_found(survey: Survey, *, found: bool) -> Iterator[str]:
    if not found and survey.is_mentioned():
        yield (
            f"“{survey.topic}” comes up in the library, but in no whole sentence that a report "
            "could cite. A search shows the passages."
        )
    elif not found:
        yield f"Nothing on “{survey.topic}” was found in the library."
    if unknown := survey.unknown_words(survey.topic):
        yield f"No document uses these words of the topic: {', '.join(unknown)}."


def _unanswered(dossiers: Sequence[Dossier], is_filled: Sequence[bool]) -> Iterator[str]:
    for dossier, filled in zip(dossiers, is_filled, strict=True):
        if dossier.answer and dossier.answer.status != "answered":
            yield f"{dossier.heading} No sure answer was found."
        elif not filled:
            besides = " beyond what the other sections say" * bool(dossier.brief.passages)
            yield f"Nothing was found for “{dossier.heading}”{besides}."
