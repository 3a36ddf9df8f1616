"""A source's "we", which in a report would be taken for whoever wrote the report."""

import re

from stackroom.core.quotes import Quote
from stackroom.index.lexical import LexicalQuery
from stackroom.retrieval.view import View

_PLURAL = re.compile(
    r"\b(?P<pronoun>[Ww]e|[Oo]ur|us)\b(?!['’])"
    r"(?P<adverbs>(?: (?:\w{3,}ly|also|now|still|then|therefore|often|further|only)\b)*)"
    r"(?P<verb> (?!(?:we|our|us)\b)[a-z]+\b)?"
)
_SPEECH = re.compile(r'["“][^"“”]*(?:["”]|$)|^[^"“”]*”')
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does"}
_UNCHANGED = re.compile(
    r"(?:\w{2,}[^e]ed|used|agreed|can|cannot|could|may|might|must|shall|should|will|would|had|did|made"
    r"|took|found|paid|sold|held|met|spent|began|saw|gave|built|bought|lost|won|became|sought|grew)"
)
_OF_A_STUDY = re.compile(
    r"\b(?:we (?:\w+ ){0,2}(?:f(?:i|ou)nd|show|estimat|record|observ|measur|examin|investigat|analy"
    r"|assess|compar|identif|test|conclud|think|advis|recommend|propos|report|demonstrat|evaluat)"
    r"|our (?:result|finding|stud|data|estimate|analys|survey|method|model))",
    re.IGNORECASE,
)
_OF_A_COMPANY = (("sharehold",), ("stockhold",), ("subsidiari",))


def in_third_person(quote: Quote, view: View) -> str:
    """For the chat model to start from. Reported speech and unknown speakers are left alone."""
    if not _PLURAL.search(quote.text) or _PLURAL.search(" ".join(_SPEECH.findall(quote.text))):
        return quote.text
    wanted = LexicalQuery(optional=_OF_A_COMPANY, contents=(quote.passage.content,))
    is_company = len(view.store.lexical.search(wanted, 3)) == 3
    if not is_company and not _OF_A_STUDY.search(quote.text):
        return quote.text
    first = _PLURAL.search(quote.text)

    def changed(match: re.Match[str]) -> str:
        pronoun, verb = match["pronoun"].lower(), (match["verb"] or "").strip()
        forms = _forms(
            is_company=is_company, again=first is not None and match.start() > first.start()
        )
        word = forms[pronoun].capitalize() if match["pronoun"].istitle() else forms[pronoun]
        verb = _agreeing(verb) if verb and is_company and pronoun == "we" else verb
        return f"{word}{match['adverbs']} {verb}".rstrip()

    return _PLURAL.sub(changed, quote.text)


def _forms(*, is_company: bool, again: bool) -> dict[str, str]:
    if is_company:
        forms = (
            ("it", "its", "the company")
            if again
            else ("the company", "the company's", "the company")
        )
    else:
        forms = (
            ("they", "their", "the authors")
            if again
            else ("the authors", "the authors'", "the authors")
        )
    return dict(zip(("we", "our", "us"), forms, strict=True))


def _agreeing(verb: str) -> str:
    if verb in _SINGULAR or _UNCHANGED.fullmatch(verb):
        return _SINGULAR.get(verb, verb)
    return (
        re.sub(r"(?<=[^aeiou])y$", "ie", verb)
        + "e" * verb.endswith(("s", "sh", "ch", "x", "o"))
        + "s"
    )
