"""Numbers as a spreadsheet's format codes show them (ECMA-376 part 1, 18.8.31)."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation
from functools import lru_cache

from stackroom.text.dates import ENGLISH_MONTHS

# Formats that a file names only by number (18.8.30). Currency ones follow the viewer's locale,
# so they are given no symbol.
BUILT_IN_FORMATS = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    15: "d mmm yyyy",
    16: "d mmm",
    17: "mmm yyyy",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 20, 32), "h:mm"),
    **dict.fromkeys((19, 21, 33), "h:mm:ss"),
}

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|E[-+]0+|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_CONDITION = re.compile(
    r"\[(<=|>=|<>|[<>=])\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d{1,3})?)\s*\]", re.I
)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq}
_COMPARISONS |= {">": operator.gt, ">=": operator.ge, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_EXCEL_PRECISION = Context(prec=15)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def show_number(stored: str | float, code: str, *, from_1904: bool = False) -> str:
    try:
        value = _EXCEL_PRECISION.create_decimal(str(stored).strip())
    except InvalidOperation:
        return str(stored)
    if not value.is_finite():
        return str(stored)
    if code in ("", "General"):
        return _plain(value)
    tokens, is_for_negatives = _section_for(value, _sections(code))
    if any(re.fullmatch(r"[ymdhs]+|\[[hms]+\]", token.lower()) for token in tokens):
        return _show_moment(value, [token.lower() for token in tokens], from_1904)
    if not any(token in _DIGITS or token.lower() == "general" for token in tokens):
        words = "".join(map(_literal, tokens)).strip()
        return "0" if value == 0 and words in ("-", "–", "—") else words
    signed = is_for_negatives and any("(" in t or "-" in t for t in map(_literal, tokens))
    # A negative that only its colour marks keeps its sign.
    shown = _show_amount(abs(value), tokens)
    return f"-{shown}" if value < 0 and not signed else shown


def show_text(text: str, code: str) -> str:
    """A fourth section is for text, and so is a last one that has the place for it."""
    sections = _sections(code)
    if not text or (len(sections) < 4 and "@" not in sections[-1]):
        return text
    return "".join(text if token == "@" else _literal(token) for token in sections[-1]).strip()


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """Without conditions of their own, they are for positive numbers, negative ones and zero."""
    sections = [tokens for tokens in sections[:3] if "@" not in tokens]
    usual = {1: [], 2: [(">=", "0")], 3: [(">", "0"), ("<", "0")]}.get(len(sections), [])
    for index, tokens in enumerate(sections):
        own = [found.groups() for found in map(_CONDITION.fullmatch, tokens) if found]
        conditions = own or usual[index : index + 1]
        if all(_COMPARISONS[sign](value, Decimal(limit)) for sign, limit in conditions):
            is_below_zero = any(sign[0] == "<" and Decimal(limit) <= 0 for sign, limit in own)
            return tokens, is_below_zero if own else index == 1
    return ["General"], False


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}" if abs(value.adjusted()) < 21 else f"{value.normalize():E}"


def _literal(token: str) -> str:
    if token[0] == "[":  # "[$€-407]" is a currency; the rest are colours and locales.
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _show_amount(value: Decimal, tokens: list[str]) -> str:
    places = [i for i, token in enumerate(tokens) if token in _DIGITS or token.lower() == "general"]
    if "/" in tokens or set(tokens) & set(_DIGITS) == {"?"}:
        return _plain(value)
    start = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    end = places[-1] + 1
    while tokens[end : end + 1] == [","]:  # Each trailing comma scales by a thousand.
        value, end = value / 1000, end + 1
    value *= 100 ** tokens.count("%")
    pattern = tokens[start : places[-1] + 1]
    if end < len(tokens) and tokens[end][:2].upper() in ("E+", "E-"):
        digits, end = f"{float(value):.{''.join(pattern).partition('.')[2].count('0')}E}", end + 1
    else:
        digits = _fill(value, pattern)
    before, after = ("".join(map(_literal, side)) for side in (tokens[:start], tokens[end:]))
    return f"{before}{digits}{after}".strip()


def _fill(value: Decimal, pattern: list[str]) -> str:
    if pattern[0].lower() == "general":
        return _plain(value)
    point = pattern.index(".") if "." in pattern else len(pattern)
    whole, decimals = pattern[:point], [token for token in pattern[point:] if token in _DIGITS]
    rounded = value.quantize(Decimal(10) ** -len(decimals), context=_ROUNDING)
    units, _, fraction = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
    units = units.zfill(whole.count("0"))
    if set(whole) - {",", *_DIGITS}:
        units = _interleave(units.replace(",", ""), whole)
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{units}.{fraction}" if fraction else units


def _interleave(digits: str, pattern: list[str]) -> str:
    """For masks such as 000-0000, which are filled from the right."""
    shown = ""
    for token in reversed(pattern):
        if token in _DIGITS:
            digits, shown = digits[:-1], digits[-1:] + shown
        else:
            shown = _literal(token) + shown
    return digits + shown


def _show_moment(days: Decimal, tokens: list[str], from_1904: bool) -> str:
    """Dates in figures become ISO dates, since 01/02/24 would be read two ways."""
    if not 0 <= days < 2_950_000:
        return _plain(days)
    seconds = round(days * 86_400)
    # Excel counts a 29 February 1900.
    epoch = (1904, 1, 1) if from_1904 else (1899, 12, 30 + (days < 60))
    moment = datetime.datetime(*epoch) + datetime.timedelta(seconds=seconds)
    units = {token.strip("[")[0] for token in tokens if re.fullmatch(r"\[?[ymdhs]+\]?", token)}
    elapsed = any(re.fullmatch(r"\[[hms]+\]", token) for token in tokens)
    clock = f"{seconds // 3600 if elapsed else moment.hour:02}:{moment:%M}"
    clock += f":{moment:%S}" if "s" in units else ""
    if not units & {"h", "s"} and not elapsed:
        return _show_date(moment, units, tokens)
    return f"{_show_date(moment, units, tokens)} {clock}" if units & {"y", "d"} else clock


def _show_date(moment: datetime.datetime, units: set[str], tokens: list[str]) -> str:
    longest = max((len(token) for token in tokens if set(token) == {"m"}), default=0)
    if longest < 3:
        return f"{moment:%Y-%m-%d}"[: 10 if "d" in units else 7 if "m" in units else 4]
    month = ENGLISH_MONTHS[moment.month - 1][: 3 if longest == 3 else None]
    day = f"{moment.day} " if "d" in units else ""
    return f"{day}{month} {moment.year}" if "y" in units else f"{day}{month}"
