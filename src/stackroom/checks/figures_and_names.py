"""The numbers, dates and names that a sentence must take from its quotes."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise

from stackroom.checks.quantities import Quantity, find_quantities, with_years
from stackroom.text.names import find_names
from stackroom.text.terms import STOP_WORDS, fold, holds_phrase, stem, terms, words
from stackroom.text.units import units_named

# These count nothing in "one of them", "at first", "per second" and "both sides".
_LOOSE_COUNTS = frozenset(("one", "first", "second", "both"))
OPENERS = frozenset(
    """according additionally afterwards against along although among another around based beyond
    despite earlier either eventually every finally following furthermore however including
    initially instead later like meanwhile moreover most neither nevertheless next overall
    previously several since subsequently therefore though throughout thus today together unless
    unlike upon whereas within without yes yet mr mrs ms dr""".split()  # noqa: SIM905
)
_ABSTRACT_OPENING = re.compile(  # "Closure of", "Taking the".
    r"\W*[A-Z][a-z]{2,}(?:ing|[st]ion|ment|ity|[ae]nce|ness|ure)s? "
    r"(?:of|in|at|to|for|on|with|from|the|an?)\b"
)
_LINK = re.compile(r"\b(?=([A-Z]\w+)((?:'s)? (?:[a-z]+ ){0,4})([A-Z]\w+))")
_PEOPLE = re.compile(r"(\w{4,}?)(?:i?an|ese|ish)s?")
_PLACE_ENDINGS = ("", "a", "ia", "y", "o", "e", "en", "ain")


def missing_quantities(sentence: str, quotes: Sequence[str]) -> list[str]:
    held = [
        (quantity, units_named(quote)) for quote in quotes for quantity in find_quantities(quote)
    ]
    held += [(dated, set()) for dated in with_years([quantity for quantity, _ in held])]

    def stated(wanted: Quantity) -> bool:
        # A cell has no unit of its own, and may take one from its caption or header.
        return any(
            quantity.gives(wanted)
            and (wanted.unit in ("", *units) or not _other_unit(wanted, units))
            for quantity, units in held
        )

    wanted = (q for q in find_quantities(sentence) if q.text.lower() not in _LOOSE_COUNTS)
    return [quantity.text for quantity in wanted if not stated(quantity)]


def missing_names(sentence: str, quotes: Sequence[str]) -> list[str]:
    """Also a name put together from two others: Oda Holt, from Oda Fenn and Ivo Holt."""
    source = "\n".join(quotes)
    held = set(terms(source))
    known = find_names(source)
    missing = []
    for name in find_names(_without_quantities(sentence)):
        absent = [word for word in _name_words(name) if not _holds(held, word)]
        if not _abbreviates(name, known):
            missing += absent
        if _spliced(name, known) or _mislabelled(name, source):
            missing.append(name)
    return [word for word in missing if not _may_be_ordinary(word, sentence, known)]


def reverses_names(sentence: str, quotes: Sequence[str]) -> bool:
    """As "Holt sued Varga" does "Varga sued Holt": the same words between, the ends exchanged."""
    quoted = _links("\n".join(quotes))
    return any((last, link, first) in quoted for first, link, last in _links(sentence) - quoted)


def opens_with_common_word(sentence: str, source: str) -> bool:
    """Whether its first word owes its capital only to its place, to judge by `source`."""
    first = re.match(r"\W*([A-Z][a-z]+)\b(?! [A-Z][a-z])", sentence)
    if not first or re.search(rf"[a-z,] {first[1]}\b", source):
        return False
    in_lower_case = re.findall(r"(?<![\w@./])[a-z]+\b(?![@.]\w)", source)  # Addresses apart.
    is_common = stem(first[1].lower()) in map(stem, in_lower_case)
    return is_common or bool(_ABSTRACT_OPENING.match(sentence))


def _links(text: str) -> set[tuple[str, str, str]]:
    """Two capitalised words with the few between them, unless they are items of a list."""
    links = _LINK.findall(text.replace("’", "'"))
    return {link for link in links if link[1].strip() not in ("", "and", "or")}


def _other_unit(wanted: Quantity, units: set[str]) -> bool:
    """A currency may go unsaid in a quote that names none, but a percentage may not."""
    return wanted.unit == "%" or bool(units - {"%"})


def _without_quantities(sentence: str) -> str:
    for quantity in reversed(find_quantities(sentence)):
        if not quantity.text.isdigit() and not sentence[: quantity.start][-1:].isalpha():
            sentence = f"{sentence[: quantity.start]},{sentence[quantity.end :]}"
    return re.sub(r"\b(?:USD|GBP|EUR|JPY|FY)(?![a-z])", ",", sentence)


def _name_words(name: str) -> Iterator[str]:
    for piece in re.split(r"[-–/\s]", name):
        if piece != piece.lower():
            ordinary = (*STOP_WORDS, *OPENERS)
            yield from (w for w in words(piece) if w not in ordinary and not w[0].isdigit())


def _may_be_ordinary(word: str, sentence: str, known: Sequence[str]) -> bool:
    """A first word has a capital whatever it is, but one that is nearly a name is a wrong name."""
    first = re.match(r"\W*([^\W\d_]+)(?:-[a-z]+)*,? (?![A-Z])", sentence)
    if not first or not first[1].istitle() or fold(first[1]) != word:
        return False
    return not get_close_matches(word, words(" ".join(known)), cutoff=0.8)


def _holds(held: set[str], word: str) -> bool:
    """Libya gives Libyan, and China Chinese."""
    people = _PEOPLE.fullmatch(word)
    places = [people[1] + ending for ending in _PLACE_ENDINGS] if people else []
    return not held.isdisjoint(map(stem, [word, *places]))


def _abbreviates(name: str, known: Sequence[str]) -> bool:
    """US for United States, or the reverse."""
    return any(
        _initials(long) == fold(short).replace(".", "")
        for other in known
        for long, short in ((name, other), (other, name))
    )


def _initials(name: str) -> str:
    return "".join(word[0] for word in words(name) if word not in STOP_WORDS)


def _spliced(name: str, known: Sequence[str]) -> bool:
    others = [list(_name_words(other)) for other in known]
    ends = {word for other in others for word in other[-1:]}
    leading = {word for other in others for word in other[:-1]}
    following = {word for other in others for word in other[1:]}
    return any(
        first in leading
        and (second in following or (second in ends | leading and first not in ends))
        and not any(first in other and second in other for other in others)
        for first, second in pairwise(_name_words(name))
    )


def _mislabelled(name: str, source: str) -> bool:
    """Schedule A for Schedule B, which differ by no word of any weight."""
    label = re.search(r"(\w+) [A-Z]$", name)
    others = label and re.search(rf"\b{label[1]} [A-Z]\b", source)
    return bool(label and others and not holds_phrase(source, label.group()))
