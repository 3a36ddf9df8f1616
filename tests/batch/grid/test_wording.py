"""What is read from questions and sentences without a model."""

import pytest

from stackroom.batch.grid.clauses import sought_by
from stackroom.batch.grid.own_date import own_date
from stackroom.batch.grid.periods import dates_in
from stackroom.batch.grid.phrasing import affirmed, answered, as_question
from stackroom.batch.grid.quantities import read_quantity
from stackroom.batch.grid.questions import load_questions
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote


def quote(text, kind="text", context=""):
    span = (0, len(text))
    place = {"id": 1, "content": 1, "sha256": "", "element": 0, "page": None, "title": ""}
    passage = Passage(span=span, context=context, text=text, kind=kind, **place)
    return Quote(passage=passage, span=span, text=text)


@pytest.mark.parametrize(
    ("question", "type"),
    [
        ("Is the licence exclusive?", "yes/no"),
        ("Force majeure clause", "yes/no"),
        ("On what date was it signed?", "date"),
        ("What is the effective date of the lease?", "date"),
        ("Until when does it run?", "date"),
        ("How many staff are there?", "number"),
        ("What was total revenue (in USD millions) for 2023?", "number"),
        ("Revenue FY2023", "number"),
        ("What is the invoice number?", "text"),
        ("Who sets the price?", "text"),
        ("What is in the arbitration clause?", "text"),
    ],
)
def test_a_type_is_inferred(question, type):
    assert load_questions([question])[0].type == type


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("What is the fee?", "The fee is X."),
        ("When was the lease signed?", "The lease was signed on X."),
        ("Who owns the mill?", "X owns the mill."),
        ("Who is responsible for repairs?", "X is responsible for repairs."),
        ("How many ships does Holt own? Count tugs too.", "Holt own X ships."),
        ("Governing law", "The Governing law is X."),
    ],
)
def test_a_question_and_its_answer_make_a_statement(question, statement):
    assert answered(as_question(question), "X") == statement


def test_a_polar_question_makes_two_statements():
    assert affirmed("Can either party assign it?") == "Either party can assign it."
    assert affirmed("Is the lease signed?", negated=True) == "The lease is not signed."


@pytest.mark.parametrize(
    "question",
    [
        "Does this supply agreement contain a change of control provision?",
        "Is there any change-in-control clause in the contract?",
        "Does it include a provision on takeovers or insolvency? Answer yes or no.",
        "Change of Control",
    ],
)
def test_a_clause_is_recognised_however_it_is_asked_for(question):
    sought = sought_by(question)
    assert "change of ownership" in sought.names and sought.binding


def test_other_questions_about_clauses():
    assert sought_by("Is the lease governed by Scots law?") is None
    assert not sought_by("Does the contract mention arbitration?").binding
    assert sought_by("Is there a clause that bans pets?").effects == ("The agreement bans pets.",)


@pytest.mark.parametrize(
    ("answer", "sentence", "expected"),
    [
        ("thirty", "Pay within thirty (30) business days.", ("30", None, "business days")),
        ("one hundred and twenty days", "For one hundred and twenty days.", ("120", None, "days")),
        ("90-day", "There is a 90-day wait.", ("90", None, "day")),
        ("$1.2", "Sales were US$1.2 billion in all.", ("1.2", "billion", "$")),
        ("EUR 3m", "A fee of EUR 3m.", ("3", "million", "€")),
        ("1.250,50", "A fee of 1.250,50 € a year.", ("1250.50", None, "€")),
        ("12 500", "A fee of CHF 12 500 payable now.", ("12500", None, "CHF")),
        ("3.5", "The margin was −3.5%.", ("-3.5", None, "%")),
        ("4,000", "There were 4,000 altogether.", ("4000", None, None)),
    ],
)
def test_a_number_keeps_its_sign_scale_and_unit(answer, sentence, expected):
    found = read_quantity(answer, quote(sentence))
    assert (str(found.figure), found.scale, found.unit) == expected


@pytest.mark.parametrize(
    ("label", "header", "caption", "expected"),
    [
        ("Sales", "2023 £m", "", ("million", "£")),
        ("Sales", "2023", "Results ($ million)", ("million", "$")),
        ("Sales", "2023", "Results (€'000)", ("thousand", "€")),
        ("Output", "2023 (MWh)", "", (None, "MWh")),
        ("Employees", "2023", "(Millions, except employees)", (None, None)),
        ("Shares held", "2023", "(In millions, except share and per share data)", (None, None)),
    ],
)
def test_a_table_gives_its_figures_their_scale(label, header, caption, expected):
    found = read_quantity("310", quote(f"{label}\t310", "table", caption), header)
    assert (found.scale, found.unit) == expected


def test_dates_are_found_as_spelt():
    text = "From the 3rd day of May, 2021 to 2023-04-30, paid 01/02/2022 or in June 2022 (1.2.3)."
    assert dates_in(text) == ["3rd day of May, 2021", "2023-04-30", "01/02/2022", "June 2022"]


@pytest.mark.parametrize(
    ("sentence", "is_own"),
    [
        ('This Lease (the "Lease") was made at Leeds on 3 May 2021 by the parties.', True),
        ("Dated: 3 May 2021", True),
        ("Contract 14 · 3 May 2021", True),
        ("This lease replaces the one dated 3 May 2021.", False),
        ("Payment shall be made on 3 May 2021.", False),
        ("Delivery date: 3 May 2021", False),
    ],
)
def test_a_document_s_own_date_is_told_from_others(sentence, is_own):
    assert own_date(sentence) == ("3 May 2021" if is_own else None)
