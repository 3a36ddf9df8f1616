import re
from decimal import Decimal

import pytest

from stackroom.core.numbers import DIGITS, from_digits, from_words, noted_scale


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,234,567.5", ["1234567.5"]),
        ("12,34,567", ["1234567"]),
        ("1\u202f200", ["1200"]),
        ("December 31,2022", ["31", "2022"]),
    ],
)
def test_digits_are_read_with_their_separators(text, values):
    assert [from_digits(found) for found in re.findall(DIGITS, text)] == list(map(Decimal, values))


@pytest.mark.parametrize(
    ("spelt", "value"),
    [("two hundred and six", 206), ("a dozen", 12), ("one million twenty five thousand", 1025000)],
)
def test_words_are_added_up(spelt, value):
    assert from_words(spelt.split()) == value


@pytest.mark.parametrize(
    ("text", "anywhere", "in_table"),
    [
        ("Sales (in Millions)", "million", "million"),
        ("Sales, £bn", "billion", "billion"),
        ("CHF million", "million", "million"),
        ("£'000", "thousand", "thousand"),
        ("Units (000s)", "thousand", "thousand"),
        ("Thousands of visitors", None, "thousand"),
        ("Sales of $5 million", None, None),
        ("CHF 12'000", None, None),
    ],
)
def test_a_note_gives_its_scale(text, anywhere, in_table):
    assert noted_scale(text) == anywhere
    assert noted_scale(text, in_table=True) == in_table
