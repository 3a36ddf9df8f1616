"""How one document writes numbers and dates."""

from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.text.dates import DateOrder, date_order
from stackroom.text.languages import language_of
from stackroom.text.numbers import DecimalMark, decimal_mark


@dataclass(frozen=True, slots=True, kw_only=True)
class Conventions:
    """Each is None where the document does not show it."""

    language: str | None = None
    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None


def conventions_of(texts: Sequence[str]) -> Conventions:
    language = language_of("\n".join(texts))
    return Conventions(
        language=language,
        decimal_mark=decimal_mark(texts, language),
        date_order=date_order(texts, language),
    )
