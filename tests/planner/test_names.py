"""Which words of a question choose its documents, and which are searched for."""

from tests.asking import FILLER, cited_docs


def test_a_name_that_no_document_has_is_no_slip_for_an_ordinary_word(ask, llm):
    llm.reads("40 crowns")
    files = {"a.txt": "The plan costs 40 crowns over a year."}
    assert ask(files, "What does the plan cost?").status == "answered"
    assert ask({}, "What does the COVER plan cost?").status == "not_found"


def test_a_name_in_lower_case_is_known_whole_though_half_of_it_is_ordinary(ask, llm):
    files = {
        "1.txt": "These terms were agreed with Silver Quillon Ltd. Its fee in silver is 40 crowns.",
        "2.txt": "These terms were agreed with Oda Fenn. Its fee in silver is 70 crowns.",
    }
    llm.reads("70 crowns")
    llm.reads("40 crowns")
    assert ask(files, "what is the fee of silver quillon").answer == "40 crowns"
    assert "mentions silver quillon" in llm.shown()[0].partition("\n")[0]


def test_a_firm_typed_in_capitals_is_not_taken_for_initials(ask, llm):
    files = {
        "tessel.md": "# Tessel\n\nAt Tessel the margin was 12 crowns.",
        "varga.md": "# Varga\n\nAt Varga the Gross Margin was 30 crowns.",
    }
    llm.reads("30 crowns")
    llm.reads("12 crowns")
    assert "varga.md" not in cited_docs(ask(files, "What was the Gross Margin at TESSEL?"))


def test_a_term_that_only_another_firm_abbreviates_does_not_bring_in_its_report(ask, llm):
    llm.intents["ROI"] = "English | explain | Tessel"
    files = {"tessel.md": "# Tessel\n\nThe return fell as the yard was shut."}
    files["varga.md"] = (
        "# Varga\n\n" + "The year was calm. " * 200 + "\n\nOur ROI fell in the flood."
    )
    ask(files, "Why did ROI fall at Tessel?")
    assert not any("varga.md" in shown for shown in llm.shown())


def test_a_term_on_the_first_page_of_a_named_report_is_still_searched_for(ask, llm, models):
    asked, score = [], models.reranker.score
    models.reranker.score = lambda query, texts: asked.append(query) or score(query, texts)
    files = {"tessel.md": "# Tessel\n\nThe Core Yield was 12 crowns.\n\nThe yard is shut."}
    ask(files | FILLER, "What was the Core Yield at Tessel in FY2022?")
    assert asked[0] == "What was the Core Yield at in 2022?"
