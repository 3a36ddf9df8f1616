"""The date that a document gives itself."""

import datetime
import re
from collections.abc import Sequence

from stackroom.text.dates import find_date

_PERIOD_END = re.compile(r"\b(?:ended|ending|as [ao][tf])\b.{0,20}?\d{4}(?:-\d\d-\d\d)?", re.I)


def own_date(texts: Sequence[str]) -> datetime.date | None:
    """The end of the period that it covers counts only for want of another."""
    without_periods = (_PERIOD_END.sub("", text) for text in texts)
    return next(filter(None, map(find_date, [*without_periods, *texts])), None)
