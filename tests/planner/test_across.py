"""Questions about many documents."""

import pytest

from tests.asking import cited_docs

OFFERS = [("Holt Cranes", "£900", "Ohio"), ("Marl Lifting", "£750", "Idaho")]
OFFERS += [("Varga Hoists", "£1,100", "Ohio")]
FILES = {
    f"{n}.txt": f"{firm} makes this offer. The price is {price}. The law of {law} applies."
    for n, (firm, price, law) in enumerate(OFFERS)
}


@pytest.fixture
def surveying(llm):
    llm.intents[""] = "English | many | none"
    llm.kind = "makes this offer"
    for firm, price, law in OFFERS:
        llm.reads(price, asked="price")
        llm.reads(firm, asked="Who")
        llm.reads("Yes" if law == "Ohio" else "No", law, asked="law")
    return llm


@pytest.mark.parametrize(
    ("survey", "expected", "cited"),
    [
        ("least | its price", ["Marl Lifting (1.txt)"], 3),
        ("sum | its price", ["£2,750"], 3),
        (
            "which | Is it under the law of Ohio?",
            ["Holt Cranes (0.txt)", "Varga Hoists (2.txt)"],
            2,
        ),
        ("count | Is it under the law of Ohio?", ["2"], 2),
        ("list | Who makes the offer?", ["Holt Cranes", "Marl Lifting", "Varga Hoists"], 3),
    ],
)
def test_each_is_read_alone_and_code_combines_them(ask, surveying, survey, expected, cited):
    surveying.each_document = f"each offer | {survey}"
    answer = ask(FILES, "Which of the offers?")
    assert (answer.status, sorted(answer.answer.split("; "))) == ("answered", expected)
    assert len(set(cited_docs(answer))) == cited
    assert "3 documents were checked" in answer.sentences[-1].text
    assert all(shown.count("Document:") == 1 for shown in surveying.shown())


def test_a_document_whose_answer_is_no_amount_is_not_passed_over_in_silence(ask, surveying):
    surveying.each_document = "each offer | sum | its price"
    surveying.reads("on request", asked="price")
    answer = ask(FILES | {"9.txt": "Tessel makes this offer. The price is on request."}, "Total?")
    assert (answer.status, answer.answer) == ("partial", "£2,750")
    assert "4 documents were checked, of which 1 gave no clear answer" in answer.sentences[-1].text


def test_a_partial_list_is_never_given_as_whole(ask, surveying):
    surveying.each_document = "each offer | count | Is it under the law of Ohio?"
    files = {f"{n}.txt": f"Firm {n} makes this offer. The law of Ohio applies." for n in range(6)}
    answer = ask(files, "How many offers?", effort="quick", doc="*.txt")
    assert (answer.status, answer.answer) == ("partial", "4 (of only 4 documents checked)")
    assert "stackroom grid questions.txt -o review.xlsx --doc '*.txt'" in answer.warnings[0]
    assert ask({}, "How many offers?").answer == "6"


def test_a_yes_from_a_document_without_the_name_is_doubted(ask, llm):
    llm.intents[""], llm.kind = "English | many | none", "makes this offer"
    llm.each_document = "each offer | which | Is it under the law of Ohio?"
    llm.reads("Yes", "law")
    assert ask(FILES, "Which offers?").status == "partial"


def test_a_new_document_is_never_missed_for_memory(stocked, surveying):
    surveying.each_document = "each offer | count | Is it under the law of Ohio?"
    assert stocked(FILES).ask("How many offers?").answer == "2"
    more = {"9.txt": "Tessel makes this offer. The law of Ohio applies."}
    assert stocked(more).ask("How many offers?").answer == "3"


def test_what_the_folder_holds_comes_from_the_register(stocked, llm):
    llm.intents["folder"] = "English | contents | none"
    files = {"a.md": "# Lease of Mill 4\n\nDate: 3 May 2019\n\nRent is due.", "b.txt": "Keys."}
    answer = stocked(files).ask("What is in this folder?")
    assert (answer.answer, llm.shown()) == ("2 documents (1 MD, 1 TXT), dated 2019", [])
    assert "Lease of Mill 4 (a.md, 2019-05-03)" in answer.sentences[0].text
    assert cited_docs(answer) == ["a.md", "b.txt"]


def test_a_table_that_is_beside_the_point_is_not_queried(ask, surveying):
    surveying.each_document = "each offer | count | Is it under the law of Ohio?"
    surveying.queries = ['SELECT "Signed" FROM t WHERE "Role" = \'Clerk\'']
    table = "| Role | Signed |\n|-|-|\n| Clerk | Ada |\n| Chair | Ben |"
    signed = (
        f"# Notes\n\n## Signatures\n\n{table}\n\n## Place\n\n{'It rained. ' * 300}Ohio flooded."
    )
    answer = ask(FILES | {"s.md": signed}, "How many are under Ohio?")
    assert {"0.txt", "2.txt"} <= set(cited_docs(answer))
    assert not surveying.asked("query")
