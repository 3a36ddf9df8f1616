import pytest


@pytest.mark.parametrize(
    ("table", "noted"),
    [
        ("Item,2022,2021\nDebt,140676,143425", "(so it fell from 2021 to 2022)"),
        ("Item,2021,2022\nDebt,140676,143425", "(so it rose from 2021 to 2022)"),
        ("Item,FY 2021,FY 2022\nDebt,40,(60)", "(so it fell from 2021 to 2022)"),
        ("Item,2021,2022\nDebt,(40),(60)", None),
        ("Item,Budget 2021,Actual 2022\nDebt,40,60", None),
    ],
)
def test_code_says_which_way_a_figure_moved(ask, llm, table, noted):
    llm.intents["debt"] = "English | yes/no | none"
    ask({"a.csv": f"{table}\nCash,5,5"}, "Has the debt gone up?")
    (line,) = (line for line in llm.shown()[0].splitlines() if "Debt" in line)
    assert line.endswith(noted) if noted else "so it" not in line
