"""What a web page's own styles hide, strike, raise and number. Nothing linked is fetched."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import cssselect2
import tinycss2
from lxml import etree
from tinycss2.color3 import parse_color

from stackroom.documents.decoding import decode
from stackroom.documents.inline import LOWERED, RAISED, WHITE, Style
from stackroom.documents.markup import Node, all_text

Declared = Mapping[str, str]  # Values by property.
_Declarations = tuple[tuple[str, str, bool], ...]  # Property, value and whether it is important.
_Rule = tuple[object, _Declarations]  # With its selector.

_PROPERTIES = re.compile(
    r"display|visibility|opacity|font-(size|family|weight)|text-decoration(-line)?|vertical-align"
    r"|position|top|list-style(-type)?|content|counter-(reset|increment)"
    r"|color|background(-color|-image)?|left|(max-)?height|overflow(-y)?|clip(-path)?"
    r"|text-indent|font|padding(-top|-bottom)?"
)
_BY_TAG: dict[str, Declared] = {
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong")},
    "a": {"color": "blue"},
    "mark": {"background-color": "yellow"},
}
_BY_ATTRIBUTE = {
    "face": "font-family",
    "color": "color",
    "bgcolor": "background-color",
    "background": "background-image",
}
_OFF_SCREEN = re.compile(r"-(?:999|\d{4})")  # Less may put a note in the margin.
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)")
_SHIFTS = {"sup": RAISED, "super": RAISED, "sub": LOWERED}
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_GROUPS = ("media", "supports", "layer")
_IMPORT = re.compile(r"""\s*(?:url\(\s*)?["']?([^"')]+)""", re.IGNORECASE)
_WEB_FONTS = re.compile(r"(?:https?:)?//fonts\.")
_MOST_SHEETS = 200  # Sheets can import each other by ever new addresses.
_NOT_A_DESKTOP = re.compile(r"print|max-|prefers-|amzn-|speech|\bnot\b", re.IGNORECASE)


class Cascade:
    """The styles of one page. Making it takes what is not displayed out of the page."""

    def __init__(self, root: Node, linked: Callable[[str], bytes | None]) -> None:
        """`linked` gives a style sheet that travels with the page, by its address."""
        matcher = cssselect2.Matcher()
        sheets = _Sheets(linked)
        rules = list(sheets.rules(root))
        # Any colour may lie behind the text of a page whose styles are partly elsewhere.
        is_known = not sheets.missing
        # A style sheet picks out a part of a page, such as an old price, by a class or an id.
        self.lacks_styles = bool(sheets.missing and root.xpath("body//*[@class or @id]"))
        for selector, declarations in rules:
            matcher.add_selector(selector, declarations)
        self._matched: dict[tuple[Node, str | None], _Declarations] = {}
        for element in (
            cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if rules else ()
        ):
            for _, _, pseudo, declarations in matcher.match(element):
                key = element.etree_element, pseudo
                self._matched[key] = self._matched.get(key, ()) + declarations
        # Pages hide their whole body until a script has run.
        for node in root.xpath("body//*"):
            declared = self.declared(node)
            is_known &= declared.get("position") not in ("absolute", "fixed")
            if is_undisplayed(declared):
                node.tag = "undisplayed"
        self.page_style = Style(ground=WHITE if is_known else "")
        etree.strip_elements(root, "undisplayed", with_tail=False)

    def declared(self, node: Node, pseudo: str | None = None) -> Declared:
        """What is set on the element itself, or on its "before" or "after"."""
        matched = self._matched.get((node, pseudo), ())
        return _values(matched) if pseudo else own_declarations(node, matched)


def own_declarations(node: Node, matched: _Declarations = ()) -> Declared:
    """`matched` are those that style sheets give it, weakest first."""
    declared = dict(_BY_TAG.get(str(node.tag), {}))
    if node.get("hidden") not in (None, "until-found") or (
        node.tag == "dialog" and node.get("open") is None
    ):
        declared["display"] = "none"
    declared |= {name: value for key, name in _BY_ATTRIBUTE.items() if (value := node.get(key))}
    return declared | _values(matched + _declarations(node.get("style", "")))


def is_undisplayed(declared: Declared) -> bool:
    is_placed = declared.get("position") in ("absolute", "fixed")
    is_cut = "hidden" in (declared.get("overflow"), declared.get("overflow-y"))
    # Padding gives a box its room where a picture is to keep its proportions.
    paddings = (value for name, value in declared.items() if name.startswith("padding"))
    is_flat = all(map(_ZERO.fullmatch, paddings)) and _ZERO.fullmatch(declared.get("height", ""))
    return bool(
        declared.get("display") == "none"
        or _ZERO.fullmatch(declared.get("opacity", ""))
        or (is_cut and (is_flat or _ZERO.fullmatch(declared.get("max-height", ""))))
        or (is_placed and any(_OFF_SCREEN.match(declared.get(e, "")) for e in ("left", "top")))
        or _OFF_SCREEN.match(declared.get("text-indent", ""))
        or _CLIPPED.fullmatch(declared.get("clip-path") or declared.get("clip", "") * is_placed)
    )


def styled(parent: Style, tag: str, declared: Declared) -> Style:
    """An element's style, from its parent's."""
    if not (declared or tag in _SHIFTS):
        return parent
    if "color" in declared and declared["color"] != "inherit":
        parent = replace(parent, colour=_colour(declared["color"]))
    for name in ("background", "background-color", "background-image"):
        if parent.ground and declared.get(name, "none") not in ("none", "transparent"):
            parent = replace(parent, ground=_colour(declared[name]))
    if _is_clear(declared.get("color", "")):  # Over a picture, it may be the words in that picture.
        parent = replace(parent, colour=parent.ground)
    if tag in ("html", "body"):
        return parent
    hidden = parent.hidden
    if "visibility" in declared:
        hidden = declared["visibility"] in ("hidden", "collapse")
    lines = declared.get("text-decoration", "") + declared.get("text-decoration-line", "")
    shift = _SHIFTS.get(tag) or _SHIFTS.get(declared.get("vertical-align", ""), parent.shift)
    is_lifted = declared.get("position") == "relative" and declared.get("top", "")[:1] == "-"
    weight = declared.get("font-weight")
    size = declared.get("font-size") or re.split("[ /]", declared.get("font", ""))[0]
    family = declared.get("font-family", parent.font).partition(",")[0]
    return replace(
        parent,
        hidden=hidden,
        sizeless=bool(_ZERO.fullmatch(size)) if size else parent.sizeless,
        struck=parent.struck or "line-through" in lines,
        shift=RAISED if is_lifted and tag in ("span", "font") else shift,
        bold=parent.bold if weight is None else weight.startswith(("bold", "6", "7", "8", "9")),
        font=family.strip("\"' "),
    )


@lru_cache(maxsize=1024)
def _colour(value: str) -> str:
    """Nothing for what is not one opaque colour."""
    parsed = parse_color(value)
    if parsed is None or isinstance(parsed, str) or parsed.alpha < 1:
        return ""
    return "".join(f"{round(255 * part):02X}" for part in parsed[:3])


@lru_cache(maxsize=1024)
def _is_clear(value: str) -> bool:
    return getattr(parse_color(value), "alpha", 1) == 0


def _values(declarations: _Declarations) -> dict[str, str]:
    return {name: value for name, value, _ in sorted(declarations, key=lambda each: each[2])}


@lru_cache(maxsize=4096)
def _declarations(block: str) -> _Declarations:
    found = []
    for item in tinycss2.parse_blocks_contents(block, skip_comments=True):
        if item.type == "declaration" and _PROPERTIES.fullmatch(item.lower_name):
            value = tinycss2.serialize(item.value).strip()
            is_keyword = not item.lower_name.startswith(("content", "counter"))
            found.append((item.lower_name, value.lower() if is_keyword else value, item.important))
    return tuple(found)


class _Sheets:
    """A page's style sheets, with those that they import."""

    def __init__(self, linked: Callable[[str], bytes | None]) -> None:
        self._linked = linked
        self._opened: set[str] = set()
        self.missing = False

    def rules(self, root: Node) -> Iterator[_Rule]:
        for node in root.iter("style", "link"):
            if _NOT_A_DESKTOP.search(node.get("media", "")) or node.xpath("ancestor::noscript"):
                continue
            relations = node.get("rel", "").lower().split()
            if node.tag == "style":
                yield from self._parsed(all_text(node), "")
            elif "stylesheet" in relations and "alternate" not in relations:
                yield from self._at(node.get("href", ""))

    def _at(self, address: str) -> Iterator[_Rule]:
        if not address or address in self._opened or _WEB_FONTS.match(address):
            return
        self._opened.add(address)
        data = self._linked(address) if len(self._opened) <= _MOST_SHEETS else None
        if data is None:
            self.missing = True
        else:
            yield from self._parsed(decode(data), address)

    def _parsed(self, sheet: str, address: str) -> Iterator[_Rule]:
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                declarations = _declarations(tinycss2.serialize(rule.content))
                with suppress(cssselect2.SelectorError):  # A browser also passes over such a rule.
                    chosen = cssselect2.compile_selector_list(rule.prelude) if declarations else ()
                    yield from ((selector, declarations) for selector in chosen)
            elif rule.type == "at-rule":
                head = tinycss2.serialize(rule.prelude)
                if rule.lower_at_keyword == "import" and (found := _IMPORT.match(head)):
                    if not _NOT_A_DESKTOP.search(head[found.end() :]):
                        yield from self._at(_joined(address, found[1]))
                elif rule.lower_at_keyword in _GROUPS and not _NOT_A_DESKTOP.search(head):
                    yield from self._parsed(tinycss2.serialize(rule.content or ()), address)


def _joined(base: str, address: str) -> str:
    """`urljoin` would drop the ".." that a relative base starts with."""
    if re.match(r"/|\w+:", address):
        return address
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), address))
