"""The chat model's shortcuts: kept openings and guessed tokens."""

from contextlib import closing

import numpy as np
import pytest

from stackroom.conversation.followups import Turn, resolve
from stackroom.grid.columns import interpret_column
from stackroom.grid.values import GridQuestion
from stackroom.models.roles import Message
from stackroom.models.runtimes.chat_reader import ChatReader
from stackroom.models.runtimes.gguf import chat as chat_module
from stackroom.models.runtimes.gguf import llama
from stackroom.models.runtimes.gguf.chat import GgufChat
from stackroom.models.runtimes.gguf.prompt_lookup import guess
from stackroom.models.runtimes.prepared import Prepared
from stackroom.planner.descriptions import find_description
from stackroom.reader.intent import interpret
from stackroom.writer.outline import Outliner


def prompt(kind, text):
    return [Message("system", kind * 150), Message("user", text)]


@pytest.fixture
def fresh(gguf_file, tmp_path):
    """A chat model as a new process would have it."""
    return lambda root=tmp_path: closing(GgufChat(gguf_file, Prepared(root)))


@pytest.fixture
def batches(monkeypatch):
    sizes, decode = [], llama.Llama._decode

    def counting(self, tokens, **options):
        sizes.append(len(tokens))
        return decode(self, tokens, **options)

    monkeypatch.setattr(llama.Llama, "_decode", counting)
    return sizes


def test_an_opening_is_read_once_whatever_the_order_or_process(fresh, batches):
    with fresh() as chat:
        for kind in "pwrv":
            chat.next_logits(prompt(kind, "first"))
    assert max(batches) > 150
    batches.clear()
    with fresh() as chat:
        for number, kind in enumerate("pwpwwrvwp"):
            chat.next_logits(prompt(kind, f"call {number}"))
    assert max(batches) < 30


def test_logits_do_not_depend_on_what_came_before(fresh, gguf_file, monkeypatch):
    monkeypatch.setattr(llama, "_USUAL_TOKENS", 256)
    asked = prompt("p", "when was the harbour closed?")
    with fresh(gguf_file / "cannot be written") as chat:
        expected = chat.next_logits(asked)
    for _ in range(2):
        with fresh() as chat:
            for text in "when was the harbour closed", "when was it?", "long " * 100:
                chat.complete(prompt("p", text), max_tokens=9)
                assert np.array_equal(chat.next_logits(asked), expected)


def test_the_same_prompt_twice_in_a_row_is_read_once(fresh, batches):
    asked = prompt("p", "when was the harbour closed? " * 3)
    with fresh() as chat:
        first = chat.complete_scored(asked, max_tokens=9)
        batches.clear()
        assert chat.complete_scored(asked, max_tokens=9) == first
    assert max(batches) < 5


def test_a_state_that_llama_refuses_is_worked_out_again(fresh, monkeypatch):
    with fresh() as chat:
        expected = chat.next_logits(prompt("p", "when?"))
    monkeypatch.setattr(Prepared, "load", lambda *_, **__: b"from another build")
    with fresh() as chat:
        assert np.array_equal(chat.next_logits(prompt("p", "when?")), expected)


def test_nothing_of_the_last_message_is_kept(fresh, tmp_path):
    kept = []
    for text in "a secret\n\nQuestion: what?", "b", "":
        root = tmp_path / str(len(text))
        with fresh(root) as chat:
            chat.complete(prompt("p", text), max_tokens=3)
        kept.append({file.relative_to(root): file.read_bytes() for file in root.glob("*/*")})
    assert kept[0] and kept[0] == kept[1] == kept[2]


class AskedError(Exception):
    pass


class Eavesdropper:
    def room(self, messages):
        raise AskedError(*(message.text for message in messages))

    chance_of_yes = room


SECRET = "Who sold Quillon?"
CALLERS = [
    lambda chat: Outliner(brief=SECRET, language="English", extracts=SECRET, chat=chat).drafted(
        2, 2
    ),
    lambda chat: find_description(f"{SECRET} Was it the old firm?", chat),
    lambda chat: interpret(SECRET, chat),
    lambda chat: interpret_column(GridQuestion(SECRET), chat),
    lambda chat: ChatReader(chat).read(SECRET, [SECRET]),
    lambda chat: ChatReader(chat).support(SECRET, [SECRET]),
    lambda chat: resolve("Did he sell Quillon?", [Turn("What did the repair cost?", "£9")], chat),
]


@pytest.mark.parametrize("call", CALLERS)
def test_every_prompt_has_the_users_words_in_its_last_message_alone(call):
    with pytest.raises(AskedError) as asked:
        call(Eavesdropper())
    *opening, last = asked.value.args
    assert "Quillon" in last
    assert "Quillon" not in "".join(opening)


def test_the_guess_follows_the_longest_match():
    assert list(guess([1, 2, 3, 4, 5, 9, 2, 3, 6, 1, 2, 3]))[:2] == [4, 5]
    assert not guess([1, 2, 3])
    assert not guess([1])


def test_guesses_right_or_wrong_leave_the_reply_as_it_is(fresh, batches, monkeypatch):
    messages = prompt("p", "0123456789 0123456789 0123456789")
    grammar = 'root ::= "0123456789 0123456789 012345" "9876" [0-9]{12}'
    with fresh() as chat:
        guessed = chat.complete_scored(messages, max_tokens=60, grammar=grammar)
        with_guesses = len(batches)
        monkeypatch.setattr(chat_module, "guess", lambda tokens: ())
        plain = chat.complete_scored(messages, max_tokens=60, grammar=grammar)
    assert guessed.completion == plain.completion
    assert guessed.log_probabilities == pytest.approx(plain.log_probabilities, abs=0.05)
    assert with_guesses < plain.completion.output_tokens - 10


EVIDENCE = "[1] The harbour was closed in May. " * 4


def test_evidence_is_read_once_for_the_questions_that_follow_it(fresh, batches):
    asked = prompt("p", f"{EVIDENCE}\n\nQuestion: why?")
    with fresh() as chat:
        expected = chat.next_logits(asked)
    with fresh() as chat:
        chat.complete(prompt("p", f"{EVIDENCE}\n\nQuestion: when?"), max_tokens=9)
        chat.next_logits(prompt("w", "Is that right?"))
        batches.clear()
        assert np.array_equal(chat.next_logits(asked), expected)
        assert sum(batches) < 40
        other = chat.next_logits(prompt("w", asked[-1].text))
        assert sum(batches) > 100 and not np.array_equal(other, expected)


def test_a_recent_check_is_not_read_again(fresh, batches):
    with fresh() as chat:
        first = chat.chance_of_yes(prompt("p", "Is that right?"))
        chat.complete(prompt("w", "when?"), max_tokens=3)
        batches.clear()
        assert chat.chance_of_yes(prompt("p", "Is that right?")) == first
    assert not batches
