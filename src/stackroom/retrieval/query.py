"""What a user typed, as terms. Only a pair of double quotes has a special meaning."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from stackroom.core.errors import InputError
from stackroom.core.limits import MAX_QUERY_CHARACTERS
from stackroom.core.settings import PathLike
from stackroom.index.lexical.backend import Phrase
from stackroom.text.terms import STOP_WORDS, UNSPACED, stem, terms, words

# A quote mark that touches a word or a bracket on its outer side is an inch sign, a stray or code.
_QUOTED = re.compile(
    rf'(?<![^\s(:{UNSPACED}])["“„]([^"“”\s](?:[^"“”]*[^"“”\s])?)["”“](?![^\W{UNSPACED}]|\])'
)
_TOKEN = re.compile(rf"([{UNSPACED}]+)|[^\s{UNSPACED}]+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    text: str
    phrases: tuple[Phrase, ...]
    exact: tuple[str, ...] = ()  # Every hit must hold these, word for word.


def checked(text: str, what: str) -> str:
    text = " ".join(text.encode("utf-8", "replace").decode().split())
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(
            f"The {what} has {len(text):,} characters; the limit is {MAX_QUERY_CHARACTERS:,}."
        )
    if not words(text):
        problem = "holds no words" if text else "is empty"
        raise InputError(f"The {what} {problem}. Say in words what you are looking for.")
    return text


def example_picture(path: PathLike) -> bytes:
    from PIL import Image

    path = Path(path).expanduser()
    try:
        with Image.open(path) as picture:
            picture.verify()
        return path.read_bytes()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"Cannot use {path} as a picture: {error}") from error


def parse_query(text: str, *, quotes: bool = False) -> Query:
    exact = [phrase for phrase in _QUOTED.findall(text) if words(phrase)] if quotes else []
    phrases: list[Phrase] = []
    for token in _TOKEN.finditer(text):
        parts = words(token.group())
        if token.group(1):
            phrases += pairwise(parts) if len(parts) > 1 else [tuple(parts)]
            continue
        phrases += [(stem(word),) for word in parts if word not in STOP_WORDS]
        if len(parts) > 1:  # An identifier such as INV-2024-0071 or AT&T counts whole as well.
            phrases.append(tuple(map(stem, parts)))
    phrases = [phrase for phrase in phrases if phrase] or [(term,) for term in terms(text)]
    return Query(text=text, phrases=tuple(dict.fromkeys(phrases)), exact=tuple(exact))


def word_pairs(text: str) -> tuple[Phrase, ...]:
    """Neighbouring words that may be one term of art, as "effective tax"."""
    pairs = (pair for pair in pairwise(words(text)) if STOP_WORDS.isdisjoint(pair))
    return tuple(dict.fromkeys(tuple(map(stem, pair)) for pair in pairs if "".join(pair).isalpha()))
