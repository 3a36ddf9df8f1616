from decimal import Decimal

import pytest

from stackroom.text.conventions import conventions_of
from stackroom.text.numbers import find_numbers, parse_number
from stackroom.text.units import Amount, in_one_unit, noted_scale, setting_of


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,234,567.5", "1234567.5"),
        ("12,34,567", "1234567"),
        ("1\u202f200 or CHF 12'000.50", "1200 12000.5"),
        ("December 31,2022", "31 2022"),
        ("two hundred and six, a dozen", "206 12"),
        ("one million twenty five thousand", "1025000"),
        ("$2 trillion", "2e12"),
        ("$5mm, £3bn and 40k €", "5e6 3e9 4e4"),
        ("5 mm of rain", "5"),
        ("€1.250,50 or 1 250,50 €", "1250.5 1250.5"),
        ("2,5 Mio. € und 3 млрд", "2.5e6 3e9"),
        ("items 1,2,3 in 2018-19", "1 2 3 2018 19"),
        ("fell to -4.5%, or $-3", "-4.5 -3"),
        ("10 - 12 and A-300", "10 12 300"),
        ("$.05 a share", "0.05"),
    ],
)
def test_numbers_are_read_in_full(text, values):
    assert [number.value for number in find_numbers(text)] == list(map(Decimal, values.split()))


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("(1,042)", -1042),
        ("$ (3.5)", -3.5),
        ("1 250", 1250),
        ("45-", -45),
        ("+7%", 7),
        ("470^2", 470),
        ("1.5E+3", 1500),
        ("4th", 4),
        ("１２００．５０", 1200.5),
        ("1200,125", 1200.125),
        ("1,5E+03", 1500),
        ("12,- €", 12),
        ("24–17", None),
        ("A-300", None),
        ("2024-05-01", None),
        ("one", None),
    ],
)
def test_a_cell_is_a_number_only_as_a_whole(cell, value):
    number = parse_number(cell)
    assert (number and number.value) == value


@pytest.mark.parametrize(
    ("document", "value", "is_ambiguous"),
    [
        ("Die Kaution ist mit der Miete zu zahlen: 3.700 €", 3700, False),
        ("Rent 1.250,50 Deposit 3.700", 3700, False),
        ("The beam is of oak and weighs 3.700", 3.7, False),
        ("The deposit for the room is €3.700", 3.7, True),
        ("Deposit 3.700", 3.7, True),
        ("Deposit 3,700", 3700, False),
    ],
)
def test_the_document_decides_what_a_point_means(document, value, is_ambiguous):
    number = find_numbers(document, conventions_of([document]).decimal_mark)[-1]
    assert (float(number.value), number.is_ambiguous) == (value, is_ambiguous)


def test_periods_are_compared_in_one_unit():
    periods = [Amount(Decimal(2), unit="years"), Amount(Decimal(18), unit="months")]
    assert list(map(str, in_one_unit(periods))) == ["24 months", "18 months"]
    assert in_one_unit([Amount(Decimal(2), unit="£"), Amount(Decimal(2), unit="$")]) is None


@pytest.mark.parametrize(
    ("header", "label", "setting"),
    [
        ("2019", "Sales", ("million", "$")),
        ("2019", "Employees", (None, "")),
        ("2019", "Earnings per share", (None, "")),
        ("Change (%)", "Sales", (None, "%")),
        ("2019 £'000", "Sales", ("thousand", "£")),
    ],
)
def test_a_cell_takes_the_nearest_note(header, label, setting):
    assert setting_of(header, label, ["$ in millions, except employees"]) == setting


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


def test_a_scale_for_shares_is_not_one_for_money():
    note = ["(shares in thousands, except per share data)"]
    assert setting_of("2019", "Net income", note) == (None, "")
    assert setting_of("2019", "Diluted shares", note) == ("thousand", "")
