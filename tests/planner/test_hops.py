"""Questions that describe something, whose name is looked up first."""

import pytest

from tests.asking import chosen, cited_docs

FATHER = {
    "ivo.md": "# Ivo Marl\n\nIvo Marl was born in Leith. His father was Teo Quill.",
    "teo.md": "# Teo Quill\n\nTeo Quill was born in Tarvin.",
}
BORN = "In which town or place was Ivo Marl's father born?"


@pytest.fixture
def father(ask, models, llm):
    llm.descriptions = ["Ivo Marl's father"]
    models.reader.knows("Teo Quill", "His father", asked="name of Ivo")
    return lambda files=FATHER: ask(files, BORN)


def test_the_last_step_is_read_and_judged_without_the_quote_that_gave_its_name(father, llm):
    llm.reads("Tarvin", asked="Teo Quill")
    answer = father(FATHER | {"ivo.md": "# Ivo Marl\n\nHis father was Teo Quill."})
    assert (answer.status, cited_docs(answer)) == ("answered", ["ivo.md", "teo.md"])
    [judged] = llm.asked("judge")
    assert "was Teo Quill born?" in judged
    assert "father" not in judged


def test_an_answer_may_have_the_name_on_the_way_in_it(father, llm):
    llm.reads("Teo Quill House", asked="Teo Quill")
    answer = father(FATHER | {"teo.md": "# Teo Quill\n\nTeo Quill was born at Teo Quill House."})
    assert (answer.status, answer.answer) == ("answered", "Teo Quill House")


def test_an_answer_from_the_first_steps_passage_is_not_sure(father, llm):
    llm.reads("Leith", asked="father")
    answer = father()
    assert (answer.status, answer.answer) == ("partial", "Leith")


def test_a_description_inside_another_is_looked_up_first(ask, models, llm, monkeypatch):
    files = {
        "ivo.md": "# Ivo Marl\n\nHis father was Teo Quill.",
        "teo.md": "# Teo Quill\n\nThe home town of Teo Quill is Tarvin.",
        "tarvin.md": "# Tarvin\n\nThe river Esk flows through Tarvin.",
    }
    pointed = iter(
        ["the home town of Ivo Marl's father", "Ivo Marl's father", "the home town of Teo Quill"]
    )
    reply = llm._reply
    monkeypatch.setattr(
        llm,
        "_reply",
        lambda task, *rest: next(pointed, "") if task == "describe" else reply(task, *rest),
    )
    models.reader.knows("Teo Quill", "His father", asked="name of Ivo")
    models.reader.knows("Tarvin", "home town", asked="town of Teo")
    llm.reads("Esk", asked="through Tarvin")
    answer = ask(files, "What river flows through the home town of Ivo Marl's father?")
    assert (answer.answer, cited_docs(answer)) == ("Esk", list(files))


def test_a_description_may_open_the_question(ask, models, llm):
    files = {"a.txt": "Holt Mutual insures the mill.", "b.txt": "Holt Mutual was sold in 1990."}
    llm.descriptions = ["the firm that insures the mill"]
    models.reader.knows("Holt Mutual", "insures", asked="name of")
    llm.reads("1990", asked="Holt Mutual was")
    assert ask(files, "The firm that insures the mill was sold when?").answer == "1990"


def test_an_adjective_is_not_taken_for_the_name(ask, models, llm):
    llm.descriptions = ["the term slack water"]
    models.reader.knows("Danish slang", asked="name of")
    llm.reads("sailors")
    files = {"a.txt": "The term slack water is Danish slang. It began among sailors."}
    answer = ask(files, "who first came up with the term slack water")
    assert [origin for origin, _ in chosen(answer)] == ["question"]
    assert not any("Danish" in step.query for step in answer.tree)


def test_a_choice_between_two_titles_is_shown_both(ask, llm):
    files = {
        "a.md": "# Oda Fenn\n\nShe was a novelist, and was educated at home.",
        "b.md": "# Ivo Marl\n\nHe went to school in Leith.",
    }
    llm.reads("Ivo Marl", "educated at home", "school in Leith")
    answer = ask(files, "Which novelist was educated at school, Oda Fenn or Ivo Marl?")
    assert (answer.answer, len(llm.shown())) == ("Ivo Marl", 1)


def test_the_small_readers_answer_to_a_last_step_is_offered_in_doubt(father, models, llm):
    models.reader.knows("Tarvin", asked="was Teo Quill")
    answer = father()
    assert (answer.status, answer.answer) == ("partial", "Tarvin")
    llm.trust = 0.01
    assert father().answer is None


def test_two_passages_that_one_name_links_and_that_hold_the_whole_question_are_read_at_once(
    ask, llm
):
    files = {
        "band.md": "# Slack Water\n\nSlack Water is a folk band with seven members.",
        "duo.md": "# Neap\n\nNeap is the first offshoot of Slack Water.",
    }
    llm.reads("seven", "first offshoot", "seven members")
    answer = ask(files, "How many members has the folk band whose first offshoot is Neap?")
    assert (answer.status, answer.answer) == ("answered", "seven")
    assert (len(llm.shown()), llm.asked("describe")) == (1, [])
