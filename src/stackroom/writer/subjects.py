"""Whether two sentences from different documents speak of the same thing at the same time."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from stackroom.checks.quantities import find_quantities
from stackroom.core.names import find_names
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, terms, words
from stackroom.retrieval.view import View
from stackroom.text.dates import Day
from stackroom.writer.assertions import Assertion

_SAMPLED_PASSAGES = 300
_OPENING_WORDS = 60
_HEAD_WORDS = 16
_LEAST_MENTIONS = 3
_NAME_TO_WORD = 5  # A name is sometimes in lower case too, as in a web address.
# These set their own terms, where other documents report facts.
_INSTRUMENT = re.compile(
    r"\b(?:agreement|contract|charter|lease|licen[cs]e|deed|policy|invoice|quotation|purchase order"
    r"|amendment|addendum|statement of work|offer)\b",
    re.IGNORECASE,
)
_CODE = re.compile(r"\b[A-Z]{1,6}[-/]?\d{3,}[-/\d]*\b")
_AMENDING = re.compile(r"\b(?:amend|addend|variation|supersed|replaces|revised|corrected)", re.I)
_PERIODIC = re.compile(
    r"\b(?:annual|quarter|monthly|weekly|daily|accounts|fiscal|year end|10-[KQ])", re.I
)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Profile:
    opening: str
    is_instrument: bool
    period: frozenset[Day]  # Of one in a series, such as an annual report.
    subject: str | None  # The first name that it opens with and goes on using.


class Subjects:
    def __init__(self, view: View) -> None:
        self._view = view
        self._profile = cache(self._read_profile)

    def are_same(self, one: Assertion, other: Assertion) -> bool:
        first, second = (self._profile(each.quote.passage.content) for each in (one, other))
        is_tied = _amends(first, second) or _amends(second, first)
        if first.is_instrument and second.is_instrument and not is_tied:
            return False
        times = _period(one) or first.period, _period(other) or second.period
        if all(times) and not any(a.gives(b) or b.gives(a) for a in times[0] for b in times[1]):
            return False
        if _names_another(one, other.quote) and _names_another(other, one.quote):
            return False
        return not (self._is_foreign(first, other.quote) and self._is_foreign(second, one.quote))

    def _is_foreign(self, profile: _Profile, quote: Quote) -> bool:
        """As one firm's report is to another's, though both say "our sales"."""
        if profile.subject is None:
            return False
        phrase = tuple(terms(profile.subject))
        return not self._view.holds(quote.passage.content, phrase)

    def _read_profile(self, content: int) -> _Profile:
        store = self._view.store.passages
        passages = sorted(
            store.get(store.ids_in([content])[:_SAMPLED_PASSAGES]).values(), key=lambda p: p.id
        )
        text = "\n".join(passage.text for passage in passages)
        opening = text.split()[:_OPENING_WORDS]
        file = " ".join(words(self._view.names(content)[0].doc.rpartition("/")[2]))
        head = " ".join([passages[0].title, *opening[:_HEAD_WORDS]])
        is_periodic = _PERIODIC.search(" ".join([head, *opening]))
        dated = (find_quantities(label) for label in (passages[0].title, file, " ".join(opening)))
        periods = (frozenset(day for each in found for day in each.days) for found in dated)
        return _Profile(
            opening=" ".join([passages[0].title, *opening]),
            is_instrument=bool(_INSTRUMENT.search(f"{file} {head}")) and "From: " not in head,
            period=next(filter(None, periods), frozenset()) if is_periodic else frozenset(),
            subject=_subject(head, text),
        )


def _subject(head: str, text: str) -> str | None:
    spellings = Counter(re.findall(r"\w+", text))
    for word in map(str, re.findall(r"\w\w+", head)):
        as_a_word = spellings[word.lower()]
        as_a_name = sum(spellings[form] for form in {word.title(), word.upper()})
        is_month = any(quantity.days for quantity in find_quantities(f"in {word.title()}"))
        if as_a_name >= _LEAST_MENTIONS + _NAME_TO_WORD * as_a_word and not is_month:
            return word
    return None


def _amends(later: _Profile, earlier: _Profile) -> bool:
    """It speaks of amending, and has the other's number or, failing that, its parties."""
    if not _AMENDING.search(later.opening):
        return False
    if codes := set(_CODE.findall(earlier.opening)):
        return not codes.isdisjoint(_CODE.findall(later.opening))
    own, named = (set(find_names(each.opening)) for each in (later, earlier))
    shared = [name for name in named if key_terms(name) <= key_terms(later.opening)]
    return len(shared) >= max(2, 0.6 * min(len(own), len(named)))


def _period(assertion: Assertion) -> frozenset[Day]:
    """The dates that go with a figure: its clause's, or else its sentence's."""
    for text in assertion.clause, assertion.quote.text:
        found = find_quantities(text.replace(assertion.value, " ") if assertion.quantity else text)
        if days := frozenset(day for quantity in found for day in quantity.days):
            return days
    return frozenset()


def _names_another(assertion: Assertion, other: Quote) -> bool:
    text = assertion.quote.text
    names = find_names(text.replace(assertion.value, " ") if assertion.quantity else text)
    return any(key_terms(name) - key_terms(other.in_context) for name in names)
