"""Telling the sentences that state something from headings, letterheads and fragments."""

import re
from dataclasses import replace

from stackroom.checks import premise
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import UNSPACED, key_terms, related
from stackroom.retrieval.compression import quotes_of
from stackroom.retrieval.view import View

_LEAST_WORDS = 5
_LEAST_UNSTOPPED_WORDS = 8  # Of a slide's bullet or a log's line, which has no full stop.
_MOST_WORDS = 90
# A bullet, a clause's number, or a heading that runs into its first sentence.
_MARKER = re.compile(
    r"(?:[-*•–▪●>]\s*|\(?\w{1,3}\)\s+|\d{1,2}(?:\.\d+)*\.\s+|\d+(?:\.\d+)+\s+(?=[A-Z])"
    r"|(?:BACKGROUND|CONTEXT|IMPORTANCE|OBJECTIVES?|AIMS?|PURPOSE|METHODS?|RESULTS|FINDINGS"
    r"|CONCLUSIONS?|INTERPRETATION):? (?=[A-Z\d](?![A-Z]+ [A-Z]{2}))"
    r"|(?:[A-Z][a-z]{2,} ){1,5}(?=(?:The|This|We|Our|In|During) [a-z\d]|See ))+"
)
_TOKEN = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")  # A word is about two of those.
_LATIN = re.compile(r"[A-Za-z]")
_STOPPED = re.compile(r"[.!。！।۔][\"'”’)\]\d]*$")
_POINTS_ELSEWHERE = re.compile(
    r"^(?:see |refer to |please |for (?:more|further|additional) (?:information|detail|discussion))"
    r"|\b(?:the following(?! (?:day|night|morning|week|month|quarter|season|year)s?\b)|table below"
    r"|as follows)\b[^:]{0,200}[:.]$"
    r"|\b(?:incorporated (?:herein )?by reference|(?:described|discussed|listed) below)\b"
    r"|\b(?:is|are) (?:\w+ )?(?:described|discussed|included) in (?:Note|Item|Section) \w"
    r"|\b(?:in|of) this (?:annual )?report\.$|^we thank\b",
    re.IGNORECASE,
)
_BARE_AIM = re.compile(
    r"To (?:assess|determine|evaluate|examine|investigate|estimate|compare|summari[sz]e)\b"
    r"(?!.*\bwe\b)"
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|ha(?:s|ve|d)|do(?:es)?|did|can(?:not)?|could|may|might|must|shall|should"
    r"|will|would|[Ww]e|[Ii]t|[Tt]hey|[Ss]?[Hh]e)\b| [a-z]{2,}ed\b"
    r"|(?<= )(?!(?:with|from|into|over|under|about|among|between|\w+ing) )[a-z]{4,}"
    r" (?:an?|the|that|its|their|[£$€]?\d\S*) "
)
_YOU = re.compile(r"\byour?\b", re.IGNORECASE)
_BINDING = re.compile(r"\d|\b(?:must|shall|should|may|can|will|never|not)\b")
_LEANS_BACK = re.compile(
    r"(?:(?:\S+ ){0,3}(?:it|its|he|his|she|her|they|their|these|such)"
    r"|(?:\S+ ){0,4}(?:to|of|in|for|from) th(?:is|at|ose)|this|that|those|both|neither"
    r"|but|however|also|instead|otherwise|nevertheless|(?:\S+ ){0,6}therefore|as a result"
    r"|accordingly|for example|in other cases"
    r"|the (?:rest|remainder|exception|same|former|latter|others?))\b"
    r"(?! (?:report|agreement|paper|study|document|contract|letter)\b)",
    re.IGNORECASE,
)


def statements(view: View, passage: Passage) -> list[Quote]:
    """The passage's whole sentences, each without its bullet or clause number."""
    if passage.kind != "text":
        return []
    element = view.element(passage.content, passage.element)
    following = view.store.passages.get([passage.id + 1]).values()
    captions = " ".join(each.context for each in following if each.kind == "table")
    # A paged document's first line is taken for its title, even where that is a sentence.
    is_titled = not (passage.page and _STOPPED.search(passage.title))
    headings = [*element.section, *[passage.title] * is_titled]
    quotes = (
        _without_marker(quote)
        for quote in quotes_of(view, passage)
        if quote.text not in headings
        and quote.text not in captions
        and (_STOPPED.search(quote.text) or _is_whole_line(quote, element.text))
    )
    return [quote for quote in quotes if _is_statement(quote.text)]


def leans_back(quote: Quote) -> bool:
    """Whether it can be understood only after the sentence before it."""
    return bool(_LEANS_BACK.match(quote.text))


def shows_verb(text: str) -> bool:
    """A fragment does not, but nor does "Statins save lives": so this only ranks sentences."""
    return bool(_VERB.search(text))


def is_courtesy(text: str, topic: str) -> bool:
    """As "I hope you are well": it speaks to its reader, of no rule, figure or topic word."""
    is_idle = not (_BINDING.search(text) or related(key_terms(topic), key_terms(text)))
    return is_idle and bool(_YOU.search(text))


def is_latin(text: str) -> bool:
    return 2 * len(_LATIN.findall(text)) >= sum(map(str.isalpha, text))


def is_sentence(quote: Quote) -> bool:
    """One that a model may restate.

    A line with no full stop may have no verb, and the model would invent one. In another script,
    no check would notice a lost "not".
    """
    text = quote.text
    return quote.passage.kind == "text" and is_latin(text) and bool(_STOPPED.search(text))


def word_count(text: str) -> int:
    return len(_TOKEN.findall(text))


def _is_whole_line(quote: Quote, text: str) -> bool:
    """As a bullet is; and a sentence that a figure or a page's end broke off is not."""
    start, end = quote.span
    return text[start - 1 : start] in ("", "\n") and text[end : end + 1] in ("", "\n")


def _without_marker(quote: Quote) -> Quote:
    length = marker.end() if (marker := _MARKER.match(quote.text)) else 0
    return replace(quote, span=(quote.span[0] + length, quote.span[1]), text=quote.text[length:])


def _is_statement(text: str) -> bool:
    tokens = _TOKEN.findall(text)
    least = _LEAST_WORDS if _STOPPED.search(text) else _LEAST_UNSTOPPED_WORDS
    running = [token for token in tokens if token[0].isalpha() and not token[0].isupper()]
    return (
        least <= len(tokens) <= _MOST_WORDS
        and len(running) >= max(2, len(tokens) / 4)
        and bool(_STOPPED.search(text) or key_terms(" ".join(running)))  # Not a title.
        and not (text[0].islower() and tokens[0].islower())  # But it may open with "eBay".
        and text[0] not in '"“'  # Speech, whose speaker is named in another sentence.
        and not re.search(r" [·|] ", text)  # A subtitle or a letterhead.
        and not text.endswith(tuple(":?,;：？，；؟"))
        and not _BARE_AIM.match(text)
        and not _POINTS_ELSEWHERE.search(text)
        and premise.statements([text]) == [text]  # It gives no order to a model.
    )
