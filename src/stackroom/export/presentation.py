"""What a reader is shown of a report or an answer, decided once for all formats."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten

from stackroom.core.errors import InputError
from stackroom.core.results import Answer, Citation, Hit, Report
from stackroom.export import appendix
from stackroom.export.exhibits import conflict_blocks, exhibit_blocks
from stackroom.export.findings import paragraphs
from stackroom.export.paper import (
    Block,
    Contents,
    Heading,
    Item,
    Items,
    Note,
    Paper,
    Paragraph,
    Run,
    legible,
    with_text,
)
from stackroom.export.wording import (
    counted,
    dated,
    documents_of,
    note,
    place,
    quotation,
    without_folders,
)

_CLOSEST = 3
_CLOSEST_CHARACTERS = 300
_STATUS = {
    "answered": "Answered",
    "partial": "Uncertain: the evidence is incomplete",
    "not_found": "Not found in the documents",
}


def present(result: Report | Answer) -> Paper:
    notes = _notes(result.citations)
    if lost := _cited(result) - notes.keys():
        raise InputError(f"The result cites [{min(lost)}], which is not among its citations.")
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
        trees = [(section.heading, section.tree) for section in result.sections]
    else:
        title = result.question
        blocks += _answer(result, notes)
        trees = [("The search", result.tree)]
    blocks += appendix.unread_blocks(result.unread)
    blocks += appendix.research_blocks(trees)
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


def _cited(result: Report | Answer) -> set[int]:
    if isinstance(result, Answer):
        citing = [part.citations for part in result.sentences]
    else:
        citing = [part.citations for s in result.sections for part in s.sentences]
        citing += [exhibit.citations for s in result.sections for exhibit in s.exhibits]
    return set().union(*citing, *(conflict.citations for conflict in result.conflicts))


def _notes(citations: Sequence[Citation]) -> dict[int, Note]:
    several_roots = len({citation.source.root for citation in citations}) > 1
    return {
        each.id: note(each, f"{each.source.root}/" * several_roots + each.source.doc)
        for each in sorted(citations, key=lambda citation: citation.id)
    }


def _report(report: Report, notes: Mapping[int, Note]) -> Iterator[Block]:
    if not report.sections:
        yield Paragraph((Run(f"Nothing was found in the documents on: {report.topic}"),), "lead")
    for number, section in enumerate(report.sections):
        yield Heading(section.heading)
        yield from paragraphs(section.sentences, report, notes)
        if not section.sentences and not section.exhibits:
            yield Paragraph((Run("Nothing was found in the documents on this.", "aside"),))
        for exhibit in section.exhibits:
            yield from exhibit_blocks(exhibit, notes)
        if number == 0:
            yield Contents()
    yield from _conflicts(report, notes)
    yield from appendix.listed("Open questions", _plain(report.open_questions))


def _answer(answer: Answer, notes: Mapping[int, Note]) -> Iterator[Block]:
    status = [Run(f"{_STATUS[answer.status]}.", "strong")]
    if answer.answer and answer.status != "not_found":
        yield Paragraph((Run(answer.answer),), "lead")
        status.append(Run(f"Estimated chance that this is right: {answer.certainty:.0%}."))
    yield Paragraph(tuple(status), "small" if answer.status == "answered" else "notice")
    if answer.sentences:
        yield Heading("Evidence")
        yield from paragraphs(answer.sentences, answer, notes)
    yield from _conflicts(answer, notes)
    yield from appendix.listed("No support was found for", _plain(answer.missing))
    if answer.status == "not_found" and answer.evidence:
        yield Heading("The closest passages")
        yield Items(tuple(map(_closest, answer.evidence[:_CLOSEST])))


def _closest(hit: Hit) -> Item:
    text = shorten(quotation(hit.text, hit.columns), _CLOSEST_CHARACTERS, placeholder=" …”")
    where = f"{hit.source.doc}, {place(hit.source)}".rstrip(", ")
    return Item((Run(text, "quote"), Run(f"({where})", "aside")))


def _plain(texts: Sequence[str]) -> list[Item]:
    return [Item((Run(text),)) for text in texts]


def _conflicts(result: Report | Answer, notes: Mapping[int, Note]) -> Iterator[Block]:
    if result.conflicts:
        yield Heading("Where the sources disagree")
    for number, conflict in enumerate(result.conflicts, 1):
        yield from conflict_blocks(number, conflict, notes)
