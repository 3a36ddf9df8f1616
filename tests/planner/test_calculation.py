from dataclasses import replace

import pytest

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.reader.amounts import Stated, with_scale
from stackroom.reader.calculation import calculate
from stackroom.planner.splitting import Split, find_list, find_split

NAMES = "Marl Bridge by Leith Mill near Quay House, let to Fenn and Fenn in 2019 and 2020."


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


def result(operation, measure, *values, polar=False):
    split = Split(
        subjects=("A", "B"), questions=(), operation=operation, measure=measure, polar=polar
    )
    found = calculate(split, [stated(v) if isinstance(v, str) else v for v in values])
    return found and found.answer


@pytest.mark.parametrize(
    ("operation", "measure", "first", "second", "answer"),
    [
        ("least", "date", "3 May 1931", "April 30, 1931", "B"),
        ("greatest", "date", "1931", "2 June 1930", "A"),
        ("least", "date", "1931", "2 June 1931", None),
        ("difference", "date", "1931", "2 June 1960", "29 years"),
        ("greatest", "number", "£900,000", "£1.2m", "B"),
        ("least", "number", "three", "12", "A"),
        ("sum", "number", "£13.1 million", "£6 million", "£19.1 million"),
        ("sum", "number", "0.1", "0.2", "0.3"),
        ("difference", "number", "4.5 m", "6 m", "1.5 m"),
        ("change", "number", "12 per cent", "9%", "-3%"),
        ("percent", "number", "200", "250", "25%"),
        ("ratio", "number", "$10", "$4", "2.5"),
        ("ratio", "number", "10", "0", None),
        ("sum", "number", "£5", "$5", None),
        ("greatest", "number", "5 km", "9 miles", None),
        ("greatest", "number", "a lot", "9", None),
        ("same", "text", "Iran", "Kerman, Iran", "yes"),
        ("same", "text", "United States", "United Kingdom", "no"),
    ],
)
def test_values_are_compared_in_code(operation, measure, first, second, answer):
    assert result(operation, measure, first, second) == answer


def test_scale_and_sign_come_from_the_source_not_the_reader():
    row = stated("236", "Staff\t(236)\t(250)", table="Costs, in thousands of pounds")
    prose = stated("1.5", "Sales were £1.5 million that year.")
    assert result("sum", "number", row, prose) == "£1.264 million"


def test_a_question_of_yes_or_no_gets_one():
    assert result("least", "date", "1931", "1960", polar=True) == "yes"
    assert result("greatest", "date", "1931", "1960", polar=True) == "no"


@pytest.mark.parametrize(
    ("question", "operation", "subjects"),
    [
        ("Which opened first, Marl Bridge or Leith Mill?", "least", "Marl Bridge|Leith Mill"),
        ("Is Marl Bridge newer than Leith Mill?", "greatest", "Marl Bridge|Leith Mill"),
        (
            "Which cost the most: Marl Bridge, Leith Mill or Quay House?",
            "greatest",
            "Marl Bridge|Leith Mill|Quay House",
        ),
        ("Is Fenn and Fenn in the same town as Leith Mill?", "same", "Fenn and Fenn|Leith Mill"),
        ("How did the rent change from 2019 to 2020?", "change", "2019|2020"),
        ("What is the sum of the loan and the grant?", "sum", "the loan|the grant"),
        ("What is the ratio of debt to equity?", "ratio", "debt|equity"),
        ("Who first owned Marl Bridge and Leith Mill?", None, None),
        ("What was the total of Fenn and Fenn?", None, None),
    ],
)
def test_comparisons_are_split(stocked, question, operation, subjects):
    with stocked({"names.txt": NAMES})._retriever() as retriever:
        split = find_split(question, retriever.view)
    assert (split and split.operation, split and "|".join(split.subjects)) == (operation, subjects)


def test_a_list_is_split_but_a_name_with_and_in_it_is_not(stocked):
    with stocked({"names.txt": NAMES})._retriever() as retriever:
        view = retriever.view
        assert find_list("Who owns Marl Bridge and Quay House?", view) == [
            "Marl Bridge",
            "Quay House",
        ]
        assert find_list("Who owns Fenn and Fenn?", view) == []


def test_a_figures_number_keeps_the_scale_on_its_axis():
    def shown(labels):
        quote = stated("27", labels).quote
        figure = replace(quote, passage=replace(quote.passage, kind="figure"))
        return with_scale(Stated(text="27", quote=figure))

    assert shown("Grants\nInsulation 27\n£ thousand") == "27 thousand"
    assert shown("Thousands of seals were seen\nCalf 27") == "27"
