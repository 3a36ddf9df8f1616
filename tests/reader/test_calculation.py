from dataclasses import replace

import pytest

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.reader.amounts import Stated, with_scale
from stackroom.reader.calculation import calculate
from stackroom.reader.sameness import chance_of_same

MODELS = 0.35  # A chance that only the model gives.


def stated(answer, sentence=None, table=""):
    text = sentence or answer
    passage = Passage(
        id=hash(text),
        content=1,
        sha256="",
        element=0,
        kind="table" if table else "text",
        title="",
        span=(0, len(text)),
        page=None,
        context=table,
        text=text,
    )
    return Stated(text=answer, quote=Quote(passage=passage, span=passage.span, text=text))


def result(operation, *values):
    found = calculate(operation, "AB", [stated(v) if isinstance(v, str) else v for v in values])
    return found and found.answer


@pytest.mark.parametrize(
    ("operation", "first", "second", "answer"),
    [
        ("earliest", "3 May 1931", "April 30, 1931", "B"),
        ("latest", "1931", "2 June 1930", "A"),
        ("earliest", "1931", "2 June 1931", None),
        ("greatest", "£900,000", "£1.2m", "B"),
        ("least", "three", "12", "A"),
        ("sum", "£13.1 million", "£6 million", "£19.1 million"),
        ("average", "4.5 m", "6 m", "5.25 m"),
        ("greatest", "2 years", "eighteen (18) months", "A"),
        ("greatest", "1 year", "12 months", "A and B equally"),
        ("sum", "0.1", "0.2", "0.3"),
        ("sum", "£5", "$5", None),
        ("greatest", "5 km", "9 miles", None),
        ("greatest", "a lot", "9", None),
    ],
)
def test_values_are_compared_in_code(operation, first, second, answer):
    assert result(operation, first, second) == answer


@pytest.mark.parametrize(
    ("first", "second", "chance"),
    [
        ("£5", "£5 million", 0),
        ("£5,000 a month", "$5,000 a month", 0),
        ("£5m", "£5,000,000", 1),
        ("2 years", "24 months", 1),
        ("2 years", "25 months", 0),
        ("3 May 2020", "2020-05-03", 1),
        ("Malta", "MALTA", 1),
        ("renewable", "not renewable", MODELS),
        ("Virginia", "West Virginia", MODELS),
        ("30 days", "30 business days", MODELS),
        ("£50 a month", "£50 a year", MODELS),
        ("5 to 7 days", "5 to 9 days", MODELS),
        ("over 30 days", "under 30 days", MODELS),
        ("3 May 2020", "4 May 2020", MODELS),
    ],
)
def test_code_says_what_is_the_same_only_where_it_can_tell(llm, first, second, chance):
    llm.sameness = MODELS
    assert chance_of_same("Are they the same?", [stated(first), stated(second)], llm) == chance


def test_a_no_is_doubted_where_one_answer_only_adds_to_the_other(llm):
    trades = [stated("director"), stated("director and producer")]
    assert 0.2 < chance_of_same("The same trade?", trades, llm) < 0.5


def test_scale_and_sign_come_from_the_source_not_the_reader():
    row = stated("236", "Staff\t(236)\t(250)", table="Costs, in thousands of pounds")
    prose = stated("1.5", "Sales were £1.5 million that year.")
    assert result("sum", row, prose) == "£1,264 thousand"


def test_a_figures_number_keeps_the_scale_on_its_axis():
    def shown(labels):
        quote = stated("27", labels).quote
        figure = replace(quote, passage=replace(quote.passage, kind="figure"))
        return with_scale(Stated(text="27", quote=figure))

    assert shown("Grants\nInsulation 27\n£ thousand") == "27 thousand"
    assert shown("Thousands of seals were seen\nCalf 27") == "27"
