import json

import pytest
from click.testing import CliRunner

from stackroom import Conversation, InputError
from stackroom.cli import main
from stackroom.conversation.followups import Turn, resolve
from tests.memory.archive import FILES, HIRE, OWNER, teach
from tests.stand_ins import ScriptedChat

RATE = Turn("What was the hire for the Sable Wren in 2024?", "£2,300")
COST = Turn("What did the cable repair cost?", "£1.62 million")


@pytest.mark.parametrize(
    ("typed", "rewrite", "accepted"),
    [
        ("same for 2022", "What was the hire for the Sable Wren in 2022?", True),
        ("and the heron one?", "What was the hire for the Heron in 2024?", True),
        ("who owns it", "Who owns the Sable Wren?", True),
        ("same for 2022", "What was the hire for the Sable Wren in 2023?", False),
        ("and the Heron?", "What was the weekly hire for the Sable Wren?", False),
        ("and the heron?", RATE.question, False),
        ("who owns it", "Who owns the Maersk Wren?", False),
        ("who chairs the board", "Who chairs the board?", False),
        ("who owns it", "", False),
    ],
)
def test_the_models_rewrite_keeps_what_was_typed_and_invents_nothing(typed, rewrite, accepted):
    chat = ScriptedChat()
    chat.rules[typed] = rewrite
    assert resolve(typed, [COST, RATE], chat) == (rewrite if accepted else typed)


def test_the_oldest_turns_give_way_in_a_small_window():
    chat, seen = ScriptedChat(), set()
    for chat.window in range(0, 400, 4):
        chat.prompts.clear()
        resolve("who owns it", [COST, RATE], chat)
        seen.add(tuple(turn.question in "".join(chat.prompts) for turn in (COST, RATE)))
    assert seen == {(False, False), (False, True), (True, True)}


def test_a_followup_that_cannot_be_completed_or_searched_for_is_refused():
    with pytest.raises(InputError, match="whole question"):
        resolve("Why?", [COST], ScriptedChat())


@pytest.fixture
def archive(stocked, models):
    models.reader.knows("Harrowgill Group", asked="bought")
    models.chat.rules["A: Ulverne Towage\nLast message: Who bought"] = "Who bought Ulverne Towage?"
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


def test_show_gives_the_text_around_a_citation(archive, stocked):
    stocked({"charters/wren.txt": "She is a tug. Ulverne Towage owns the Sable Wren. She is red."})
    result = chat(archive, f"/help\n{OWNER}\n/show 1\n")
    assert result.exit_code == 0
    assert "/show N" in result.stdout
    assert "She is a tug. “Ulverne Towage owns the Sable Wren.” She is red." in result.stdout


def test_a_wrong_command_says_what_to_type_and_is_not_asked(archive):
    result = chat(archive, f"/show 1\n{OWNER}\n/show 9\n/shwo\n/help\n/show [1]\n", "--json")
    early, _, beyond, unknown, shown = map(json.loads, result.stdout.splitlines())
    assert early["error"] == "Nothing has been cited."
    assert beyond["error"] == "Give one of these numbers: 1."
    assert "/help" in unknown["error"]
    assert shown["quote"] == FILES["charters/wren.txt"]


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
