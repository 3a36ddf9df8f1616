"""The dates that a user gives as filters."""

import calendar
import datetime
import re

from stackroom.core.errors import InputError
from stackroom.text.dates import find_date

When = datetime.date | str | None


def last_day(when: When) -> datetime.date | None:
    return _period(when)[1] if when is not None else None


def first_day(when: When) -> datetime.date | None:
    return _period(when)[0] if when is not None else None


def _period(when: datetime.date | str) -> tuple[datetime.date, datetime.date]:
    """The first and last day of a year, a month or a day."""
    text = str(when).strip()
    if found := re.fullmatch(r"([12]\d{3})(?:-(0?[1-9]|1[0-2]))?", text):
        year, month = int(found[1]), int(found[2] or 12)
        last = datetime.date(year, month, calendar.monthrange(year, month)[1])
        return last.replace(month=int(found[2] or 1), day=1), last
    if day := find_date(text):
        return day, day
    raise InputError(
        f"{text!r} is not a date, or could be read in two ways. "
        "Write it as 2024-03-01, 2024-03 or 2024."
    )
