import pytest

from stackroom.core.terms import key_terms
from stackroom.planner.descriptions import described_in, innermost


def described(question, evidence):
    found = described_in(question, evidence, dict.fromkeys(key_terms(question), 1.0))
    return found and found.named(f"[{found.words}]")


@pytest.mark.parametrize(
    ("marked", "evidence"),
    [
        ("When was [the firm that insures Mill 4] founded?", "Wrenlow insures Mill 4."),
        ("Who owns [the vessel that broke the cable]?", "The Wren broke the cable."),
        ("Where did [Oda Fenn's partner] study?", "Oda Fenn is in partnership with Ivo Marl."),
        ("Who is [Fenn's partner] married to?", "Fenn's partner is Marl."),
        ("Who heads the owner of [the tenant of Shed 9]?", "Shed 9 has Holt for tenant."),
        ("Who is mayor of [the town where Fenn was born]?", "Leith is the home town of Fenn."),
        ("When did [the auditor of Holt] resign?", "Holt's auditor, Marl, is to resign."),
        ("[The clerk handling INV-71] reports to whom?", "Marl is handling INV-71."),
        ("In [the year that Holt closed], who was chair?", "Holt closed in 1931."),
    ],
)
def test_a_description_ends_where_its_grammar_or_the_evidence_does(marked, evidence):
    assert described(marked.replace("[", "").replace("]", ""), evidence) == marked


@pytest.mark.parametrize(
    "question",
    [
        "Who owns the mill?",
        "Who is the owner of Mill 4?",
        "What is the name of Fenn's partner?",
        "What was Holt's net income in 2022?",
        "When did the Port of Hull open?",
        "",
    ],
)
def test_a_plain_question_has_none(question):
    assert innermost(question) is None
    assert described(question, question) is None


def test_evidence_about_something_else_names_nothing():
    assert described("When was the firm that insures Mill 4 founded?", "It rained.") is None


def test_with_no_evidence_it_runs_to_the_end_of_its_clause():
    found = innermost("The firm that insures the mill, what does it charge?")
    assert found.question == "What is the name of the firm that insures the mill?"
