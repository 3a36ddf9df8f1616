"""What a reader is shown of a report or an answer, decided once for all formats."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten

from stackroom.core.errors import InputError
from stackroom.core.results import Answer, Hit, Report
from stackroom.export import appendix
from stackroom.export.exhibits import ShownExhibit, conflict_display, exhibit_display
from stackroom.export.paper import (
    Block,
    Contents,
    Heading,
    Line,
    Note,
    Paper,
    Paragraph,
    Run,
    legible,
    plain_lines,
    with_text,
)
from stackroom.export.references import (
    counted,
    dated,
    documents_of,
    note,
    place,
    quotation,
    without_folders,
)
from stackroom.export.sentences import paragraphs

CONFLICTS = "Where the sources disagree"
UNSUPPORTED = "No support was found for"
CLOSEST = "The closest passages"
_CLOSEST = 3
_CLOSEST_CHARACTERS = 300
_STATUS = {
    "answered": "Answered",
    "partial": "Uncertain: the evidence is incomplete",
    "not_found": "Not found in the documents",
}


def present(result: Report | Answer) -> Paper:
    notes = _notes(result)
    documents = documents_of(notes.values())
    drawn_on = documents[0] if len(documents) == 1 else counted(len(documents), "document")
    byline = [f"{counted(len(notes), 'citation')} from {drawn_on}"] if notes else []
    blocks: list[Block] = [
        Paragraph((Run(without_folders(warning)),), "notice") for warning in result.warnings
    ]
    if isinstance(result, Report):
        title = result.title
        byline.insert(0, dated(result.created))
        blocks += _report(result, notes)
    else:
        title = result.question
        blocks += _answer(result, notes)
    blocks += appendix.unread_blocks(result.unread)
    blocks += appendix.research_blocks(result)
    blocks += appendix.method_blocks(result)
    blocks += appendix.document_blocks(notes.values())
    blocks += [Heading("Sources")] if notes else []
    paper = Paper(
        title=title,
        byline=" · ".join([*byline, "Prepared with Stackroom"]),
        blocks=tuple(blocks),
        notes=tuple(notes.values()),
    )
    return with_text(paper, legible)


def nothing_found(topic: str) -> str:
    return f"Nothing was found in the documents on: {topic}"


def short_answer(answer: Answer) -> str:
    return "" if answer.status == "not_found" else answer.answer or ""


def status(answer: Answer) -> Line:
    said = Run(f"{_STATUS[answer.status]}.", "strong")
    chance = Run(f"Estimated chance that this is right: {answer.certainty:.0%}.")
    return (said, chance) if short_answer(answer) else (said,)


def closest_passages(answer: Answer) -> list[Line]:
    return list(map(_closest, answer.evidence[:_CLOSEST])) if answer.status == "not_found" else []


def conflict_displays(result: Report | Answer, notes: Mapping[int, Note]) -> list[ShownExhibit]:
    return [conflict_display(at, each, notes) for at, each in enumerate(result.conflicts, 1)]


def _notes(result: Report | Answer) -> dict[int, Note]:
    statements: dict[int, str] = defaultdict(str)
    for text, cites in _citing(result):
        for id in cites:
            statements[id] += f"{text}\n"
    if lost := statements.keys() - {citation.id for citation in result.citations}:
        raise InputError(f"The result cites [{min(lost)}], which is not among its citations.")
    several_roots = len({citation.source.root for citation in result.citations}) > 1
    return {
        each.id: note(
            each, f"{each.source.root}/" * several_roots + each.source.doc, statements[each.id]
        )
        for each in sorted(result.citations, key=lambda citation: citation.id)
    }


def _citing(result: Report | Answer) -> Iterator[tuple[str, Sequence[int]]]:
    """Everything that cites, with what it says."""
    yield from ((" ".join(each.values), each.citations) for each in result.conflicts)
    if isinstance(result, Answer):
        yield from ((each.text, each.citations) for each in result.sentences)
        return
    for section in result.sections:
        yield from ((each.text, each.citations) for each in section.sentences)
        for exhibit in section.exhibits:
            yield "", exhibit.citations
            for row, cited in zip(exhibit.rows, exhibit.cell_citations, strict=False):
                yield from ((" ".join(row), cites) for cites in cited)


def _report(report: Report, notes: Mapping[int, Note]) -> Iterator[Block]:
    if not report.sections:
        yield Paragraph((Run(nothing_found(report.topic)),), "lead")
    for number, section in enumerate(report.sections):
        yield Heading(section.heading)
        yield from paragraphs(section.sentences, report, notes)
        if not section.sentences and not section.exhibits:
            yield Paragraph((Run("Nothing was found in the documents on this.", "aside"),))
        for exhibit in section.exhibits:
            yield from exhibit_display(exhibit, notes).blocks()
        if number == 0:
            yield Contents()
    yield from _conflicts(report, notes)
    yield from appendix.listed("Open questions", plain_lines(report.open_questions))


def _answer(answer: Answer, notes: Mapping[int, Note]) -> Iterator[Block]:
    if short_answer(answer):
        yield Paragraph((Run(short_answer(answer)),), "lead")
    yield Paragraph(status(answer), "small" if answer.status == "answered" else "notice")
    if answer.sentences:
        yield Heading("Evidence")
        yield from paragraphs(answer.sentences, answer, notes)
    yield from _conflicts(answer, notes)
    yield from appendix.listed(UNSUPPORTED, plain_lines(answer.missing))
    yield from appendix.listed(CLOSEST, closest_passages(answer))


def _closest(hit: Hit) -> Line:
    text = shorten(quotation(hit.text, hit.columns), _CLOSEST_CHARACTERS, placeholder=" …”")
    where = f"{hit.source.doc}, {place(hit.source)}".rstrip(", ")
    return Run(text, "quote"), Run(f"({where})", "aside")


def _conflicts(result: Report | Answer, notes: Mapping[int, Note]) -> Iterator[Block]:
    if result.conflicts:
        yield Heading(CONFLICTS)
    for display in conflict_displays(result, notes):
        yield from display.blocks()
