"""A reader's answer as a value of the column's type, if its quote bears that out."""

import datetime
import re
from dataclasses import dataclass, replace

from stackroom.batch.grid.periods import cells_asked_for, dates_in, years_in
from stackroom.batch.grid.quantities import Quantity, in_figures, read_quantity
from stackroom.batch.grid.values import AnswerType
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase
from stackroom.reader.answers import is_usable, is_verdict
from stackroom.text.dates import find_date


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    text: str
    value: str | Quantity | datetime.date  # Text, too, for a date that names no one day.
    quote: Quote
    support: float = 1.0

    @property
    def period(self) -> set[int]:
        """The years that it is said of, as distinct from any in the answer itself."""
        return years_in(self.quote.body) - years_in(self.text)

    @property
    def shown(self) -> str:
        """A number gets the sign, scale and unit that a reader leaves out."""
        if not isinstance(value := self.value, Quantity) or years_in(self.text):
            return self.text
        unit = value.unit or ""
        figure = " ".join(filter(None, (f"{abs(value.figure):,f}", value.scale)))
        shown = f"{unit}{figure}" if unit in "£$€¥" else f"{figure}{' ' * (unit != '%')}{unit}"
        return "-" * (value.figure < 0) + shown


def typed(question: str, type: AnswerType, answer: str | None, quote: Quote) -> Fact | None:
    evidence = [quote.body, in_figures(quote.body)]
    # "Either party" does not say who the parties are.
    bare = re.sub(r"^(?i:n?either) ", "", answer or "")
    if not answer or is_verdict(answer) or not is_usable(question, bare, evidence):
        return None
    if type == "date":
        date = next((date for date in dates_in(quote.body) if _overlap(date, answer)), None)
        return dated(date, quote) if date else None
    value = _quantity(question, answer, quote) if type == "number" else answer
    return Fact(text=answer, value=value, quote=quote) if value else None


def dated(date: str, quote: Quote) -> Fact:
    return Fact(text=date, value=find_date(date) or date, quote=quote)


def _quantity(question: str, answer: str, quote: Quote) -> Quantity | None:
    header = ""
    if quote.passage.kind == "table":
        label, *_ = cells = cells_asked_for(question, quote)
        cell = next((cell for cell in reversed(cells) if _overlap(cell.text, answer)), None)
        if cell is None:
            return None
        # A footnote's number in the label must not be taken for the answer.
        quote = replace(quote, text=f"{re.sub('[0-9]', '', label.text)}\t{cell.text}")
        header = cell.header
    quantity = read_quantity(answer, quote, header)
    is_counted = question.lower().startswith("how many")
    return quantity if quantity and (quantity.may_be_a_count or not is_counted) else None


def _overlap(one: str, other: str) -> bool:
    return holds_phrase(one, other) or holds_phrase(other, one)
