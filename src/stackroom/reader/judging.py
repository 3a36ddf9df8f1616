"""The chat model's verdict on a reply, asked apart from answering, which it is keen to do."""

from collections.abc import Sequence

from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat


def judge(question: str, reply: str, sources: Sequence[str], chat: ScoringChat) -> float | None:
    """The chance that the sources give this reply. None if they do not fit the model's window."""
    lines = "\n".join(sources)
    request = f"Sources: {lines}\nQuestion: {question}\nReply: {reply}\nRight?"
    messages = with_examples(__package__, "judge", request)
    return chat.chance_of_yes(messages) if chat.room(messages) > 0 else None
