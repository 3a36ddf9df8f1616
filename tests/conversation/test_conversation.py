import json

import pytest
from click.testing import CliRunner

from stackroom import Conversation, InputError
from stackroom.cli import main
from stackroom.conversation.followups import resolve
from stackroom.conversation.referents import Turn
from tests.memory.archive import FILES, HIRE, OWNER, teach
from tests.stand_ins import ScriptedChat

SHIP = Turn("What was the name of the ship that mended the cable?", "Long Meridian")
RATE = Turn("What was the daily hire for the Sable Wren in 2024?", "£2,300")
HEAD = Turn("Who directs the Carrowmede Institute?", "Ilse Varrowden")
FIRM = Turn("Who owns the Sable Wren?", "Ulverne Towage Ltd")
COST = Turn("What did the cable repair cost?", "£1.62 million")
MADE = Turn("How much did Petrel generate in October 2024?", "351 MWh")
SITE = Turn("Where was Oda Fenn born?", "Leith")
DATE = Turn("When was the Marl Bridge opened?", "4 May 1931")
SAND = Turn("How deep was the sand at station B3?", "0.4 m")
SALE = Turn("Who bought Ulverne?", "Harrowgill")
STAFF = Turn("What were the staff costs in 2023?", "£236,000")


def no_model():
    raise AssertionError("the model was asked")


@pytest.mark.parametrize(
    ("last", "followup", "whole"),
    [
        (SHIP, "Who owns it?", "Who owns Long Meridian?"),
        (SHIP, "And who is its master?", "Who is Long Meridian's master?"),
        (SHIP, "Who built that ship?", "Who built Long Meridian?"),
        (SHIP, "When did the Trust hire it?", "When did the Trust hire Long Meridian?"),
        (RATE, "Who owns it?", "Who owns the Sable Wren?"),
        (RATE, "And in 2023?", "What was the daily hire for the Sable Wren in 2023?"),
        (RATE, "2022?", "What was the daily hire for the Sable Wren in 2022?"),
        (RATE, "What about the Heron?", "What was the daily hire for the Heron in 2024?"),
        (RATE, "And for the Heron in 2023?", "What was the daily hire for the Heron in 2023?"),
        (RATE, "And the weekly hire?", "What was the weekly hire for the Sable Wren in 2024?"),
        (RATE, "What about its owner?", "What about the Sable Wren's owner?"),
        (HEAD, "when was she born?", "When was Ilse Varrowden born?"),
        (HEAD, "What is her salary?", "What is Ilse Varrowden's salary?"),
        (HEAD, "Who appointed her?", "Who appointed Ilse Varrowden?"),
        (HEAD, "When did she take her post?", "When did Ilse Varrowden take her post?"),
        (HEAD, "When was it founded?", "When was the Carrowmede Institute founded?"),
        (HEAD, "When did she join it?", "When did Ilse Varrowden join the Carrowmede Institute?"),
        (FIRM, "Who bought them?", "Who bought Ulverne Towage Ltd?"),
        (FIRM, "Where is that company based?", "Where is Ulverne Towage Ltd based?"),
        (FIRM, "And in 2020?", "Who owns the Sable Wren in 2020?"),
        (COST, "Who paid for it?", "Who paid for the cable repair?"),
        (COST, "How long did it take?", "How long did the cable repair take?"),
        (COST, "What about the survey?", "What did the survey cost?"),
        (MADE, "And Fulmar?", "How much did Fulmar generate in October 2024?"),
        (MADE, "and in november?", "How much did Petrel generate in November 2024?"),
        (MADE, "What about May 2023?", "How much did Petrel generate in May 2023?"),
        (SITE, "When did he die?", "When did Oda Fenn die?"),
        (SITE, "Who else lived there?", "Who else lived in Leith?"),
        (SITE, "And when?", "When was Oda Fenn born?"),
        (SALE, "When?", "When was it that Harrowgill bought Ulverne?"),
        (SALE, "For how much?", "For how much was it that Harrowgill bought Ulverne?"),
        (DATE, "By whom?", "By whom was the Marl Bridge opened?"),
        (DATE, "Who was mayor that year?", "Who was mayor in 1931?"),
        (SAND, "And at B5?", "How deep was the sand at station B5?"),
        (SAND, "What about station B5?", "How deep was the sand at station B5?"),
        (STAFF, "What about insurance costs?", "What were the insurance costs in 2023?"),
    ],
)
def test_a_followup_is_completed_in_code(last, followup, whole):
    assert resolve(followup, [last], no_model) == whole


