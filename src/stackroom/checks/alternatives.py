"""Sentences that a writer who mixed up two names or numbers should have written.

A small verifier passes "Holt paid 40" when the quotes have Holt, paying and 40 anywhere. But it
can tell which of two sentences that differ in one place is the better supported.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from stackroom.checks.denials import opposites
from stackroom.checks.figures_and_names import OPENERS, opens_with_common_word
from stackroom.checks.premise import sentences_of
from stackroom.checks.quantities import Quantity, find_quantities
from stackroom.text.names import find_names
from stackroom.text.terms import STOP_WORDS, key_terms, stem, words

_REACH = 5  # Words on each side that make up a place.
_ANCHORED = 0.4  # The fit that one shared next-door word just exceeds.
_MOST = 2  # Of each sort of alternative, as each costs a call of the verifier.
_DOUBT = 0.7  # Log-odds: about two to one.
_LEAD_A_FIT = 2  # The log-odds that an alternative gains for each unit of better fit.
_STRANGER = "Dunmarrow"
_MINOR = 0.4  # The weight of a stop word, and of a word that has changed sides.


@dataclass(frozen=True, slots=True, kw_only=True)
class _Token:
    """A word, or a whole name, number or date."""

    start: int
    text: str
    terms: frozenset[str] = frozenset()
    is_name: bool = False
    quantity: Quantity | None = None

    @property
    def sort(self) -> str | None:
        if self.quantity:
            return "number" if self.quantity.values else "date"
        return "name" if self.is_name else None

    def matches(self, other: "_Token") -> bool:
        if self.quantity and other.quantity:
            return self.quantity.gives(other.quantity) or other.quantity.gives(self.quantity)
        both = self.terms and other.terms
        return bool(both and (self.terms <= other.terms or other.terms <= self.terms))


_Tokens = Sequence[_Token]
_Fits = Sequence[tuple[_Token, float]]
_Places = Mapping[_Token, _Fits]  # For each token of the sentence, what could stand in its place.


@dataclass(frozen=True, slots=True)
class Alternative:
    text: str
    lead: float  # Log-odds in its favour, from the wording alone.


def alternatives(sentence: str, quotes: Sequence[str]) -> list[Alternative]:
    """The few that a supported sentence would outscore and a muddled one would not."""
    source = "\n".join([*quotes, sentence])
    said = _tokens(sentence, source)
    sources = [_tokens(part, source) for part in sentences_of(quotes)]
    places = {token: list(_fits(said, place, sources)) for place, token in enumerate(said)}
    # A denial must clearly beat its absence, whether in the sentence or in the alternative.
    opposed = [
        Alternative(text, _DOUBT if len(text) < len(sentence) else -_DOUBT)
        for text in opposites(sentence, quotes)
    ]
    return [
        *_likeliest(_mended(sentence, places)),
        *opposed,
        *_likeliest(_estranged(sentence, places)),
    ]


def _mended(sentence: str, places: _Places) -> Iterator[Alternative]:
    """With another name or number, that stands among this one's neighbours in the quotes."""

    def fit(token: _Token, place: _Token) -> float:
        return max(_own_fits(token, places[place]), default=0.0)

    for token, fits in places.items():
        own = fit(token, token)
        # Wording alone may condemn a name, but not a number, whose order in a row means little.
        most = _DOUBT if token.is_name and _own_fits(token, fits) else 0.0
        for other, better in fits:
            if better <= own:
                continue
            twins = (t for t in places if t.sort == other.sort and t != token and t.matches(other))
            if twin := next(twins, None):  # The two change places, so both places count.
                changes = {token: twin.text, twin: token.text}
                gain = better - own + fit(token, twin) - fit(twin, twin)
            else:  # What has neighbours of its own is likely another name for the same thing.
                changes = {token: other.text}
                gain = better - 2 * own
            if gain > 0 or not twin:
                yield Alternative(
                    _replaced(sentence, changes), min(_LEAD_A_FIT * gain - _DOUBT, most)
                )


def _estranged(sentence: str, places: _Places) -> Iterator[Alternative]:
    """With a made-up name. If that would do as well, the quotes do not put this one here."""
    for place, (token, fits) in enumerate(places.items()):
        own = _own_fits(token, fits)
        if token.is_name and max(own, default=0.0) < _ANCHORED:
            unquoted_first_word = place == 0 and not own and token.text.istitle()
            lead = _DOUBT if unquoted_first_word else 0.0
            yield Alternative(_replaced(sentence, {token: _STRANGER}), lead)


def _likeliest(found: Iterable[Alternative]) -> list[Alternative]:
    by_text: dict[str, Alternative] = {}
    for alternative in sorted(found, key=lambda alternative: -alternative.lead):
        by_text.setdefault(alternative.text, alternative)
    return list(by_text.values())[:_MOST]


def _own_fits(token: _Token, fits: _Fits) -> list[float]:
    """How well each mention of a token in the quotes would stand at a place."""
    return [fit for other, fit in fits if token.matches(other)]


def _fits(said: _Tokens, place: int, sources: Sequence[_Tokens]) -> Iterator[tuple[_Token, float]]:
    """Each token of the quotes that could stand at this place, and how well it would."""
    token = said[place]
    for source in sources if token.sort else ():
        for at, other in enumerate(source):
            if other.sort == token.sort or token.matches(other):
                yield other, _fit(said, place, source, at)


def _fit(said: _Tokens, place: int, source: _Tokens, at: int) -> float:
    """How alike the words around two places are, the nearest counting most."""
    total = 0.0
    for step, word in _around(said, place):
        weights = [
            (1 if step * other_step > 0 else _MINOR) / (abs(step) + abs(other_step))
            for other_step, other in _around(source, at)
            if word.matches(other)
        ]
        total += max(weights, default=0.0) * (_MINOR if word.text in STOP_WORDS else 1)
    return total


def _around(tokens: _Tokens, place: int) -> Iterator[tuple[int, _Token]]:
    for index in range(max(place - _REACH, 0), min(place + _REACH + 1, len(tokens))):
        if index != place:
            yield index - place, tokens[index]


def _replaced(sentence: str, changes: Mapping[_Token, str]) -> str:
    for token, text in sorted(changes.items(), key=lambda change: -change[0].start):
        sentence = sentence[: token.start] + text + sentence[token.start + len(token.text) :]
    return sentence


def _tokens(text: str, source: str) -> list[_Token]:
    tokens: list[_Token] = []
    if opens_with_common_word(text, source):
        text = re.sub("[A-Z]", lambda capital: capital[0].lower(), text, count=1)

    def take(token: _Token) -> None:
        nonlocal text
        tokens.append(token)
        text = text[: token.start] + "\0" * len(token.text) + text[token.start + len(token.text) :]

    for quantity in find_quantities(text):
        if not text[: quantity.start][-1:].isalpha():  # The 6 of HDAC6 belongs to a name.
            take(_Token(start=quantity.start, text=quantity.text, quantity=quantity))
    names = (name for name in find_names(text) if key_terms(name) and name.lower() not in OPENERS)
    for name in sorted(names, key=len, reverse=True):
        for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            terms = frozenset(key_terms(name))
            take(_Token(start=found.start(), text=name, terms=terms, is_name=True))
    tokens += (
        _Token(start=word.start(), text=word[0].lower(), terms=frozenset(map(stem, words(word[0]))))
        for word in re.finditer(r"\w+|[%£$€¥]", text)
    )
    return sorted(tokens, key=lambda token: token.start)
