"""Denials that a sentence has added to its quotes, or has dropped from them."""

import re
from collections.abc import Iterator, Sequence

from stackroom.checks.premise import sentences_of
from stackroom.text.terms import STOP_WORDS, key_terms, stem, words

_NEGATION = re.compile(
    r"\b(?:no(?!\.? ?\d)|not(?! only)|never|none|nobody|nothing|neither|nor|cannot|without)\b"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_PLAIN_DENIAL = re.compile(r"\b(can)(?:not|['’]t)\b|n['’]t\b|\b(?:not|never|no) ")
_NEGATIVE_WORD = re.compile(
    r"\b(?:fail|lack|refus|reject|den[iy]|declin|absen|exclu|prohibit|forbid|bann?(?:ed|s)?\b|ceas"
    r"|nil\b|zero|yet to|non-?\w|un(?!der|it|i[ovf]|til)\w{4}|\w{3,}less\b)\w*",
    re.IGNORECASE,
)
_SCOPE = 6  # Words on each side of a term, within which a denial may bear on it.


def changes_denial(sentence: str, quotes: Sequence[str]) -> bool:
    """Whether it denies what the quotes nowhere deny, or affirms what they only ever deny."""
    parts = sentences_of(quotes)
    if _NEGATION.search(sentence):
        said = key_terms(sentence)
        places = [_places(scope, parts, said) for scope in _scopes(sentence)]
        return not all(any(_is_negative(text, said) for text in near) for near in places)
    if _is_negative(sentence, key_terms(" ".join(parts))):
        return False
    denied = {term for part in parts for term in _denied(part)}
    return bool(key_terms(sentence) & denied - key_terms(" ".join(map(_affirming, parts))))


def opposites(sentence: str, quotes: Sequence[str]) -> list[str]:
    """The sentence without its denial, or with one that the quotes make of one of its words."""
    if _NEGATION.search(sentence):
        plain = _PLAIN_DENIAL.sub(r"\1", sentence, count=1)
        return [plain] if plain != sentence else []
    denied = {term for quote in quotes for term in _denied(quote)}
    places = (word for word in re.finditer(r"\w+", sentence) if key_terms(word[0]) & denied)
    return [f"{sentence[: word.start()]}not {sentence[word.start() :]}" for word in places][:1]


def _is_negative(text: str, shared: set[str]) -> bool:
    """A word such as "unpaid" stands for a "not" only if the other side lacks that word."""
    implied = (stem(word.lower()) for word in _NEGATIVE_WORD.findall(text))
    return bool(_NEGATION.search(text)) or not shared.issuperset(implied)


def _places(scope: Sequence[str], parts: Sequence[str], said: set[str]) -> list[str]:
    """Where the quotes would make a denial: by the first of its terms that they have."""
    for term in scope:
        if near := list(_surroundings(term, parts)):
            return near
    return [max(parts, key=lambda part: len(key_terms(part) & said))]


def _surroundings(term: str, parts: Sequence[str]) -> Iterator[str]:
    for pieces in map(str.split, parts):
        for at, piece in enumerate(pieces):
            if term in key_terms(piece):
                yield " ".join(pieces[max(at - _SCOPE, 0) : at + _SCOPE + 1])


def _denied(text: str) -> Iterator[str]:
    """The term that follows each denial."""
    return (scope[0] for scope in _scopes(text) if scope)


def _scopes(text: str) -> Iterator[list[str]]:
    """The terms from each denial to the end of its clause."""
    for after in _NEGATION.split(text)[1:]:
        clause = re.split(r"[,;:.]", after)[0]
        yield [stem(word) for word in words(clause) if word not in STOP_WORDS]


def _affirming(text: str) -> str:
    """Without the rest of each clause that has a denial."""
    return re.sub(rf"(?:{_NEGATION.pattern})[^,;:.]*", " ", text, flags=re.IGNORECASE)