@pytest.mark.parametrize(
    "question",
    [
        "Who owns the vessel that damaged the export cable?",
        "How many creels did the fishers say they had lost?",
        "Who has the key to the place where Brannoch Vey must keep its spare blades?",
        "How far short of their claim was the compensation approved for the creel fishers?",
        "If the turbines arrive late, what do they cost?",
        "When did Oda Fenn marry his wife?",
        "Who built the mill and when did it close?",
        "Which company moved its office to Leith?",
        "How long does it take to replace a blade?",
        "Is it true that the cable broke?",
        "How many turbines are there?",
        "What is the IT budget this year?",
        "In 2023, what was the rent?",
        "And who chairs the board?",
        "cable repair cost",
        "How many charts are in this report?",
        "Who trained this Danish boxer who won in 1996?",
        "Did the margin improve? If that is no useful measure for a firm like this, then say why.",
    ],
)
def test_a_question_that_stands_alone_is_left_alone(question):
    assert resolve(question, [HEAD, SHIP], no_model) == question


def test_a_pronoun_reaches_past_a_turn_with_nothing_of_its_sort():
    assert resolve("Did she agree?", [HEAD, COST], no_model) == "Did Ilse Varrowden agree?"


@pytest.mark.parametrize(
    ("rewrite", "accepted"),
    [
        ("How long did the cable repair last?", True),
        ("How long did the Maersk cable repair last?", False),
        ("How long did the cable repair not last?", False),
        ("When did the cable repair last?", False),
        ("What did the cable repair cost?", False),
        ("How long did that repair last?", False),
        ("", False),
    ],
)
def test_a_models_rewrite_must_pass_a_check(rewrite, accepted):
    chat, followup = ScriptedChat(), "How long did he last?"
    chat.rules[followup] = rewrite
    assert resolve(followup, [COST], lambda: chat) == (rewrite if accepted else followup)


def test_a_followup_that_cannot_be_completed_or_searched_for_is_refused():
    with pytest.raises(InputError, match="whole question"):
        resolve("Why?", [COST], ScriptedChat)


@pytest.fixture
def archive(stocked, models):
    models.reader.knows("Harrowgill Group", asked="bought")
    teach(models)
    return stocked(FILES | {"sale.txt": "Harrowgill Group bought Ulverne Towage."})


def chat(library, lines, *options):
    arguments = ["chat", "-L", str(library.path), *options]
    return CliRunner().invoke(main, arguments, input=lines, catch_exceptions=False)


def test_a_conversation_builds_on_its_answers(archive):
    conversation = Conversation(archive)
    conversation.ask(OWNER)
    answer = conversation.ask("Who bought them?")
    assert (answer.question, answer.answer) == ("Who bought Ulverne Towage?", "Harrowgill Group")
    conversation.reset()
    assert conversation.resolve("Who bought them?") == "Who bought them?"


def test_names_typed_in_lower_case_are_known_from_the_library(archive):
    conversation = Conversation(archive)
    assert conversation.ask(HIRE.lower()).question == HIRE.lower()
    assert conversation.resolve("who owns it") == "Who owns the Patient Heron"
    assert (
        conversation.resolve("and the sable wren?") == "What is the daily hire of the Sable Wren?"
    )


def test_options_hold_for_every_question_and_a_bad_filter_fails_at_once(archive):
    conversation = Conversation(archive, doc=iter(["charters/*"]), memory=False)
    assert conversation.ask(OWNER).answer == "Ulverne Towage"
    assert conversation.ask("Who bought them?").answer is None
    assert archive.list_memory() == ()
    with pytest.raises(InputError, match="No document matches"):
        Conversation(archive, doc="absent")
    with pytest.raises(InputError, match="Unknown effort"):
        Conversation(archive, effort="hard")


def test_chat_shows_what_it_resolved(archive):
    result = chat(archive, f"{OWNER}\n\nWho bought them?\n/new\nWho bought them?\nquit\n{HIRE}\n")
    assert result.exit_code == 0
    assert result.stdout.count("Taken as:") == 1
    assert "Taken as: Who bought Ulverne Towage?" in result.stdout
    assert "£1,850" not in result.stdout.replace(FILES["charters/heron.txt"], "")


def test_chat_outlives_an_error_and_an_interruption(archive, monkeypatch):
    ask = Conversation.ask

    def interruptible(conversation, question, on_progress):
        if question == "Slow?":
            raise KeyboardInterrupt
        return ask(conversation, question, on_progress=on_progress)

    monkeypatch.setattr(Conversation, "ask", interruptible)
    result = chat(archive, f"{OWNER}\n???\nSlow?\nWho bought them?", "--json")
    owner, wordless, stopped, buyer = map(json.loads, result.stdout.splitlines())

    assert (owner["answer"], buyer["answer"]) == ("Ulverne Towage", "Harrowgill Group")
    assert "no words" in wordless["error"]
    assert stopped["error"] == "Interrupted."
    assert result.exit_code == 1
