import pytest

TABLE = """Flour by mill, in tonnes

Month,Marl,Leith,All mills
January,90,"1,200","1,290"
February,310,45,355
March,310,(7),303
Total,710,"1,238","1,948"
"""


@pytest.fixture
def ask(stocked):
    library = stocked({"flour.csv": TABLE})
    return lambda question: library.ask(question, memory=False)


@pytest.mark.parametrize(
    ("question", "answer", "formula"),
    [
        ("Which month had the most flour at Leith?", "January", "1200 > 45"),
        ("Which month had the least flour at Leith?", "March", "-7 < 45"),
        ("Which mill had the most flour in February?", "Marl", "310 > 45"),
    ],
)
def test_the_extreme_of_a_column_or_a_row_is_computed(ask, question, answer, formula):
    found = ask(question)
    assert (found.status, found.answer) == ("answered", answer)
    assert found.sentences[-1].formula == formula


@pytest.mark.parametrize(
    "question",
    [
        "Which month had the most flour at Marl?",  # Two tie.
        "Which month had the most flour at Leith in 1999?",
        "Which month had the second highest flour at Leith?",
        "Which month had the most flour at Leith, apart from January?",
        "Which month had the most rain?",
    ],
)
def test_nothing_is_computed_where_the_table_does_not_decide_it(ask, question):
    assert ask(question).answer is None
