"""A number as a cell needs it: the figure as stated, with its sign, scale and unit."""

from dataclasses import dataclass, replace
from decimal import Decimal

from stackroom.core.quotes import Quote
from stackroom.reader.amounts import Stated, read_amount
from stackroom.text.numbers import find_numbers, plain
from stackroom.text.units import SCALES, is_money


@dataclass(frozen=True, slots=True)
class Quantity:
    figure: Decimal
    scale: str | None
    unit: str | None

    @property
    def may_be_a_count(self) -> bool:
        return self.unit != "%" and not is_money(self.unit or "")

    def agrees_with(self, other: "Quantity") -> bool:
        """To the precision of the rounder one, as $36.5 billion does with 36,512 million."""
        gap = abs(self._in_full(self.figure) - other._in_full(other.figure))
        signs = {each.unit for each in (self, other) if each.unit in tuple("£$€¥%")}
        return len(signs) < 2 and gap <= max(self._precision, other._precision) / 2

    def _in_full(self, figure: Decimal) -> Decimal:
        return figure * SCALES.get(self.scale or "", 1)

    @property
    def _precision(self) -> Decimal:
        return self._in_full(Decimal(1).scaleb(int(self.figure.as_tuple().exponent)))


def in_figures(text: str) -> str:
    for number in reversed(find_numbers(text)):
        if number.in_words and number.is_amount:
            text = text[: number.span[0]] + plain(number.value) + text[number.span[1] :]
    return text


def read_quantity(answer: str, quote: Quote, header: str = "") -> Quantity | None:
    """For a row, `quote` holds only its label and the answer's cell, which is under `header`."""
    passage = replace(quote.passage, columns=(*(quote.passage.columns[:1] or [""]), header))
    amount = read_amount(Stated(text=answer, quote=replace(quote, passage=passage)))
    return Quantity(amount.figure, amount.scale, amount.unit or None) if amount else None
