"""The model writes the arithmetic, and code works it out."""

import pytest

from stackroom.models.runtimes.gbnf import follows
from stackroom.reader.formulas import formula_grammar

TABLE = "Results (£ thousand)\n\nItem,2023,2024\nSales,1200,1500\nProfit,(300),450\nMargin (%),4,6"


@pytest.fixture
def computed(ask, llm):
    def compute(text, formula, name="a.txt", asked=""):
        llm.intents["Work"] = "English | calculate | sales"
        llm.reads(f"Formula: {formula}", "ales")
        return ask({name: text}, f"Work out the sales figure{asked}")

    return compute


@pytest.mark.parametrize(
    ("text", "formula", "expected"),
    [
        ("Sales were $0.9 trillion, then $1.2 trillion.", "(1.2 - 0.9) / 0.9 * 100", "33.33%"),
        ("Sales were $5mm and $750,000.", "5 + 750,000", "$5.75 million"),
        ("Sales staff grew from twenty-five to forty.", "40 - 25", "15"),
        ("Sales were 1.250,50 € a month.", "1.250,50 * 12", "€15,006"),
        ("Sales were £800, of which 15% is tax.", "800 * 15", "£120"),
        ("Sales were £800, of which 15% is tax.", "800 * 15 / 100", "£120"),
        ("Sales of £800 will rise by 15%.", "800 * (1 + 15)", "£920"),
        ("Sales took 2 years, and then 18 months.", "2 + 18", "42 months"),
        ("Sales were £900 a quarter.", "900 / 3 * 12", "£3,600"),
        ("Sales were £800 and $15.", "800 + 15", None),
        ("Sales were £800.", "800 - 450", None),
        ("Sales were £800 and £0.", "800 / 0", None),
        ("Sales were £400.25 and £50.25.", "400.25 + 50.25", "£450.50"),
        ("Sales were £1.2 million and £4,000.", "1.2 + 4,000", "£1.204 million"),
        ("Sales rose 15% to £15 million, from £13 million.", "15 - 13", "£2 million"),
        ("Sales went from £80 to £90, at 80% of plan.", "(90 - 80) / 80 * 100", "12.5%"),
        ("Sales were £800, with £15 off and 15% tax.", "800 * 15", "£120"),
        ("Sales were £800, and costs £200.", "100 * (200 / 800)", "25%"),
    ],
)
def test_prose_keeps_its_units_and_scales(computed, text, formula, expected):
    assert computed(text, formula).answer == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1500 - 1200", "£300 thousand"),
        ("(1200 + 1500) / 2", "£1,350 thousand"),
        ("450 / 1500 * 100", "30%"),
        ("450 - 300", "£750 thousand"),
        ("450 - (300)", "£750 thousand"),
    ],
)
def test_cells_keep_their_signs_and_the_tables_scale(computed, formula, expected):
    assert computed(TABLE, formula, "a.csv").answer == expected


@pytest.mark.parametrize(
    ("text", "formula", "asked", "expected"),
    [
        ("Sales were £800.", "800 * 15", " at 15%", "£120"),
        ("Sales were £800.", "800 * (1 + 15)", " after a rise of 15%", "£920"),
        ("Sales were £800.", "800 * 15 / 100", " at 15%", "£120"),
        ("Sales tax is 15%.", "2500 * 15", " on £2,500", "£375"),
    ],
)
def test_the_questions_numbers_keep_their_units(computed, text, formula, asked, expected):
    assert computed(text, formula, asked=asked).answer == expected


def test_each_operand_cites_its_cell(computed):
    answer = computed(TABLE, "1500 - 1200", "a.csv")
    (sentence,) = answer.sentences
    assert (answer.status, sentence.formula) == ("answered", "1500000 - 1200000 = 300000")
    assert [answer.citations[o.citation - 1].quote for o in sentence.operands] == ["1500", "1200"]


def test_an_ambiguous_number_is_said_to_be(computed):
    answer = computed("Sales for the month are €1.250 in all.", "1.250 * 12")
    assert answer.status == "partial"
    assert "may mean 1,250" in answer.warnings[0]


