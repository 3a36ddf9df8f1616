"""Sentences as paragraphs, with whose words they are and where another source differs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from stackroom.core.results import Answer, Report, Sentence
from stackroom.export.exhibits import conflict_anchor
from stackroom.export.paper import Note, Paragraph, Run
from stackroom.export.wording import counted, documents_of, quotation

_MOST_NAMED = 2


def paragraphs(
    sentences: Sequence[Sentence], result: Report | Answer, notes: Mapping[int, Note]
) -> Iterator[Paragraph]:
    """Any document may say "we" or "the company", so each change of document is announced."""
    several = len(documents_of(notes.values())) > 1  # The byline names an only one.
    current: list[str] = []
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        line: list[Run] = []
        for sentence in group:
            documents = documents_of(notes[id] for id in sentence.citations)
            if several and documents and set(documents) != set(current):
                line.append(_lead_in(documents))
                current = documents
            line += _statement(sentence, result, notes)
            line += _doubts(sentence, result)
        yield Paragraph(tuple(line))


def _lead_in(documents: Sequence[str]) -> Run:
    too_many = len(documents) > _MOST_NAMED
    named = counted(len(documents), "document") if too_many else " and ".join(documents)
    return Run(f"From {named}:", "aside")


def _statement(
    sentence: Sentence, result: Report | Answer, notes: Mapping[int, Note]
) -> Iterator[Run]:
    if sentence.origin == "quoted":
        cited = (each for each in result.citations if each.id in sentence.citations)
        whole = (notes[each.id].quote for each in cited if each.quote == sentence.text)
        yield Run(next(whole, quotation(sentence.text)), "quote", sentence.citations)
    else:
        yield Run(sentence.text, "plain", sentence.citations)
    remarks = [f"computed as {sentence.formula}"] if sentence.formula else []
    remarks += ["number read by OCR"] * sentence.ocr
    if remarks:
        yield Run(f"({'; '.join(remarks)})", "aside")


def _doubts(sentence: Sentence, result: Report | Answer) -> Iterator[Run]:
    """A sentence that rests on the later side, or on every side, needs no warning."""
    for number, conflict in enumerate(result.conflicts, 1):
        sides = set(conflict.citations)
        taken = sides.intersection(sentence.citations)
        if taken and taken != sides and conflict.later not in taken:
            other = "another" if conflict.later is None else "a later"
            text = f"({other} source differs: see conflict {number})"
            yield Run(text, "warning", link=conflict_anchor(number))
