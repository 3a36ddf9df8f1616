"""What a column asks, as the chat model understands it: once, for all of its cells."""

from dataclasses import dataclass, replace
from typing import cast, get_args

from stackroom.grid.values import AnswerType, GridQuestion
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat, ScoringChat
from stackroom.reader.intent import Intent, interpret
from stackroom.research.typed_lists import unmarked
from stackroom.text.terms import key_terms, related

_TOKENS = 128
_TYPES = get_args(AnswerType)


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    question: str  # As the user gave it.
    intent: Intent  # Of the heading as a full question.
    type: AnswerType | None  # None where it was neither given nor told by a model.
    reworded: str = ""  # For the search, since a document seldom uses a checklist's words.

    @property
    def query(self) -> str:
        return f"{self.intent.question} {self.reworded}".strip()


def interpret_column(given: GridQuestion, chat: ScoringChat | None) -> Column:
    """With no model to ask, or no usable reply, the heading is asked as it stands."""
    heading = unmarked(given.question) or given.question
    type, question, reworded = _described(heading, given.type, chat) or ("", "", "")
    known = given.type or cast(AnswerType | None, type or None)
    intent = _for_type(interpret(question if _keeps(question, heading) else heading, chat), known)
    return Column(question=given.question, intent=intent, type=known, reworded=reworded)


def _described(heading: str, given: AnswerType | None, chat: Chat | None) -> list[str] | None:
    messages = with_examples(__package__, "column", heading)
    if not chat or chat.room(messages) < _TOKENS:
        return None
    # A given type is put in the model's mouth, so that the question which follows suits it.
    types = " | ".join(f'"{type}"' for type in ([given] if given else _TYPES))
    grammar = rf'root ::= ({types}) " | " [^\n|]+ "| " [^\n|]+'
    reply = chat.complete(messages, max_tokens=_TOKENS, grammar=grammar)
    fields = [field.strip() for field in reply.text.partition("\n")[0].split("|")]
    # A long question may use up the reply, which has told its type by then.
    return [*fields, ""][:3] if len(fields) > 1 and fields[0] in _TYPES else None


def _keeps(question: str, heading: str) -> bool:
    """The model may add to the user's words, but not drop any. A lone letter is a mark."""
    wanted = {term for term in key_terms(heading) if len(term) > 1 or not term.islower()}
    return bool(question) and len(related(wanted, key_terms(question))) == len(wanted)


def _for_type(intent: Intent, type: AnswerType | None) -> Intent:
    if intent.form == "contents":  # A row's library is its one document.
        intent = replace(intent, form="summary")
    elif intent.form == "picture":  # And naming that would tell nothing.
        intent = replace(intent, form="value", operands=())
    match type:
        case "yes/no":  # In English, so that code can tell which of the two was said.
            return replace(intent, form=type, language="English")
        case "list":
            return replace(intent, form=type)
        case "number" | "date" if intent.form in ("list", "yes/no", "explain", "summary"):
            return replace(intent, form="value")
    return intent