def test_the_grammar_admits_only_the_evidences_numbers():
    rules = f"root ::= formula{formula_grammar({'1,200': [], '45': []}, 'over 18 months')}"
    assert follows("(1,200 - 45) * 18", rules)
    assert not any(follows(each, rules) for each in ("1,200 - 46", "1,200", "(45 + 45"))


def test_facts_followed_by_a_refusal_are_no_answer(ask, llm):
    llm.reads("Not stated. Search: more", "Sales")
    assert ask({"a.txt": "Sales rose."}, "What were the sales?").status == "not_found"


def test_one_figure_that_is_plainly_stated_is_not_made_into_a_formula(ask, llm):
    llm.intents["cost"] = "English | calculate | cost of the repair"
    llm.reads("£7,200")
    answer = ask({"a.txt": "The repair cost £7,200."}, "What did the repair cost?")
    assert (answer.status, answer.answer) == ("answered", "£7,200")
    assert ["a formula" in request for request in llm.shown()] == [False]


@pytest.mark.parametrize("formula", ["800 * 1", "800 / 1", "800 / 1 * (1 * 1)"])
def test_a_figure_times_one_is_no_calculation(computed, formula):
    answer = computed("Sales were £800, and costs £300.", formula)
    assert not any(sentence.origin == "computed" for sentence in answer.sentences)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Sales were £800 when the till shut at 17:45.", "800 + 45"),
        ("Sales were £800, on invoice INV-2024-0071.", "800 + 71"),
        ("Sales were £1.35 million, as note 9 says.", "1.35 + 9"),
        ("Sales were £1.35 million, from 9 million visits.", "1.35 * 9"),
    ],
)
def test_a_time_a_code_or_a_stray_number_is_not_added_to_a_sum(computed, text, formula):
    assert not any(sentence.origin == "computed" for sentence in computed(text, formula).sentences)


def test_a_formula_is_no_sure_answer_against_a_figure_that_is_stated(ask, llm):
    llm.intents["share"] = "English | calculate | tenants"
    llm.reads("Formula: 54 / 73 * 100", "tenants", asked="a formula")
    llm.reads("73%")
    llm.trust = 0.6
    files = {"a.txt": "The share of tenants who were insured was 73%, and 54% claimed."}
    answer = ask(files, "What share of tenants were insured?")
    assert (answer.status, answer.answer) == ("partial", "73%")
    assert "a formula" in llm.shown()[-1]


@pytest.mark.parametrize(
    ("formula", "asked", "expected"),
    [("800 * 3 / 4", "", "£800"), ("800 / 4 * 12", "", "£800"), ("800 * 15", " at 15%", "£120")],
)
def test_a_figure_of_the_right_period_is_not_converted(computed, llm, formula, asked, expected):
    llm.converts = False
    assert computed("Sales were £800.", formula, asked=asked).answer == expected


def test_how_two_figures_compare_is_explained_and_not_divided(ask, llm):
    llm.intents["compare"] = "English | calculate | rate 2021; rate 2022"
    llm.in_words = ["compare"]
    llm.reads(None, "The rate was")
    text = "The rate was 4% in 2022, and 16% in 2021."
    answer = ask({"a.txt": text}, "How does the rate in 2022 compare with 2021?")
    assert answer.answer == text
    assert not any("a formula" in request for request in llm.shown())


@pytest.mark.parametrize("named", ["FY2022", "PP&E"])
def test_a_year_or_a_term_in_an_operand_does_not_lead_to_another_firm(ask, llm, named):
    llm.intents["Work"] = f"English | calculate | {named} stock; sales"
    files = {
        "varga.md": "# Varga Press\n\nSales were £800.\n\nGoods on hand were £200.",
        "holt.md": f"# Holt Cranes\n\n{'The year went well. ' * 200}\n\n{named} stock was £999.",
    }
    ask(files, f"Work out the {named} stock over sales for Varga Press")
    assert llm.shown()
    assert not any("999" in request for request in llm.shown())
