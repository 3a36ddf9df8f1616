"""A chat model in the reader's and the verifier's roles."""

from collections.abc import Sequence

from stackroom.models.prompts import render
from stackroom.models.roles import Message, Reading, ScoringChat
from stackroom.models.runtimes.reading import ANSWER_TOKENS, fit_evidence, to_reading

_ONE_LINE = r"root ::= [^\n]+"


class ChatReader:
    def __init__(self, chat: ScoringChat) -> None:
        self._chat = chat

    def read(self, question: str, evidence: Sequence[str]) -> Reading:
        if not any(map(str.strip, evidence)):
            return Reading(None, 1.0)
        messages = self._messages("chat_read", evidence, question=question)
        reply = self._chat.complete_scored(messages, max_tokens=ANSWER_TOKENS, grammar=_ONE_LINE)
        # Half an answer could say something else than the whole, and so could the first line
        # from a server that ignores the grammar.
        whole = reply.completion.finished and "\n" not in reply.completion.text
        text = reply.completion.text if whole else ""
        return to_reading(text, reply.log_probabilities)

    def support(self, claim: str, evidence: Sequence[str]) -> float:
        if not any(map(str.strip, evidence)):
            return 0.0
        return self._chat.chance_of_yes(self._messages("chat_verify", evidence, claim=claim))

    def _messages(self, name: str, evidence: Sequence[str], **values: str) -> list[Message]:
        # Small models follow examples given as earlier turns far better than an instruction.
        system, *examples = render(__package__, f"{name}_examples").split("\n---\n")
        opening = [Message("system", system)]
        for request, reply in zip(examples[::2], examples[1::2], strict=True):
            opening += [Message("user", request), Message("assistant", reply)]

        def fill(text: str) -> list[Message]:
            return [*opening, Message("user", render(__package__, name, evidence=text, **values))]

        def fits(text: str) -> bool:
            return self._chat.room(fill(text)) >= ANSWER_TOKENS

        return fill(fit_evidence(evidence, fits))
