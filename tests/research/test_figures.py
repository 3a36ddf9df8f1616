"""Answers from charts, and what is said when a figure may hold the answer."""

import json

import pytest

import stackroom
from stackroom.core.settings import load_settings
from stackroom.models.installed import InstalledModels
from tests.asking import cited, cited_docs
from tests.documents.layout.charts import as_file, chart, unreadable
from tests.models.mock_server import MockServer, reply

QUESTION = "How many harbour arrivals were there at Wick?"
PRINTED = {"arrivals.pdf": as_file(chart("column"))}
MEASURED = {"arrivals.pdf": as_file(chart("column", printed=False))}
UNREAD = {"arrivals.pdf": as_file(unreadable())}


@pytest.fixture
def server(models, tmp_path):
    """It has the vision role."""
    server = MockServer()
    models.vision = InstalledModels(load_settings(tmp_path, models={"vision": server.url})).vision
    yield server
    server.stop()


def pictures_sent(server):
    return [body for _, _, body in server.requests if body]


def test_a_printed_value_is_read_and_its_citation_verifies(ask, llm, library, cli, tmp_path):
    llm.reads("58", ("Wick; Ferries: 58", "Wick had 58 ferries."))
    answer = ask(PRINTED, QUESTION)
    assert (answer.status, answer.answer) == ("answered", "58")
    assert cited(answer) == [("arrivals.pdf", "58")]
    saved = tmp_path / "answer.json"
    saved.write_text(cli("ask", QUESTION, "--json").stdout)
    assert stackroom.verify(saved, library=library.path).intact


@pytest.mark.parametrize("said", ["58", "about 58"])
def test_a_measured_value_says_about_whether_or_not_the_model_does(ask, llm, said):
    llm.reads(said, ("Wick; Ferries: about 58", f"Wick had {said} ferries."))
    answer = ask(MEASURED, QUESTION)
    assert answer.answer == "about 58"
    assert ["about 58" in sentence.text for sentence in answer.sentences] == [True]


@pytest.mark.parametrize(
    ("files", "query", "expected"),
    [
        (PRINTED, 'SELECT SUM("Ferries") FROM t', "198"),
        (MEASURED, 'SELECT SUM("Ferries") FROM t', "about 198"),
        (MEASURED, 'SELECT "Label" FROM t ORDER BY "Ferries" DESC LIMIT 1', "Leith"),
    ],
)
def test_a_chart_can_be_queried(ask, llm, files, query, expected):
    llm.intents["ferries"], llm.queries = "English | many | none", [query]
    wanted = "total of ferries" if "SUM" in query else "place with the most ferries"
    assert ask(files, f"What is the {wanted} in harbour arrivals?").answer == expected


def test_the_small_reader_is_not_trusted_with_another_categorys_value(ask, models):
    models.reader.knows("26", "Brora")
    answer = ask(PRINTED, "How many ferries were among the harbour arrivals at Wick?")
    assert (answer.status, answer.answer) == ("partial", "26")


def test_an_unread_chart_is_reported_and_shown(ask, llm, cli):
    answer = ask(UNREAD, QUESTION)
    assert (answer.status, answer.answer) == ("partial", None)
    assert "a chart that could not be fully read" in answer.sentences[0].text
    [citation] = answer.citations
    assert (citation.kind, citation.source.doc) == ("figure", "arrivals.pdf")
    assert citation.source.boxes
    assert "values of a chart" in json.dumps(json.loads(cli("status", "--json").stdout))


def test_an_unread_chart_on_another_subject_is_not_shown(ask, llm):
    answer = ask(UNREAD, "Who chairs the finance committee?")
    assert (answer.status, answer.citations) == ("not_found", ())


def test_a_vision_model_answers_unchecked_and_is_not_remembered(ask, llm, server, library):
    server.gives(reply("58."))
    ask(UNREAD, QUESTION)
    answer = library.ask(QUESTION)
    assert (answer.status, answer.answer) == ("partial", "58 (read from a picture, unchecked)")
    assert cited_docs(answer) == ["arrivals.pdf"] and not library.list_memory()
    picture, words = pictures_sent(server)[0]["messages"][0]["content"]
    assert picture["image_url"]["url"].startswith("data:image/") and QUESTION in words["text"]


@pytest.mark.parametrize("said", [reply("Not shown."), reply("The chart has", finish="length")])
def test_a_vision_model_that_cannot_tell_leaves_the_figure_to_the_user(ask, llm, server, said):
    server.gives(said)
    answer = ask(UNREAD, QUESTION)
    assert (answer.answer, cited_docs(answer)) == (None, ["arrivals.pdf"])
    assert len(pictures_sent(server)) == 1


def test_a_vision_model_is_not_asked_what_the_text_answers(ask, llm, server):
    llm.reads("58", "Wick; Ferries: 58")
    assert ask(PRINTED, QUESTION).answer == "58"
    assert server.requests == []


def test_an_interrupted_look_stops_early(ask, llm, server, models, monkeypatch):
    def interrupt(prompt, picture):
        raise KeyboardInterrupt

    monkeypatch.setattr(models.vision, "read_picture", interrupt)
    assert any("Stopped early" in warning for warning in ask(UNREAD, QUESTION).warnings)


@pytest.mark.parametrize(("reply", "value"), [("58", "58"), ("Formula: 58 + 33", "91")])
def test_a_bare_label_of_an_unread_chart_is_never_a_sure_answer(ask, llm, reply, value):
    figure = chart("grouped")
    figure.legends.clear()
    llm.intents["Wick"] = f"English | {'value' if reply == value else 'calculate'} | none"
    llm.reads(reply, "Wick")
    answer = ask({"arrivals.pdf": as_file(figure)}, QUESTION)
    assert (answer.status, answer.answer) == ("partial", value)
