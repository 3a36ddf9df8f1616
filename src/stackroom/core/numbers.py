"""How numbers are written: digits, words, scales and currencies."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
COUNTS = {word: n for n, word in enumerate(ONES)} | {w: 10 * n for n, w in enumerate(TENS, 2)}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
MULTIPLIERS = {"dozen": 12, "hundred": 100, **SCALES, "trillion": 10**12}
SHORT_SCALES = {"k": "thousand", "m": "million", "mm": "million", "mn": "million", "bn": "billion"}
CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro", "¥": "yen"}

# Patterns, to build others from.
DIGITS = r"(?:\d{1,3}(?:,\d\d)*(?:[,\u00a0\u202f]\d{3})+(?!\d)|\d+)(?:\.\d+)?"
SCALE = "|".join(SCALES)
SIGN = "[£$€¥]"
CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|SGD|HKD|ZAR"
PERCENT = r"%|per ?cent\b"

_NOTE = (
    rf"(?:\bin |\(|{SIGN} ?|\b(?:{CODES}) )({SCALE})s?\b|{SIGN} ?({'|'.join(SHORT_SCALES)})\b"
    rf"|(?:{SIGN} ?['’]?|(?<!\d)['’]|\((?=000s?\)))000s?\b"
)
_TABLE_NOTE = rf"{_NOTE}|\b({SCALE})s\b|\b(?:in|of) (?:[^\s\d]+ )?({SCALE})\b"


def from_digits(digits: str) -> Decimal:
    return Decimal(re.sub(r"[^\d.]", "", digits))


def from_words(words: Iterable[str], counts: Mapping[str, int] = COUNTS) -> int:
    """206 for "two hundred and six"."""
    total = group = 0
    for word in words:
        size = MULTIPLIERS.get(word)
        if size is None:
            group += counts.get(word, 0)
        elif size < 1000:
            group = (group or 1) * size
        else:
            total, group = total + (group or 1) * size, 0
    return total + group


def noted_scale(text: str, *, in_table: bool = False) -> str | None:
    """The scale word of a note such as "£m". Only in a table is a bare "thousands" a note."""
    note = re.search(_TABLE_NOTE if in_table else _NOTE, text, re.IGNORECASE | re.ASCII)
    if not note:
        return None
    word = next(filter(None, note.groups()), "thousand").lower()
    return SHORT_SCALES.get(word, word)
