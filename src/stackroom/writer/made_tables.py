"""The tables that a report puts together from its own findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stackroom.core.quotes import Quote
from stackroom.core.results import ExhibitOrigin
from stackroom.models.roles import Models
from stackroom.retrieval.languages import conventions_in
from stackroom.retrieval.view import View
from stackroom.text.dates import find_dates
from stackroom.writer.claims import Claim
from stackroom.writer.quoting import stands_alone

_LEAST_EVENTS = 3


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class MadeTable:
    """An exhibit before its quotes are given numbers."""

    origin: ExhibitOrigin
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Entry, ...], ...]


def timeline(
    claims: Sequence[Claim], view: View, models: Models
) -> tuple[tuple[Entry, Entry], ...]:
    """A row for each sentence that gives a sure month and year, in order of time."""
    events = {
        day: (Entry(text), Entry(claim.shown, claim.quotes))
        for claim, day, text in _dated(claims, view)
        if claim.origin != "quoted" or stands_alone(claim.quotes[0], models)
    }
    return tuple(events[day] for day in sorted(events)) if len(events) >= _LEAST_EVENTS else ()


def _dated(claims: Sequence[Claim], view: View) -> Iterator[tuple[Claim, tuple[int, ...], str]]:
    """Last first, so that the first sentence on a day stands for it."""
    for claim in reversed(claims):
        order = conventions_in(claim.quotes[0].passage.content, view).date_order
        for date in find_dates(claim.text, order)[:1]:
            day, *others = date.days
            if day.year and day.month and not others and claim.origin != "computed":
                yield claim, (day.year, day.month, day.day or 0), date.text
