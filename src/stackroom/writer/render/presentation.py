"""What a reader is shown of a report or an answer, decided once for all formats."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import shorten

from stackroom.core.errors import InputError
from stackroom.core.results import Answer, Citation, Hit, Report, Sentence
from stackroom.writer.render import appendix
from stackroom.writer.render.exhibits import conflict_blocks, exhibit_blocks
from stackroom.writer.render.paper import (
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
from stackroom.writer.render.wording import (
    cited_words,
    counted,
    dated,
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
    citations = {citation.id: citation for citation in result.citations}
    if lost := _cited(result) - citations.keys():
        raise InputError(f"The result cites [{min(lost)}], which is not among its citations.")
    notes = _notes(result.citations)
    documents = counted(len({each.source.sha256 for each in result.citations}), "document")
    byline = [f"{counted(len(notes), 'citation')} from {documents}"] if notes else []
    blocks: list[Block] = [
        Paragraph((Run(without_folders(warning)),), "notice") for warning in result.warnings
    ]
    if isinstance(result, Report):
        title = result.title
        byline.insert(0, dated(result.created))
        blocks += _report(result, citations, notes)
        trees = [(section.heading, section.tree) for section in result.sections]
    else:
        title = result.question
        blocks += _answer(result, citations, notes)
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


def _report(
    report: Report, citations: Mapping[int, Citation], notes: Mapping[int, Note]
) -> Iterator[Block]:
    if not report.sections:
        yield Paragraph((Run(f"Nothing was found in the documents on: {report.topic}"),), "lead")
    for number, section in enumerate(report.sections):
        yield Heading(section.heading)
        yield from _paragraphs(section.sentences, citations)
        if not section.sentences and not section.exhibits:
            yield Paragraph((Run("Nothing was found in the documents on this.", "aside"),))
        for exhibit in section.exhibits:
            yield from exhibit_blocks(exhibit, notes)
        if number == 0:
            yield Contents()
    yield from _conflicts(report, notes)
    yield from appendix.listed("Open questions", _plain(report.open_questions))


def _answer(
    answer: Answer, citations: Mapping[int, Citation], notes: Mapping[int, Note]
) -> Iterator[Block]:
    status = [Run(f"{_STATUS[answer.status]}.", "strong")]
    if answer.answer and answer.status != "not_found":
        yield Paragraph((Run(answer.answer),), "lead")
        status.append(Run(f"Estimated chance that this is right: {answer.certainty:.0%}."))
    yield Paragraph(tuple(status), "small" if answer.status == "answered" else "notice")
    if answer.sentences:
        yield Heading("Evidence")
        yield from _paragraphs(answer.sentences, citations)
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
    for conflict in result.conflicts:
        yield from conflict_blocks(conflict, notes)


def _paragraphs(
    sentences: Sequence[Sentence], citations: Mapping[int, Citation]
) -> Iterator[Paragraph]:
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        yield Paragraph(tuple(run for sentence in group for run in _runs(sentence, citations)))


def _runs(sentence: Sentence, citations: Mapping[int, Citation]) -> Iterator[Run]:
    if sentence.origin == "quoted":
        cited = (citations[id] for id in sentence.citations)
        whole = next((each for each in cited if each.quote == sentence.text), None)
        text = cited_words(whole) if whole else quotation(sentence.text)
        yield Run(text, "quote", sentence.citations)
    else:
        yield Run(sentence.text, "plain", sentence.citations)
    remarks = [f"computed as {sentence.formula}"] if sentence.formula else []
    remarks += ["number read by OCR"] * sentence.ocr
    if remarks:
        yield Run(f"({'; '.join(remarks)})", "aside")
