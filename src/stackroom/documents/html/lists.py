"""The numbers of a web page's lists, and the text that its style sheet puts around an element."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import tinycss2

from stackroom.documents.html.css import Cascade, Declared
from stackroom.documents.markup import Node, all_text, whole_number
from stackroom.documents.numerals import numeral

_SERIES = {
    **dict.fromkeys(("lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "A"),
    **dict.fromkeys(("none", "disc", "circle", "square"), ""),
    "lower-roman": "i",
    "upper-roman": "I",
    "decimal": "1",
}
_COUNTER = re.compile(r"([^\s\d-]\S*)(?:\s+(-?\d{1,9}))?")


def item_labels(items_of: Node, cascade: Cascade) -> Iterator[tuple[Node, str]]:
    items = items_of.xpath("li | *[not(self::ol or self::ul)]/li")
    step = 1 if items_of.get("reversed") is None else -1
    number = whole_number(items_of.get("start"), 1 if step > 0 else len(items))
    series = _series(items_of, cascade, "1" if items_of.tag == "ol" else "")
    for item in items:
        number = whole_number(item.get("value"), number)
        if first := _series(item, cascade, series):
            label = numeral(number, first, doubling=False)
            # A page that types its numbers has a linked style sheet that hides the list's own.
            if not re.match(rf"\W*{label}[.)\]](?!\d)", all_text(item)):
                yield item, f"{label}."
        number += step


def _series(node: Node, cascade: Cascade, inherited: str) -> str:
    """Its first numeral, or nothing if it shows none."""
    declared = cascade.declared(node)
    words = f"{declared.get('list-style-type', '')} {declared.get('list-style', '')}".split()
    typed = node.get("type", "")
    named = (_SERIES[word] for word in (*words, typed) if word in _SERIES)
    return next(named, typed or inherited)


@dataclass(slots=True)
class _Counter:
    name: str
    value: int
    scope: Node | None  # The parent of the element that made it. It lasts as long as that does.


class GeneratedText:
    """The `content` of "before" and "after", with its counters (CSS Lists 3, section 4)."""

    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        self._counters: list[_Counter] = []

    def before(self, node: Node, declared: Declared) -> str:
        self._count(declared, node.getparent())
        return self._content(node, "before")

    def after(self, node: Node) -> str:
        text = self._content(node, "after")
        self._counters = [counter for counter in self._counters if counter.scope is not node]
        return text

    def _count(self, declared: Declared, scope: Node | None) -> None:
        for name, start in _COUNTER.findall(declared.get("counter-reset", "")):
            self._counters = [c for c in self._counters if (c.name, c.scope) != (name, scope)]
            self._counters.append(_Counter(name, int(start or 0), scope))
        for name, step in _COUNTER.findall(declared.get("counter-increment", "")):
            if not self._named(name):
                self._counters.append(_Counter(name, 0, scope))
            self._named(name)[-1].value += int(step or 1)

    def _named(self, name: str) -> list[_Counter]:
        return [counter for counter in self._counters if counter.name == name]

    def _content(self, node: Node, pseudo: str) -> str:
        if not (declared := self._cascade.declared(node, pseudo)):
            return ""
        self._count(declared, node)
        text = ""
        for token in tinycss2.parse_component_value_list(declared.get("content", "")):
            if token.type == "string":
                text += token.value
            elif token.type == "function" and token.lower_name in ("counter", "counters"):
                name, *styles = [a.value for a in token.arguments if a.type == "ident"] or [""]
                joint = "".join(a.value for a in token.arguments if a.type == "string")
                values = [counter.value for counter in self._named(name)] or [0]
                first = _SERIES.get("".join(styles), "1")
                shown = values if token.lower_name == "counters" else values[-1:]
                text += joint.join(numeral(value, first, doubling=False) for value in shown)
        # Bullets, icons and quotation marks say nothing.
        if not re.search(r"[^\W_]|[$€£¥%☐☒]", text):
            return ""
        return f"{text} " if pseudo == "before" and "counter" in declared["content"] else text
