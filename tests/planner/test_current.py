"""The fact that holds, where documents of different dates differ."""

import pytest

from tests.asking import cited_docs, mail
from tests.files import pdf

FAIR = {
    "1.eml": mail("Mon, 06 Jan 2020", "Book fair", "The book fair is on 9 June 2020."),
    "2.eml": mail(
        "Mon, 03 Feb 2020",
        "Re: Book fair",
        "The hall is taken, so it slips to 7 July.\n\n> The book fair is on 9 June 2020.",
    ),
}


def teach(models, *values):
    for value in values:
        models.reader.knows(value)
        if models.reading_chat:
            models.reading_chat.reads(value)


@pytest.mark.parametrize("read_first", [("9 June 2020", "7 July"), ("7 July", "9 June 2020")])
def test_the_later_mail_wins_and_both_are_cited(ask, models, llm, read_first):
    teach(models, *read_first)
    answer = ask(FAIR, "When is the book fair?")
    assert (answer.status, answer.answer) == ("answered", "7 July")
    assert cited_docs(answer) == ["1.eml", "2.eml"]
    assert answer.sentences[-1].formula == "9 June 2020 → 7 July"
    assert answer.conflicts[0].later == 2


@pytest.mark.parametrize("verdict", ["earlier", "separate"])
def test_the_earlier_stands_if_it_was_asked_for_or_is_not_changed(ask, models, llm, verdict):
    teach(models, "9 June 2020", "7 July")
    llm.verdict = verdict
    answer = ask(FAIR, "When is the book fair?")
    assert (answer.answer, cited_docs(answer)) == ("9 June 2020", ["1.eml"])


def test_the_small_reader_shows_both_and_is_not_sure(ask, models):
    teach(models, "9 June 2020", "7 July")
    answer = ask(FAIR, "When is the book fair?")
    assert (answer.status, sorted(cited_docs(answer))) == ("partial", ["1.eml", "2.eml"])


def test_an_amendment_changes_only_its_own_contract(ask, models, llm):
    def contract(firm, price):
        return pdf(["14 June 2021", "", "", f"Made with {firm}.", f"The price is {price}."])

    files = {
        "roof.pdf": contract("Holt Roofing", "£480"),
        "boiler.pdf": contract("Marl Heating", "£210"),
        "wall.pdf": pdf(
            ["14 June 2021", "", "", "Contract W-204, Varga Ltd.", "The price is £70."]
        ),
        "more.pdf": pdf(["9 May 2022", "", "", "Under W-204, the price is now £95."]),
        "note.pdf": pdf(["9 May 2022", "", "", "As agreed with Holt, the price is now £550."]),
    }
    teach(models, "£480", "£210", "£550", "£70", "£95")
    assert ask(files, "What is the price with Marl Heating?").answer == "£210"
    assert ask({}, "What is the price with Holt Roofing?").answer == "£550"
    assert ask({}, "What is the price with Varga Ltd?").answer == "£95"


def test_an_exhibit_number_ties_no_two_contracts(ask, models, llm):
    files = {
        "a.md": "Dated 14 June 2021\n\nEX-10.2, with Holt Roofing. The price is £480.",
        "b.md": "Dated 9 May 2022\n\nEX-10.2, with Marl Heating. The price is £210.",
    }
    teach(models, "£480", "£210")
    assert cited_docs(ask(files, "What is the price with Holt Roofing?")) == ["a.md"]


def test_a_later_contract_does_not_amend_a_stranger(ask, models, llm):
    files = {
        "a.md": "# Roofing contract\n\nDated 14 June 2021\n\nThe price is £480.",
        "b.md": "# Heating order\n\nDated 9 May 2022\n\nThe price is £210.",
    }
    teach(models, "£480", "£210")
    answer = ask(files, "What is the price?")
    assert (answer.status, answer.answer, cited_docs(answer)) == (
        "partial",
        "£480",
        ["a.md", "b.md"],
    )


def test_a_later_remark_is_no_revision_of_a_figure(ask, models, llm):
    remark = "the fair's organisers would have made a good profit had it not been for all the rain"
    files = {
        "1.eml": mail("1 Jun 2020", "Book fair", "The result of the book fair was 46 sales."),
        "2.eml": mail("8 Jun 2020", "Book fair", f"The result of the book fair is that {remark}."),
    }
    teach(models, "46 sales", remark)
    answer = ask(files, "What was the result of the book fair?")
    assert len(llm.shown()) > 1
    assert not any(sentence.formula for sentence in answer.sentences)
