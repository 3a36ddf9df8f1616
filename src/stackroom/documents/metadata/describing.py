"""Completing what a reader knows of a document from its text, alike for every format."""

from collections.abc import Iterable
from dataclasses import replace

from stackroom.core.elements import Description, Element
from stackroom.documents.metadata.lines import Lines
from stackroom.documents.metadata.own_date import own_date
from stackroom.documents.metadata.own_title import own_title
from stackroom.text.languages import language_of

# These have fields for their title and any date, so their text is not searched for either.
_WITH_FIELDS = ("mail", "outlook", "record")
_SAMPLE_CHARACTERS = 2_000


def describe(known: Description, format: str, elements: Iterable[Element]) -> Description:
    lines = Lines(elements)
    language = language_of("\n".join(line.text for line in lines.first_page)[:_SAMPLE_CHARACTERS])
    if language is None:  # A cover has too few words to tell.
        prose = "\n".join(line.text for line in lines.all if line.is_prose)
        language = language_of(prose[:_SAMPLE_CHARACTERS])
    if format in _WITH_FIELDS:
        return replace(known, language=language)
    date = own_date(lines) or known.date
    return replace(
        known,
        title=own_title(known.title, lines),
        date=date,
        date_from="text" if date else None,
        language=language,
    )
