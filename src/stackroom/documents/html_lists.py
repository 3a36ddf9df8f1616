"""The numbers of a web page's ordered lists, as far as the list itself gives them."""

import re
from collections.abc import Iterator

from stackroom.documents.markup import Node, all_text, whole_number
from stackroom.documents.numerals import numeral

_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)")
_SERIES = {
    **dict.fromkeys(("lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "A"),
    **dict.fromkeys(("none", "disc", "circle", "square"), ""),
    "lower-roman": "i",
    "upper-roman": "I",
    "decimal": "1",
}


def item_labels(ordered: Node) -> Iterator[tuple[Node, str]]:
    items = ordered.xpath("li | *[not(self::ol or self::ul)]/li")
    step = 1 if ordered.get("reversed") is None else -1
    number = whole_number(ordered.get("start"), 1 if step > 0 else len(items))
    for item in items:
        number = whole_number(item.get("value"), number)
        if first := _series(item, _series(ordered, "1")):
            label = numeral(number, first, doubling=False)
            # A page that types its numbers has a style sheet that hides the list's own.
            if not re.match(rf"\W*{label}[.)\]](?!\d)", all_text(item)):
                yield item, f"{label}."
        number += step


def _series(node: Node, inherited: str) -> str:
    """Its first numeral, or nothing if it shows none."""
    style = _STYLE.search(node.get("style", "").lower())
    return _SERIES.get(style[1] if style else "", node.get("type") or inherited)
