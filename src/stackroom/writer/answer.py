"""The sentences of an answer: written where they pass the check, quoted where they do not."""

from collections.abc import Sequence

from stackroom.core.names import find_names
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models
from stackroom.writer.checking import passing, rewritten
from stackroom.writer.claims import Claim, in_order, quoted
from stackroom.writer.compose import compose
from stackroom.writer.fidelity import is_plain
from stackroom.writer.prose import is_latin


def write_answer(
    question: str, answer: str, quotes: Sequence[Quote], models: Models
) -> list[Claim]:
    shown = {quote: _as_shown(quote, question, quotes) for quote in quotes}
    request = f"Question: {question}\nShort answer: {answer}"
    checkable = all(is_latin(quote.text) for quote in quotes)
    drafts = compose(models.chat, "answer", list(shown.values()), request) if checkable else []
    claims = passing(drafts, shown, models.verifier, is_plain)
    # Each step of the reasoning is shown, in the source's words if in no others.
    for quote in quotes:
        if not any(claim.rests_on(quote) for claim in claims):
            claims.append(rewritten(quote, shown[quote], models))
    if key_terms(answer) - key_terms(" ".join(claim.text for claim in claims)):
        claims += [quoted(quote) for quote in quotes if key_terms(answer) <= key_terms(quote.body)]
    return in_order(claims, quotes)


def _as_shown(quote: Quote, question: str, quotes: Sequence[Quote]) -> str:
    """With only those of its headings that say what it is about.

    A small model takes any other heading for the subject of the sentence.
    """
    others = (other.body for other in quotes if other != quote)
    wanted = key_terms(" ".join([question, *find_names(" ".join(others))])) - key_terms(quote.body)
    labels = quote.passage.context.split(" > ")
    kept = [label for label in labels if key_terms(label) & wanted]
    if quote.passage.kind == "table":
        kept.append(labels[-1])  # The caption, with its scale note.
    about = ", ".join(dict.fromkeys(filter(None, kept)))
    return f"{about}: {quote.body}" if about else quote.body
