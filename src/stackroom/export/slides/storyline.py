"""What a deck says, topic by topic, before any of it is fitted to slides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from stackroom.core.results import Answer, Report, Sentence
from stackroom.export import appendix, content
from stackroom.export.exhibits import ShownExhibit, exhibit_display
from stackroom.export.paper import (
    Block,
    Heading,
    Item,
    Items,
    Line,
    Note,
    Paper,
    Paragraph,
    Run,
    Table,
    legible,
    plain_lines,
    with_text,
)
from stackroom.export.references import counted, dated, without_folders
from stackroom.export.sentences import statements

_GAPS = "Open questions and limits"


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    heading: str
    finding: Line = ()
    points: tuple[Line, ...] = ()
    displays: tuple[ShownExhibit, ...] = ()
    script: tuple[str, ...] = ()  # For the speaker's notes, besides the citations.


@dataclass(frozen=True, slots=True, kw_only=True)
class Storyline:
    title: str
    subtitles: tuple[str, ...]
    script: tuple[str, ...]  # The title slide's notes: how the findings were reached.
    topics: tuple[Topic, ...]
    notes: tuple[Note, ...]


def storyline(result: Report | Answer, paper: Paper) -> Storyline:
    notes = {note.id: note for note in paper.notes}
    topics = _report(result, notes) if isinstance(result, Report) else _answer(result, notes)
    subtitles = [paper.byline]
    if result.warnings:
        subtitles.append(f"{counted(len(result.warnings), 'warning')}: see “{_GAPS}”.")
    workings = [*appendix.method_blocks(result), *appendix.research_blocks(result)]
    story = Storyline(
        title=paper.title,
        subtitles=tuple(subtitles),
        script=_script(workings),
        topics=(
            *topics,
            *_listed(_GAPS, [*_open(result), *_limits(result)]),
            *_sources(paper.notes),
        ),
        notes=paper.notes,
    )
    return with_text(story, legible)


def _report(report: Report, notes: Mapping[int, Note]) -> Iterator[Topic]:
    if not report.sections:
        yield Topic(heading="Summary", finding=(Run(content.nothing_found(report.topic)),))
    for section in report.sections:
        finding, *points = _lines(section.sentences, report, notes) or [()]
        displays = tuple(exhibit_display(exhibit, notes) for exhibit in section.exhibits)
        if finding:
            yield Topic(
                heading=section.heading, finding=finding, points=tuple(points), displays=displays
            )
        else:
            yield from _captioned(section.heading, displays)
    yield from _captioned(content.CONFLICTS, content.conflict_displays(report, notes))


def _answer(answer: Answer, notes: Mapping[int, Note]) -> Iterator[Topic]:
    short, (status, *chance) = content.short_answer(answer), content.status(answer)
    # The title is read alone, so it carries any doubt.
    doubt = () if answer.status == "answered" else (Run("(uncertain)", "warning"),)
    evidence = _lines(answer.sentences, answer, notes)
    yield Topic(
        heading="Answer",
        finding=(Run(short), *doubt) if short else (status,),
        points=(*evidence, (status, *chance)) if short else tuple(evidence),
    )
    yield from _captioned(content.CONFLICTS, content.conflict_displays(answer, notes))
    yield from _listed(content.CLOSEST, content.closest_passages(answer))


def _lines(
    sentences: Sequence[Sentence], result: Report | Answer, notes: Mapping[int, Note]
) -> list[Line]:
    """One at a time, since a bullet cannot lean on its neighbour to say whose words it has."""
    return [line for each in sentences for line in statements([each], result, notes)]


def _captioned(heading: str, displays: Iterable[ShownExhibit]) -> Iterator[Topic]:
    return (Topic(heading=heading, finding=(each.caption,), displays=(each,)) for each in displays)


def _listed(heading: str, points: Sequence[Line]) -> Iterator[Topic]:
    if points:
        yield Topic(heading=heading, points=tuple(points))


def _open(result: Report | Answer) -> list[Line]:
    if isinstance(result, Answer):
        return plain_lines(f"{content.UNSUPPORTED}: {text}" for text in result.missing)
    empty = (each.heading for each in result.sections if not (each.sentences or each.exhibits))
    return plain_lines([*result.open_questions, *map(content.nothing_found, empty)])


def _limits(result: Report | Answer) -> list[Line]:
    points = plain_lines(map(without_folders, result.warnings))
    for block in appendix.unread_blocks(result.unread):
        if isinstance(block, Paragraph):
            points.append(block.line)
        elif isinstance(block, Items):
            points += [item.line for item in block.items]
    return points


def _sources(notes: Sequence[Note]) -> Iterator[Topic]:
    cited: dict[tuple[str, str], list[int]] = defaultdict(list)
    for note in notes:
        cited[note.doc, dated(note.source.date) if note.source.date else "Undated"].append(note.id)
    if not cited:
        return
    table = Table(
        header=("Document", "Date", "Citations"),
        rows=tuple(
            tuple(plain_lines([*document, _ranges(ids)])) for document, ids in cited.items()
        ),
        numeric=(False,) * 3,
    )
    remark = "Each slide's notes give the place and the words of its citations."
    yield Topic(
        heading="Sources",
        displays=(ShownExhibit(caption=Run(""), parts=(table,), remark=remark),),
        script=_script(appendix.document_blocks(notes)),
    )


def _ranges(ids: Sequence[int]) -> str:
    """As "1–3, 7"."""
    firsts, lasts = ([id for id in ids if id + step not in ids] for step in (-1, 1))
    spans = zip(firsts, lasts, strict=True)
    return ", ".join(f"{first}–{last}" if first < last else str(first) for first, last in spans)


def _script(blocks: Iterable[Block]) -> tuple[str, ...]:
    lines: list[str] = []
    for block in blocks:
        match block:
            case Heading():
                lines += ["", block.text] if lines else [block.text]
            case Paragraph():
                lines.append(_text(block.line))
            case Items():
                lines += [block.title] * bool(block.title) + [*_outline(block.items, 1)]
    return tuple(lines)


def _outline(items: Sequence[Item], depth: int) -> Iterator[str]:
    for item in items:
        yield f"{'–' * depth} {_text(item.line)}"
        yield from _outline(item.children, depth + 1)


def _text(line: Line) -> str:
    return " ".join(run.text for run in line)
