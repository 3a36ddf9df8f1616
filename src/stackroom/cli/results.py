"""Hits, answers and reports, for a person to read."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from textwrap import shorten

from rich.style import Style
from rich.text import Text

from stackroom import (
    Answer,
    Citation,
    Conflict,
    Exhibit,
    Hit,
    Report,
    Section,
    Sentence,
    Source,
    Step,
    Unread,
    Usage,
)
from stackroom.cli.terminal import counted, show, show_table, styled
from stackroom.core.passages import labelled
from stackroom.text.terms import key_terms, matching_spans

_EXCERPT = 360  # Characters of a hit shown.
_CLOSEST = 3


def show_hits(hits: Sequence[Hit], query: str, *, explain: bool = False) -> None:
    if not hits:
        show("Nothing found.")
    wanted = key_terms(query)
    for number, hit in enumerate(hits, start=1):
        about = " > ".join(dict.fromkeys(filter(None, [*hit.section[-1:], hit.caption])))
        kind = "" if hit.kind == "text" else f"  {hit.kind}"
        show(
            Text.assemble(
                f"{number}. ", _place(hit.source), styled(f"{kind}  {about}".rstrip(), "dim")
            )
        )
        show(_excerpt(_flat(hit.text, hit.columns) or "(a picture with no words)", wanted), 3)
        if hit.similar:
            others = ", ".join(dict.fromkeys(source.doc for source in hit.similar))
            show(styled(f"Much the same in: {others}", "dim"), 3)
        if explain:
            ranks = ", ".join(f"{name} {rank}" for name, rank in hit.ranks.items())
            show(styled(f"score {hit.score:.4f}; ranks: {ranks}", "dim"), 3)
        show()


def show_answer(answer: Answer, *, explain: bool) -> None:
    show()
    if answer.status == "not_found":
        show(styled("Not found in the library. The closest passages:", "bold"))
        show()
        show_hits(answer.evidence[:_CLOSEST], answer.question)
    else:
        _show_cited(answer)
    if answer.missing:
        show(styled(f"Found no support for: {', '.join(answer.missing)}", "yellow"))
    _show_unread(answer.unread)
    if explain:
        _show_tree(answer.tree, answer.tree[0], 0)
        show()
    _show_usage(answer.usage)


def show_report(report: Report, *, in_full: bool, explain: bool) -> None:
    """Unless `in_full`, the summary alone, with its sources."""
    sections = report.sections if in_full else report.sections[:1]
    show()
    show(styled(report.title, "bold underline"))
    show()
    for section in sections:
        _show_section(section)
    conflicts = report.conflicts if in_full else ()
    parts: list[Sentence | Exhibit | Conflict] = [*conflicts]
    for section in sections:
        parts += [*section.sentences, *section.exhibits]
    cited = {number for part in parts for number in part.citations}
    _show_conflicts(conflicts, report.citations)
    for citation in report.citations:
        if citation.id in cited:
            _show_citation(citation)
    for question in report.open_questions if in_full or not sections else ():
        show(styled(question, "yellow"))
    _show_unread(report.unread)
    for section in report.sections if explain else ():
        if section.tree:
            _show_tree(section.tree, section.tree[0], 0)
    show()
    _show_usage(report.usage)


def show_in_context(citation: Citation) -> None:
    show(Text.assemble((f"[{citation.id}] ", "cyan"), _place(citation.source)))
    if citation.caption:
        show(styled(citation.caption, "dim"), 4)
    before, quote, after = (
        text.replace("\t", " | ") for text in (citation.before, citation.quote, citation.after)
    )
    for line in (styled(before) + styled(f"“{quote}”", "bold yellow") + styled(after)).split():
        show(line, 4)
    show()


def _show_section(section: Section) -> None:
    show(styled(section.heading, "bold"))
    for _, sentences in groupby(section.sentences, key=lambda sentence: sentence.paragraph):
        show(Text(" ").join(map(_sentence, sentences)))
        show()
    for exhibit in section.exhibits:
        if exhibit.cell_citations:
            cells = map(zip, exhibit.rows, exhibit.cell_citations)
            rows = ([styled(f"{text} ") + _marks(cited) for text, cited in row] for row in cells)
            show_table(exhibit.columns, rows)
        else:
            show(styled(f"{exhibit.caption or exhibit.kind} ", "dim") + _marks(exhibit.citations))
        show()
    if not section.sentences and not section.exhibits:
        show(styled("Nothing found.", "dim"))
        show()


def _show_cited(answer: Answer) -> None:
    doubt = "" if answer.status == "answered" else "Uncertain: "
    show(styled(f"{doubt}{answer.answer or 'the evidence is incomplete.'}", "bold"))
    show()
    for sentence in answer.sentences:
        show(_sentence(sentence))
        if sentence.rows and sentence.formula:
            show(styled(sentence.formula, "dim"), 4)
    show()
    _show_conflicts(answer.conflicts, answer.citations)
    for citation in answer.citations:
        _show_citation(citation)
    show()


def _sentence(sentence: Sentence) -> Text:
    text = _flat(sentence.text)
    shown = styled(f"“{text}” " if sentence.origin == "quoted" else f"{text} ")
    remarks = "(inference) " * (sentence.origin == "inferred") + "(read by OCR) " * sentence.ocr
    return shown + styled(remarks, "dim") + _marks(sentence.citations)


def _marks(numbers: Sequence[int]) -> Text:
    return Text("".join(f"[{number}]" for number in numbers), "cyan")


def _show_conflicts(conflicts: Sequence[Conflict], citations: Sequence[Citation]) -> None:
    for conflict in conflicts:
        show(styled(f"Sources disagree: {conflict.about}", "yellow"))
        for number, value in zip(conflict.citations, conflict.values, strict=True):
            source = citations[number - 1].source
            later = ", the later" * (number == conflict.later)
            said = f"{_flat(value)}: {source.doc}, {source.date or 'undated'}{later} "
            show(styled(said) + _marks([number]), 2)
        show()


def _show_citation(citation: Citation) -> None:
    caption = styled(f"  {citation.caption}".rstrip(), "dim")
    show(Text.assemble((f"[{citation.id}] ", "cyan"), _place(citation.source), caption))
    row = citation.before.partition("\t")[0] if citation.kind == "table" else ""
    show(styled(f"{row} “{_flat(citation.quote, citation.columns)}”".lstrip(), "italic"), 4)


def _show_unread(unread: Sequence[Unread]) -> None:
    if unread:
        listed = ", ".join(each.doc for each in unread[:_CLOSEST])
        more = ", ..." if len(unread) > _CLOSEST else ""
        show(styled(f"Not read in full: {listed}{more} (see `stackroom status`)", "yellow"))


def _show_usage(usage: Usage) -> None:
    show(styled(f"{counted(usage.searches, 'search')}, {usage.seconds:.1f} s", "dim"))


def _show_tree(steps: Sequence[Step], step: Step, depth: int) -> None:
    scores = f"visits {step.visits}, reward {step.reward:.2f}, mean {step.value:.2f}"
    shared = ", also reached another way" * (len(step.parents) > 1)
    line = styled(f"{'*' if step.chosen else '-'} {step.query}", "bold" * step.chosen)
    show(line + styled(f"  ({step.origin}; {scores}{shared})", "not bold dim"), 2 * depth)
    if step.found:
        show(styled(shorten(step.found, 90, placeholder=" …"), "italic dim"), 2 * depth + 2)
    for child in steps:
        if child.parents[:1] == (step.id,):
            _show_tree(steps, child, depth + 1)


def _place(source: Source) -> Text:
    where = f"page {source.page}" if source.page else source.anchor
    if source.page_label and source.page_label != str(source.page):
        where = f"{where} (printed {source.page_label})"
    text = styled(f"{source.doc}, {where}" if where else source.doc, "bold")
    at_page = f"#page={source.page}" if source.page and source.path.endswith(source.doc) else ""
    text.stylize(Style(link=Path(source.path).as_uri() + at_page))
    notes = ["read by OCR"] * source.ocr + [f"also in {copy}" for copy in source.copies[:1]]
    return text + styled(f" ({'; '.join(notes)})" if notes else "", "not bold dim")


def _flat(text: str, columns: Sequence[str] = ()) -> str:
    return " ".join(labelled(text, columns, " | ").split())


def _excerpt(text: str, wanted: set[str]) -> Text:
    """The stretch with the most matched words, and those highlighted."""
    matches = list(matching_spans(text, wanted))
    starts = [0, *(text.rfind(" ", 0, max(start - 40, 0)) + 1 for start, _ in matches)]
    start = max(
        starts, key=lambda s: sum(s <= first and last <= s + _EXCERPT for first, last in matches)
    )
    end = text.find(" ", start + _EXCERPT, start + _EXCERPT + 30)
    end = end if end > 0 else start + _EXCERPT + 30
    shown = styled(text)
    for span in matches:
        shown.stylize("bold yellow", *span)
    return Text.assemble("… " * (start > 0), shown[start:end], " …" * (end < len(text)))
