"""Whether several answers are the same. Code compares amounts and days, and the model words."""

from collections.abc import Sequence

from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat
from stackroom.reader.amounts import Stated, read_amount, read_day
from stackroom.text.numbers import find_numbers
from stackroom.text.terms import terms
from stackroom.text.units import in_one_unit, is_money

# Where one answer only adds words to another, the model is too ready to say that they differ.
_WITHIN = 0.3


def chance_of_same(question: str, stated: Sequence[Stated], chat: ScoringChat) -> float | None:
    """None if they do not fit the model's window."""
    if (same := _same_amounts(stated)) is not None:
        return float(same)
    day, *other_days = {read_day(each) for each in stated}
    if len({each.text.casefold() for each in stated}) == 1 or (day and day.day and not other_days):
        return 1.0
    answers = "".join(f"- {each.text}\n" for each in stated)
    messages = with_examples(__package__, "same", f"Question: {question}\n{answers}The same?")
    if chat.room(messages) <= 0:
        return None
    shortest, *others = sorted((set(terms(each.text)) for each in stated), key=len)
    is_within = all(shortest <= other for other in others)
    return max(chat.chance_of_yes(messages), _WITHIN * is_within)


def _same_amounts(stated: Sequence[Stated]) -> bool | None:
    """None unless the words beside them agree, as "a month" and "a year" do not."""
    amounts = [amount for each in stated if (amount := read_amount(each))]
    if len(amounts) < len(stated):
        return None
    if len({each.unit for each in amounts if is_money(each.unit)}) > 1:
        return False
    beside = {_words_beside(s.text, a.unit) for s, a in zip(stated, amounts, strict=True)}
    if len(beside) > 1 or not (alike := in_one_unit(amounts)):
        return None
    return len({round(each.value, 6) for each in alike}) == 1


def _words_beside(text: str, unit: str) -> frozenset[str]:
    """A range's second figure is one of them."""
    for number in find_numbers(text)[:1]:
        text = text.replace(number.text, " ", 1)
    return frozenset(terms(text)).difference(terms(unit))
