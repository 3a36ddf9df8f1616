"""Sources' own words as a report's sentences. A quote that leans on the one before brings it."""

import re
from collections.abc import Sequence

from stackroom.checks.prompt_injection import is_planted
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Models
from stackroom.reader.selection import statements_of
from stackroom.retrieval.view import View
from stackroom.writer.claims import Claim, Paragraph, quoted
from stackroom.writer.clauses import is_lead_in, is_numbered_heading

_MOST_BROUGHT = 2
_MOST_CHARACTERS = 300
_ITEM = re.compile(r"\(?\w{1,4}\)\s|[-•*]\s")
_LIST_PASSAGES = 3
_PLAIN = 0.8  # A sentence too many does less harm than an "it" that means nothing.
_LEAST_WORDS = 4  # A clause's number or its run-in heading is nothing to lean on.


def quoting(
    quotes: Sequence[Quote], said: Sequence[Claim], view: View, models: Models
) -> Paragraph:
    """`said` is the paragraph so far."""
    claims = list(said)

    def is_said(quote: Quote) -> bool:
        return any(claim.rests_on(quote) for claim in claims)

    for quote in quotes:
        needed = [quote]
        while len(needed) <= _MOST_BROUGHT and (before := _before(needed[0], view)):
            if is_said(before) or stands_alone(needed[0], models):
                break
            needed.insert(0, before)
        needed = [*lead_in(needed[0], view), *needed]
        judges = models.reading_chat, models.verifier
        claims += [quoted(q) for q in needed if not (is_said(q) or is_planted(q, view, *judges))]
    return claims[len(said) :]


def lead_in(quote: Quote, view: View) -> list[Quote]:
    """What introduces a list's item. Alone, an exception reads as the rule."""
    passage = quote.passage
    if passage.kind != "text" or not _ITEM.match(quote.text):
        return []
    near = view.store.passages.get(range(passage.id - _LIST_PASSAGES, passage.id + 1))
    own = (near[id] for id in sorted(near) if near[id].content == passage.content)
    statements = (q for each in own if each.kind == "text" for q in statements_of(view, each))
    place = passage.element, quote.span[0]
    for earlier in reversed([q for q in statements if (q.passage.element, q.span[0]) < place]):
        if is_lead_in(earlier):
            return [earlier]
        if not _ITEM.match(earlier.text):
            break
    return []


def _before(quote: Quote, view: View) -> Quote | None:
    """The sentence before it on its own line."""
    passage, start = quote.passage, quote.span[0]
    text = view.element(passage.content, passage.element).text
    near = [*view.store.passages.get([passage.id - 1]).values(), passage]
    own = (p for p in near if (p.content, p.element) == (passage.content, passage.element))
    earlier = [q for p in own for q in statements_of(view, p) if q.span[1] <= start]
    if not earlier or passage.kind != "text" or "\n" in text[earlier[-1].span[1] : start]:
        return None
    is_heading = len(earlier[-1].text.split()) < _LEAST_WORDS or is_numbered_heading(earlier[-1])
    return None if is_heading else earlier[-1]


def stands_alone(quote: Quote, models: Models) -> bool:
    """With no model to tell, any sentence may lean."""
    chat = models.reading_chat
    messages = with_examples(__package__, "stands_alone", quote.text[:_MOST_CHARACTERS])
    return chat is not None and chat.room(messages) > 0 and chat.chance_of_yes(messages) >= _PLAIN
