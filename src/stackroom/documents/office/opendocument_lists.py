"""The numbers that OpenDocument's list and outline styles put before paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from stackroom.documents.markup import Node, attribute, find, find_all, name_of, whole_number
from stackroom.documents.numerals import numeral
from stackroom.documents.symbols import as_drawn, has_tick_box


@dataclass(slots=True)
class _List:
    style: Node | None
    counts: dict[int, int] = field(default_factory=dict)  # By level, from 1.

    def next_label(self, level: int, start: str) -> str:
        count = self.counts[level] + 1 if level in self.counts else self._start(level)
        self.counts = {above: n for above, n in self.counts.items() if above < level}
        self.counts[level] = whole_number(start, count)
        rule = self._rule(level)
        if not attribute(rule, "num-format"):  # A bullet, or nothing.
            font = attribute(find(rule, "text-properties"), "font-name")
            bullet = as_drawn(attribute(rule, "bullet-char"), font)
            return bullet if has_tick_box(bullet) else ""
        first = max(level - whole_number(attribute(rule, "display-levels"), 1), 0) + 1
        number = ".".join(filter(None, map(self._numeral, range(first, level + 1))))
        return attribute(rule, "num-prefix") + number + attribute(rule, "num-suffix")

    def _numeral(self, level: int) -> str:
        rule = self._rule(level)
        count = self.counts.setdefault(level, self._start(level))
        doubling = attribute(rule, "num-letter-sync") == "true"
        return (first := attribute(rule, "num-format")) and numeral(count, first, doubling=doubling)

    def _start(self, level: int) -> int:
        return whole_number(attribute(self._rule(level), "start-value"), 1)

    def _rule(self, level: int) -> Node | None:
        rules = find_all(self.style, "*")
        return next((rule for rule in rules if attribute(rule, "level") == str(level)), None)


class Numbering:
    def __init__(self, sheets: Sequence[Node | None]) -> None:
        """`sheets` hold styles. Of two styles with one name, the later counts."""
        self._list_styles = _by_name(sheets, "list-style")
        self._styles = _by_name(sheets, "style")
        outlines = [style for sheet in sheets for style in find_all(sheet, "outline-style")]
        self._outline = _List(next(iter(outlines), None))
        self._by_id: dict[str, _List] = {}
        self._by_style: dict[str, _List] = {}  # The latest of each.

    def labels(self, container: Node) -> Iterator[tuple[Node, str]]:
        """Each paragraph or heading that may be numbered, with its label."""
        for node in container:
            name = name_of(node)
            if name == "list":
                yield from self._items(node, self._list(node), 1)
            elif name != "tracked-changes":
                if name == "h" and self._is_in_outline(node):
                    level = min(whole_number(attribute(node, "outline-level"), 1), 10)
                    yield node, self._outline.next_label(level, attribute(node, "start-value"))
                yield from self.labels(node)

    def _items(self, node: Node, own: _List, level: int) -> Iterator[tuple[Node, str]]:
        """An item that holds only a deeper list takes no number."""
        for item in node:
            first = next((child for child in item if name_of(child) in ("p", "h")), None)
            for child in item:
                if name_of(child) == "list":
                    yield from self._items(child, own, level + 1)
                    continue
                if child is first and name_of(item) == "list-item":
                    yield child, own.next_label(level, attribute(item, "start-value"))
                yield from self.labels(child)

    def _list(self, node: Node) -> _List:
        name = attribute(node, "style-name") or self._list_style_of(find(node, ".//p")) or ""
        earlier = self._by_id.get(attribute(node, "continue-list"))
        if attribute(node, "continue-numbering") == "true":
            earlier = earlier or self._by_style.get(name)
        own = self._by_style[name] = earlier or _List(None)
        own.style = self._list_styles.get(name, own.style)
        if id := attribute(node, "id"):
            self._by_id[id] = own
        return own

    def _is_in_outline(self, heading: Node) -> bool:
        return attribute(heading, "is-list-header") != "true" and self._list_style_of(heading) != ""

    def _list_style_of(self, paragraph: Node | None) -> str | None:
        """Empty where the paragraph's style switches numbering off, and None where it is silent."""
        style = self._styles.get(attribute(paragraph, "style-name"))
        for _ in self._styles:  # Bounded, in case styles are based on each other.
            if style is None:
                break
            if any(str(key).endswith("list-style-name") for key in style.attrib):
                return attribute(style, "list-style-name")
            style = self._styles.get(attribute(style, "parent-style-name"))
        return None


def _by_name(sheets: Sequence[Node | None], kind: str) -> dict[str, Node]:
    return {attribute(style, "name"): style for sheet in sheets for style in find_all(sheet, kind)}
