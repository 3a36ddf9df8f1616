import datetime

import pytest

from stackroom.text.dates import date_order, find_date, find_dates, parse_date


@pytest.mark.parametrize(
    "text",
    [
        "2019-03-14T10:00",
        "Dated the 14th day of March, 2019.",
        "MAR. 14, 2019",
        "this 14 th day of March 2019",
        "the Fourteenth day of March, 2019",
        "14-Mar-2019",
        "14. März 2019",
        "14 de marzo de 2019",
        "14/03/2019",
        "3/14/2019",
        "2019年3月14日",
        "01/02/2024, 30 February 2019, 14 March 2019, 2020-01-01",
    ],
)
def test_the_first_sure_date_is_found(text):
    assert find_date(text) == datetime.date(2019, 3, 14)


@pytest.mark.parametrize("text", ["01/02/2024", "March 2019", "14/03/19", "v1.14.3.2019", ""])
def test_nothing_is_guessed(text):
    assert find_date(text) is None


def test_a_year_of_two_digits_is_read_only_when_asked_for():
    (found,) = find_dates("Date: 14/03/19, ref. 1.2.3.45", short_years=True)
    assert (found.date, found.span) == (datetime.date(2019, 3, 14), (6, 14))


@pytest.mark.parametrize(
    ("others", "language", "month"),
    [
        ("13/02/2024", "English", 4),
        ("02/13/2024", None, 3),
        ("", "French", 4),
        ("", "English", None),
    ],
)
def test_the_document_decides_which_is_the_month(others, language, month):
    day = parse_date("03/04/24 09:30", date_order([others], language)).date
    assert (day and day.month) == month
