import json

import pytest

from stackroom import InputError
from stackroom.memory import updating
from tests.memory.archive import FILES, HIRE, KEEPER, OWNER, in_memory


@pytest.fixture
def rejected(archive):
    archive.ask(HIRE)
    (finding,) = archive.list_memory()
    return archive.reject(finding.id, note="That is the old rate.")


def test_it_stays_listed_with_its_note(archive, rejected):
    assert archive.list_memory() == (rejected,)
    assert (rejected.valid, rejected.answer) == (False, "£1,850")
    assert rejected.reason == "it was rejected: That is the old rate"


@pytest.mark.parametrize("options", [{}, {"memory": False}, {"effort": "deep"}])
def test_that_answer_is_not_given_again(archive, rejected, options):
    assert archive.ask(HIRE, **options).answer is None
    assert archive.ask(HIRE.lower().removesuffix("?"), **options).answer is None
    assert archive.ask(OWNER, **options).answer == "Ulverne Towage"


def test_nor_by_the_chat_model_in_other_words(archive, rejected, llm):
    llm.reads("£1,850 in quillmarks")
    assert archive.ask(HIRE).answer is None


def test_nor_is_a_computed_one(stocked, llm):
    library = stocked({"a.txt": "The loan was £13. The grant was £6."})
    llm.intents["come to"] = "English | calculate | loan; grant"
    llm.reads("Formula: 13 + 6", "loan", "grant")
    question = "What do the loan and the grant come to?"
    assert library.ask(question).answer == "£19"
    library.reject(library.list_memory()[0].id)
    assert library.ask(question).answer is None


def test_other_quotes_may_still_give_it(archive, rejected, stocked):
    stocked({"bill.txt": "We paid the Patient Heron a daily hire of £1,850."})
    assert [citation.source.doc for citation in archive.ask(HIRE).citations] == ["bill.txt"]


def test_it_outlasts_an_edit_elsewhere_in_the_document_but_keeps_no_text(
    archive, rejected, stocked
):
    stocked({"charters/heron.txt": f"{FILES['charters/heron.txt']} Fuel is extra."})
    assert archive.ask(HIRE).answer is None
    assert not in_memory(archive, "quillmarks")


def test_it_never_fades_but_can_be_forgotten(archive, rejected, monkeypatch):
    monkeypatch.setattr(updating, "MAX_FINDINGS", 1)
    archive.ask(OWNER)
    archive.ask(KEEPER)
    assert archive.ask(HIRE).answer is None
    archive.forget(rejected.id)
    assert archive.ask(HIRE).answer == "£1,850"


def test_the_command_and_a_wrong_id(archive, cli):
    archive.ask(HIRE)
    with pytest.raises(InputError, match="no finding 7"):
        archive.reject(7)
    (finding,) = json.loads(cli("memory", "reject", "1", "--note", "old", "--json").stdout)[
        "findings"
    ]
    assert (finding["valid"], finding["reason"]) == (False, "it was rejected: old")


def test_a_report_that_asks_the_question_does_not_get_the_answer_either(archive, rejected):
    def found():
        sections = archive.report("The Patient Heron", outline=[HIRE], memory=False).sections
        return " ".join(step.found or "" for each in sections for step in each.tree if step.chosen)

    assert "£1,850" not in found()
    archive.forget(rejected.id)
    assert "£1,850" in found()
