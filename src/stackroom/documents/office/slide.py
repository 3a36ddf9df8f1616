"""A slide's shapes, what they take from its layout and master, and what lies behind each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from stackroom.documents.markup import Node, attribute, find, find_all, name_of
from stackroom.documents.office.drawing import Backdrop, is_hidden
from stackroom.documents.office.theme import CLEAR, colour_in, fill_colour, fill_of, theme_colours

TITLES = ("title", "ctrTitle")

_BODIES = ("", "body", "obj", "subTitle")
_FIRST_BACKGROUND = 1001  # A theme numbers its backgrounds from here, and its fills from 1.


@dataclass(frozen=True, slots=True)
class _Area:
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "_Area") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def holds(self, other: "_Area") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


def shapes_in(owner: Node | None) -> Iterator[Node]:
    """Those of a slide, a layout, a master or notes, from the back to the front."""
    return _shapes(find(owner, "cSld/spTree"))


def _shapes(group: Node | None) -> Iterator[Node]:
    for shape in find_all(group, "*"):
        if is_hidden(shape):
            continue
        if name_of(shape) in ("grpSp", "AlternateContent", "Choice"):
            yield from _shapes(shape)
        elif name_of(shape) in ("sp", "pic", "graphicFrame"):
            yield shape


def role_of(shape: Node) -> str:
    return attribute(_placeholder(shape), "type")


def _placeholder(shape: Node) -> Node | None:
    return find(shape, "*/nvPr/ph")


class Slide:
    def __init__(
        self, root: Node, templates: Sequence[Node], theme: Node | None, size: Node | None
    ) -> None:
        """`templates` are its layout and then its master."""
        self._root = root
        self._templates = templates
        self._theme = theme
        self._page = None if size is None else _Area(0, 0, *_pair(size, "cx", "cy"))
        self._colours = theme_colours(theme)
        paths = ("clrMapOvr/overrideClrMapping", "clrMap")
        maps = [m for owner in (root, *templates) for path in paths for m in find_all(owner, path)]
        aliases = maps[0].items() if maps else ()
        self._colours |= {str(a): self._colours.get(str(name), "") for a, name in aliases}

    def standing_shapes(self) -> Iterator[tuple[int, Node]]:
        """Those of its templates that show on it, with the template's number."""
        above = self._root
        for number, template in enumerate(self._templates):
            if attribute(above, "showMasterSp") in ("0", "false"):
                return
            # A placeholder's text is only a prompt.
            yield from ((number, s) for s in shapes_in(template) if _placeholder(s) is None)
            above = template

    def list_styles(self, shape: Node) -> list[Node]:
        """Those that a placeholder takes from its twin in the layout, and then from the master."""
        if not attribute(_placeholder(shape), "idx") or role_of(shape) not in _BODIES:
            return []
        own = [style for twin in self._twins(shape) for style in find_all(twin, "txBody/lstStyle")]
        return own + [s for each in self._templates for s in find_all(each, "txStyles/bodyStyle")]

    def is_beside_it(self, shape: Node) -> bool:
        area = self._area(shape)
        return bool(self._page and area and not self._page.meets(area))

    def backdrop(self, shape: Node) -> Backdrop:
        return Backdrop(self._colours, lambda: self._ground(shape))

    def _twins(self, shape: Node) -> Iterator[Node]:
        if _placeholder(shape) is None:
            return
        index, role = attribute(_placeholder(shape), "idx"), role_of(shape)
        roles = next((kin for kin in (TITLES, _BODIES) if role in kin), (role,))
        for depth, template in enumerate(self._templates):
            for twin in shapes_in(template):
                if (mark := _placeholder(twin)) is not None and (
                    attribute(mark, "idx") == index
                    if index and not depth
                    else role_of(twin) in roles
                ):
                    yield twin

    def _ground(self, shape: Node) -> str:
        """The one colour that is behind all of a shape's text, if there is one."""
        own = CLEAR if name_of(shape) == "graphicFrame" else self._fill(shape)
        if own != CLEAR:
            return own
        area, colours = self._area(shape), set()
        for below in reversed(self._stack[: self._stack.index(shape)]):
            colour, other = self._fill(below), self._area(below)
            if colour == CLEAR or (area and other and not area.meets(other)):
                continue
            colours.add(colour)
            is_box = attribute(find(below, "spPr/prstGeom"), "prst") in ("rect", "roundRect")
            if is_box and area and other and other.holds(area):
                break
        else:
            colours.add(self._background())
        return colours.pop() if len(colours) == 1 else ""

    @cached_property
    def _stack(self) -> list[Node]:
        standing = sorted(self.standing_shapes(), key=lambda each: -each[0])
        return [*(shape for _, shape in standing), *shapes_in(self._root)]

    def _fill(self, shape: Node) -> str:
        if name_of(shape) != "sp":
            return ""
        if attribute(shape, "useBgFill") in ("1", "true"):
            return self._background()
        for owner in (shape, *self._twins(shape)):
            if (fill := fill_of(find(owner, "spPr"))) is not None:
                return fill_colour(fill, self._colours)
            if (reference := find(owner, "style/fillRef")) is not None:
                return self._from_theme(reference)
        return CLEAR

    def _background(self) -> str:
        for owner in (self._root, *self._templates):
            if (background := find(owner, "cSld/bg/*")) is not None:
                if name_of(background) == "bgRef":
                    colour = self._from_theme(background)
                else:
                    colour = fill_colour(fill_of(background), self._colours)
                return self._colours.get("bg1", "") if colour == CLEAR else colour
        return self._colours.get("bg1", "")

    def _from_theme(self, reference: Node) -> str:
        """It names one of the theme's fills, and the colour to make it of."""
        index = round(_number(reference, "idx"))
        name, first = ("bgFillStyleLst", _FIRST_BACKGROUND) if index > 999 else ("fillStyleLst", 1)
        fills = dict(enumerate(find_all(self._theme, f"themeElements/fmtScheme/{name}/*"), first))
        colours = self._colours | {"phClr": colour_in(reference, self._colours)}
        return fill_colour(fills[index], colours) if index in fills else "" if index else CLEAR

    def _area(self, shape: Node) -> _Area | None:
        """None where it is turned, or has no place."""
        owners = (shape, *self._twins(shape))
        frames = [f for owner in owners for p in ("spPr/xfrm", "xfrm") for f in find_all(owner, p)]
        if not frames or _number(frames[0], "rot"):
            return None
        area = _framed(frames[0], "off", "ext")
        for group in shape.iterancestors("{*}grpSp"):
            if (frame := find(group, "grpSpPr/xfrm")) is not None:
                if _number(frame, "rot") or {"flipH", "flipV"} & set(frame.keys()):
                    return None
                area = _mapped(area, _framed(frame, "chOff", "chExt"), _framed(frame, "off", "ext"))
        return area


def _number(node: Node | None, name: str) -> float:
    value = attribute(node, name)
    return float(value) if value.removeprefix("-").isdecimal() else 0


def _pair(node: Node | None, first: str, second: str) -> tuple[float, float]:
    return _number(node, first), _number(node, second)


def _framed(frame: Node, corner: str, size: str) -> _Area:
    left, top = _pair(find(frame, corner), "x", "y")
    width, height = _pair(find(frame, size), "cx", "cy")
    return _Area(left, top, left + width, top + height)


def _mapped(area: _Area, inner: _Area, outer: _Area) -> _Area:
    """From a group's own coordinates, in which it is `inner`, to those in which it is `outer`."""
    across = (outer.right - outer.left) / (inner.right - inner.left or 1) or 1
    down = (outer.bottom - outer.top) / (inner.bottom - inner.top or 1) or 1
    left, right = (outer.left + (x - inner.left) * across for x in (area.left, area.right))
    top, bottom = (outer.top + (y - inner.top) * down for y in (area.top, area.bottom))
    return _Area(left, top, right, bottom)
