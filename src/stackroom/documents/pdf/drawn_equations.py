"""Fractions and roots in a PDF, which only a drawn bar shows, as one word each."""

from collections.abc import Sequence
from dataclasses import replace

from stackroom.documents.equations import fraction_text, root_text
from stackroom.documents.layout.lines import by_left
from stackroom.documents.layout.page_content import PageContent, Token
from stackroom.documents.layout.shapes import Rect, bounds, overlap_x

_LONGEST_BAR = 250  # Points.
_MOST_BARS = 200  # More belong to a table or a chart.


def with_equations_joined(content: PageContent) -> PageContent:
    bars = [rule for rule in content.artwork.rules if rule.height < rule.width < _LONGEST_BAR]
    if content.scanned or not 0 < len(bars) <= _MOST_BARS:
        return content
    tokens, used = list(content.tokens), set()
    for bar in sorted(bars, key=lambda bar: bar.width):  # The innermost first.
        level = (bar.top + bar.bottom) / 2
        near = [t for t in tokens if t.top - t.size < level < t.bottom + t.size and not t.struck]
        if found := _root(bar, level, near) or _fraction(bar, level, near):
            parts, whole = found
            place = bounds([Rect(*part.place) for part in parts])
            index = min(map(tokens.index, parts))
            tokens = [token for token in tokens if token not in parts]
            tokens.insert(index, whole._replace(place=place))
            used.add(bar)
    if not used:
        return content
    rules = [rule for rule in content.artwork.rules if rule not in used]
    tokens = [token._replace(order=order) for order, token in enumerate(tokens)]
    return replace(content, tokens=tokens, artwork=replace(content.artwork, rules=rules))


def _root(bar: Rect, level: float, near: Sequence[Token]) -> tuple[list[Token], Token] | None:
    """The sign ends where the bar starts. It may be in one word with what is on either side."""
    for sign in near:
        before, is_root, after = sign.text.partition("√")
        if is_root and sign.left < bar.left < sign.right + 0.3 * sign.size:
            under = [t for t in _spanned(bar, near, level, below=True) if t is not sign]
            if radicand := after + _text(under):
                text, line = before + root_text(radicand), under[0] if under else sign
                right = max(bar.right, sign.right)
                return [sign, *under], line._replace(text=text, left=sign.left, right=right)
    return None


def _fraction(bar: Rect, level: float, near: Sequence[Token]) -> tuple[list[Token], Token] | None:
    """Unlike the line over a column's total, its bar is level with the middle of a word beside."""
    beside = [
        token
        for token in near
        if -1.2 * token.size < overlap_x(token, bar) < 1
        and abs((token.top + token.bottom) / 2 - level) < 0.25 * token.size
    ]
    if not beside:
        return None
    above, below = (_spanned(bar, near, level, below=side) for side in (False, True))
    if not (above and below):
        return None
    extents = bounds(above), bounds(below)
    is_centred = all(abs(e.left + e.right - bar.left - bar.right) < 3 for e in extents)
    if not is_centred or bar.width > max(extent.width for extent in extents) + beside[0].size:
        return None
    text = fraction_text(_text(above), _text(below))
    # Brackets keep it apart from a factor, as in (1/2)m, but "3 1/2" is a mixed number.
    is_touched = any(-overlap_x(t, bar) < 0.2 * t.size and t.text[-1].isalpha() for t in beside)
    whole = beside[0]._replace(text=f"({text})" if is_touched else text)
    return [*above, *below], whole._replace(left=bar.left, right=bar.right)


def _spanned(bar: Rect, near: Sequence[Token], level: float, *, below: bool) -> list[Token]:
    """The words close over or under a bar, and within its ends."""
    return [
        token
        for token in near
        if bar.left - 1.5 < token.left
        and token.right < bar.right + 0.5 * token.size
        and 0.2 < ((token.top + token.bottom) / 2 - level) / token.size * (1 if below else -1) < 1.1
    ]


def _text(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in sorted(tokens, key=by_left))
