"""Names and identifiers in running text, by their spelling alone."""

import calendar
import re
from collections.abc import Iterator

from stackroom.text.dates import ENGLISH_MONTHS
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import STOP_WORDS, fold, words

_TOKEN = re.compile(r"\w+(?:[-–/&.'’]\w+)*\.?|[^\w\s]|[\t\n]")
_CALENDAR = frozenset(map(fold, [*ENGLISH_MONTHS, *calendar.day_name]))
_PARTICLES = frozenset("of the de del della di da du van von der den la le al bin y &".split())  # noqa: SIM905


def find_names(text: str) -> list[str]:
    """Runs of capitalised words ("Port of Hull", "Schedule B", "Shed 9") and codes ("INV-71")."""
    found = (text[run[0].start() : run[-1].end()].rstrip(".") for run in _runs(text))
    return list(dict.fromkeys(re.sub(r"['’]s$", "", name) for name in found if len(name) > 1))


def names_in(text: str) -> list[str]:
    """Those that pick something out: a month would tie everything that happened in it."""
    return [n for n in find_names(text) if words(n) and not _CALENDAR.issuperset(_letters(n))]


def names_within(text: str) -> list[str]:
    """Without the capitals that sentences owe to their first words."""
    text = re.sub(r"\?(?=\w)", "? ", text)
    sentences = (text[start:end] for start, end in sentence_spans(text))
    return list(
        dict.fromkeys(
            name
            for sentence in sentences
            for name in names_in(sentence)
            if not (
                name.istitle()
                and name.isalpha()
                and sentence.startswith(name)
                and not sentence.startswith((f"{name}'", f"{name}’"))
            )
        )
    )


def _letters(name: str) -> list[str]:
    return [word for word in words(name) if not word[0].isdigit()]


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(f"{text}\n"):
        word = token.group()
        bare = word.rstrip(".")
        named = _is_code(bare) or (word[0].isupper() and (bool(run) or not _is_ordinary(bare)))
        numbered = bool(run) and bare.isdigit() and len(bare) < 4 and run[-1].group()[0].isupper()
        if named or numbered or (run and word in _PARTICLES):
            run.append(token)
            ends = numbered or re.search(r"['’]s$|\w{3}\.$", word)
            if not ends:
                continue
        while run and run[-1].group() in _PARTICLES:
            run.pop()
        if run:
            yield run
        run = []


def _is_code(word: str) -> bool:
    return any(c.isdigit() for c in word) and any(c.isupper() for c in word)


def _is_ordinary(word: str) -> bool:
    return word.lower() in STOP_WORDS and not (len(word) > 1 and word.isupper())
