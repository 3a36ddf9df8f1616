"""Sentences as a reader sees them: what kind each is, and where another source differs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby

from stackroom.core.results import Answer, Report, Sentence
from stackroom.export.exhibits import conflict_anchor
from stackroom.export.paper import Line, Note, Paragraph, Run
from stackroom.export.references import documents_of, quotation, short_name


def paragraphs(
    sentences: Sequence[Sentence], result: Report | Answer, notes: Mapping[int, Note]
) -> Iterator[Paragraph]:
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        yield Paragraph(tuple(chain.from_iterable(statements(list(group), result, notes))))


def statements(
    sentences: Sequence[Sentence], result: Report | Answer, notes: Mapping[int, Note]
) -> Iterator[Line]:
    """A line for each sentence. Of quotes in a row from one document, the last names it."""
    speakers = [_speaker(sentence, notes) for sentence in sentences]
    for at, sentence in enumerate(sentences):
        speaker = "" if speakers[at] in speakers[at + 1 : at + 2] else speakers[at]
        yield (
            _words(sentence, result, notes),
            *_remarks(sentence, speaker),
            *_doubts(sentence, result),
        )


def _speaker(sentence: Sentence, notes: Mapping[int, Note]) -> str:
    """Any document may say "we" or "the company". The byline names an only one."""
    if sentence.origin != "quoted" or len(documents_of(notes.values())) < 2:
        return ""
    names = (short_name(notes[id], notes.values()) for id in sentence.citations)
    return ", ".join(dict.fromkeys(names))


def _words(sentence: Sentence, result: Report | Answer, notes: Mapping[int, Note]) -> Run:
    if sentence.origin != "quoted":
        return Run(sentence.text, "plain", sentence.citations)
    cited = (each for each in result.citations if each.id in sentence.citations)
    whole = (notes[each.id].quote for each in cited if each.quote == sentence.text)
    return Run(next(whole, quotation(sentence.text)), "quote", sentence.citations)


def _remarks(sentence: Sentence, speaker: str) -> Iterator[Run]:
    if sentence.origin == "inferred":
        yield Run("(inference)", "inference")
    remarks = [speaker] if speaker else []
    remarks += [f"computed as {sentence.formula}"] if sentence.formula else []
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
