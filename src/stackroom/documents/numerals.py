"""The numbers of list items. Files rarely store them, though clauses are known by them."""

_ROMAN = {1000: "M", 900: "CM", 500: "D", 400: "CD", 100: "C", 90: "XC", 50: "L", 40: "XL"}
_ROMAN |= {10: "X", 9: "IX", 5: "V", 4: "IV", 1: "I"}


def numeral(number: int, first: str, *, doubling: bool = True) -> str:
    """In the series that begins with `first`: a, A, i or I. Any other is given in figures.

    After "z" and "aa", Office goes on by `doubling` to "bb", and a web page to "ab".
    """
    if first not in ("a", "A", "i", "I") or not 0 < number < 4_000:
        return str(number)
    if first in "iI":
        text = _roman(number)
    elif doubling:
        repeats, letter = divmod(number - 1, 26)
        text = letters(letter + 1) * (repeats + 1)
    else:
        text = letters(number)
    return text.lower() if first.islower() else text


def letters(number: int) -> str:
    """As a sheet's columns go, from 1: A to Z, then AA, AB."""
    text = ""
    while number > 0:
        number, letter = divmod(number - 1, 26)
        text = chr(ord("A") + letter) + text
    return text


def _roman(number: int) -> str:
    text = ""
    for worth, signs in _ROMAN.items():
        times, number = divmod(number, worth)
        text += signs * times
    return text
