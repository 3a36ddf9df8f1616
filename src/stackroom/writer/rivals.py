"""Sentences that a writer who mixed up two names or numbers should have written.

A small verifier passes "Holt paid 40" when the quotes have Holt, paying and 40 anywhere. But it
can tell which of two sentences that differ in one place is the better supported.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stackroom.core.names import find_names
from stackroom.core.terms import STOP_WORDS, key_terms, stem, words
from stackroom.writer.denials import opposites
from stackroom.writer.particulars import OPENERS
from stackroom.writer.premise import sentences_of
from stackroom.writer.quantities import Quantity, find_quantities

_REACH = 5  # Words on each side that make up a place.
_ANCHORED = 0.4  # The fit that one shared next-door word just exceeds.
_MOST = 2  # Of each sort of rival, as each costs a call of the verifier.
_DOUBT = 0.7  # Log-odds: about two to one.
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


_STRANGER = _Token(start=0, text="Dunmarrow", is_name=True)


@dataclass(frozen=True, slots=True)
class Rival:
    text: str
    lead: float  # Log-odds in its favour, from the wording alone.


def rivals(sentence: str, quotes: Sequence[str]) -> list[Rival]:
    """The few that a supported sentence would outscore and a muddled one would not."""
    said = _tokens(sentence)
    sources = [_tokens(part) for part in sentences_of(quotes)]
    mended: list[Rival] = []
    estranged: list[Rival] = []
    for place, token in enumerate(said):
        fits = list(_fits(said, place, sources))
        own = [fit for other, fit in fits if token.matches(other)]
        best = max(own, default=0.0)
        # Another name or number stands among this one's neighbours in the quotes.
        mended += (
            Rival(_replaced(sentence, said, token, other), min(fit - best - _DOUBT, 0.0))
            for other, fit in fits
            if fit > best
        )
        # If a made-up name would do as well, the quotes do not put this one here.
        if token.is_name and best < _ANCHORED:
            text = _replaced(sentence, said, token, _STRANGER)
            unquoted_first_word = place == 0 and not own and token.text.istitle()
            estranged.append(Rival(text, _DOUBT if unquoted_first_word else 0.0))
    opposed = [Rival(text, 0.0) for text in opposites(sentence, quotes)]
    return [*_likeliest(mended), *opposed, *_likeliest(estranged)]


def _likeliest(found: Sequence[Rival]) -> list[Rival]:
    by_text: dict[str, Rival] = {}
    for rival in sorted(found, key=lambda rival: -rival.lead):
        by_text.setdefault(rival.text, rival)
    return list(by_text.values())[:_MOST]


def _fits(
    said: Sequence[_Token], place: int, sources: Sequence[Sequence[_Token]]
) -> Iterator[tuple[_Token, float]]:
    """Each token of the quotes that could stand at this place, and how well it would."""
    token = said[place]
    for source in sources if token.sort else ():
        for at, other in enumerate(source):
            if other.sort == token.sort or token.matches(other):
                yield other, _fit(said, place, source, at)


def _fit(said: Sequence[_Token], place: int, source: Sequence[_Token], at: int) -> float:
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


def _around(tokens: Sequence[_Token], place: int) -> Iterator[tuple[int, _Token]]:
    for index in range(max(place - _REACH, 0), min(place + _REACH + 1, len(tokens))):
        if index != place:
            yield index - place, tokens[index]


def _replaced(sentence: str, said: Sequence[_Token], old: _Token, new: _Token) -> str:
    """If the sentence has the new one already, the two change places."""
    twin = next((t for t in said if t.sort == new.sort and t != old and t.matches(new)), None)
    changes = [(old, twin.text), (twin, old.text)] if twin else [(old, new.text)]
    for token, text in sorted(changes, key=lambda change: -change[0].start):
        sentence = sentence[: token.start] + text + sentence[token.start + len(token.text) :]
    return sentence


def _tokens(text: str) -> list[_Token]:
    tokens: list[_Token] = []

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
