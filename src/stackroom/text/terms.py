"""Text as search terms. Every lexical back end indexes these, so they all match alike."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

import Stemmer

# Scripts written without spaces: each character is a term, and a word is a phrase of them.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0003134f"

_MARKS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u200b-\u200f]")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
# Letters and digits part, so that FY2018 meets 2018 and 10K meets 10-K.
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:\.\d+)*|[^\W\d_{UNSPACED}]+")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being between both
    but by can could did do does doing during each for from had has have having he her here hers
    him his how i if in into is it its many me much my no nor not of on once only or other our
    out over please same she should so some such than that the their them then there these they
    this those through to too under until up very was we were what when where whether which while
    who whom whose why will with would you your""".split()  # noqa: SIM905
)


def fold(text: str) -> str:
    """Without case, accents, ligatures or width variants."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_UNDECOMPOSED)


def words(text: str) -> list[str]:
    return _WORD.findall(_THOUSANDS.sub("", _POSSESSIVE.sub("", fold(text))))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer is not thread-safe, and the cache makes a new one a word cheap.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def key_terms(text: str) -> set[str]:
    """The terms that carry meaning."""
    return {stem(word) for word in words(text) if word not in STOP_WORDS}


def matching_spans(text: str, wanted: set[str]) -> Iterator[tuple[int, int]]:
    """The words of `text` that hold one of these terms."""
    for word in re.finditer(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]|(?<=\d)[.,](?=\d))+", text):
        if wanted.intersection(terms(word.group())):
            yield word.span()


def holds_phrase(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand together in `text`, unstemmed."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def agree(one: str | None, other: str | None) -> bool:
    """Whether one has all the words of the other."""
    first, second = set(words(one or "")), set(words(other or ""))
    return bool(first and second) and (first <= second or second <= first)


def related(wanted: Iterable[str], held: Iterable[str]) -> list[str]:
    """The wanted terms that are held, counting "direct" for "director" and "own" for "owner"."""
    roots = set(map(_root, held))
    return [term for term in wanted if _root(term) in roots]


@lru_cache(maxsize=200_000)
def _root(term: str) -> str:
    return re.sub(r"(?<=[a-z]{3})[eo]ri?$", "", term)
