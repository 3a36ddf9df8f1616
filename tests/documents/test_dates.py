import datetime

import pytest

from stackroom.documents.dates import find_date


@pytest.mark.parametrize(
    "text",
    [
        "2019-03-14T10:00",
        "Dated the 14th day of March, 2019.",
        "MAR. 14, 2019",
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
