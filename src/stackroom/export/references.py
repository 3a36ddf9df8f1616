"""How sources, dates and quotes are put to a reader."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from stackroom.core.passages import labelled
from stackroom.core.results import Citation, Source
from stackroom.export.figure_words import figure_words
from stackroom.export.paper import Note

_SLIDES = (".pptx", ".ppt", ".odp")
_FOLDERS = re.compile(
    r"""(?<![^\s'"`“‘(\[=,])(?:file://)?(?:[A-Za-z]:[\\/]|\\\\|~?/)
        (?:[^\s\\/](?:[^\\/\n:;"]*[^\s\\/])?[\\/]+)+""",
    re.VERBOSE,
)


def without_folders(text: str) -> str:
    """Absolute paths cut to their last name, which says nothing of the author's machine."""
    return _FOLDERS.sub("", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def dated(date: datetime.date) -> str:
    return f"{date.day} {date:%B} {date.year}"


def place(source: Source) -> str:
    if source.page is None:
        return "" if source.anchor in (None, "text") else str(source.anchor)
    unit = "slide" if source.doc.lower().endswith(_SLIDES) else "page"
    if source.page_label and source.page_label != str(source.page):
        return f"{unit} {source.page_label} (no. {source.page} in the file)"
    return f"{unit} {source.page}"


def documents_of(notes: Iterable[Note]) -> list[str]:
    """Each once, with its date."""
    return list(
        dict.fromkeys(
            f"{note.doc} ({dated(note.source.date)})" if note.source.date else note.doc
            for note in notes
        )
    )


def short_name(note: Note, notes: Iterable[Note]) -> str:
    """Its document without the folders, unless another that is cited has the same name."""
    name = note.doc.rpartition("/")[2]
    namesakes = {each.doc for each in notes if each.doc.rpartition("/")[2] == name}
    return name if len(namesakes) == 1 else note.doc


def quotation(text: str, columns: Sequence[str] = ()) -> str:
    return f"“{labelled(text, columns, ' | ').strip()}”" if text.strip() else "A picture."


def _cited_words(citation: Citation) -> str:
    """A cell means little without the name of its row."""
    row = citation.before.partition("\t")[0].strip() if citation.kind == "table" else ""
    return f"{row} – " * bool(row) + quotation(citation.quote, citation.columns)


def note(citation: Citation, doc: str, statements: str) -> Note:
    """`statements` is the text of whatever cites it."""
    source = citation.source
    remarks = [dated(source.date)] if source.date else []
    cited = Note(
        id=citation.id,
        doc=doc,
        place=place(source),
        remarks="; ".join(remarks + ["read by OCR"] * source.ocr),
        caption=citation.caption.rstrip(".: "),
        quote=_cited_words(citation),
        before=_in_a_line(citation.before),
        exact=labelled(citation.quote, citation.columns, " | "),
        after=_in_a_line(citation.after),
        source=source,
    )
    if citation.kind != "figure":
        return cited
    words = figure_words(citation, statements)
    quote = f"A figure: “{words}”" if words else "A figure."
    return replace(cited, quote=quote, before="", exact="", after="")


def _in_a_line(text: str) -> str:
    return re.sub(r"\t+", " | ", text)
