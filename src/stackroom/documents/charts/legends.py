"""Which series each colour stands for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from stackroom.documents.charts.drawing import (
    SAME_COLOUR,
    Colour,
    Drawing,
    Label,
    Shape,
    difference,
    distance,
    middle_y,
    unified,
)
from stackroom.documents.charts.labels import block_of, is_amount
from stackroom.documents.charts.stacks import Bars
from stackroom.documents.layout.shapes import Rect, bounds, clusters, overlap_y

_OFF_ITS_SHADE = 45  # Print in a series's colour is often a little darker, to be legible.
_LEAST_CHROMA = 25  # Grey print is a note, whatever bar it may match.
_LONGEST_SWATCH = 4.5  # Ems.
_SWATCH_GAP = 1.6
_ENTRY_GAP = 6
_NAME_GAP = 2

_Entry = tuple[Colour, list[Label]]


def find_names(
    shades: Mapping[Colour, Colour],
    plot: Rect,
    drawing: Drawing,
    free: Sequence[Label],
    marks: Collection[Rect] = (),
) -> dict[Colour, list[Label]]:
    """By the label beside a swatch, or one in the colour itself: whichever is nearest the plot.

    `shades` gives the series's colour for itself, and for that of its printed values.
    """
    reach = 0.5 * max(plot.width, plot.height)
    near = [
        label
        for label in free
        if distance(label.rect, plot) < reach + 4 * label.size
        and not label.is_turned
        and not is_amount(label)
        and not any(mark.holds(label.rect) for mark in marks)
    ]
    shapes = [
        s for s in drawing.shapes if s.rect not in marks and distance(s.rect, plot) < 2 * reach
    ]
    keyed = list(_beside_swatches(shapes, near, may_wrap=not drawing.is_traced))
    listed = {label for _, labels in keyed for label in labels}
    legends = _legends(keyed)
    keyed = [each for own in legends for each in own if not any(_are_alike(each, e) for e in own)]
    tinted = [label for label in near if label not in listed and _is_tinted(label)]
    entries = [(entry, SAME_COLOUR * (1 + drawing.is_traced)) for entry in keyed]
    entries += [((label.colour, block_of(label, tinted)), _OFF_ITS_SHADE) for label in tinted]
    entries.sort(key=lambda each: min(distance(label.rect, plot) for label in each[0][1]))
    entries += [(entry, _OFF_ITS_SHADE) for entry in keyed]  # For colours that are left.
    names: dict[Colour, list[Label]] = {}
    for (shade, labels), allowed in entries:
        like = min(shades, key=lambda colour: difference(colour, shade))
        if difference(like, shade) <= allowed and not any(labels[0] in n for n in names.values()):
            names.setdefault(shades[like], labels)
    # A chart's maker may have shaded a series after making its legend.
    unnamed = set(shades.values()) - names.keys()
    for legend in () if drawing.is_traced else legends:
        spare = [own for _, own in legend if own not in names.values()]
        if len(unnamed) == len(spare) == 1 < len(legend):
            names[unnamed.pop()] = spare[0]
    return names


def names_beside(bars: Bars, free: Sequence[Label]) -> dict[Colour, list[Label]]:
    """With no legend, each part of the first or the last stack may have its name set against it."""
    shades, turn = unified(part.colour for part in bars.parts), bars.turn
    words = [label for label in free if not is_amount(label)]
    for stack in (each for each in (bars.stacks[-1], bars.stacks[0]) if len(each) > 1):
        names: dict[Colour, list[Label]] = {}
        for part in stack:
            near = (w for w in words if distance(turn(w.rect), part.rect) < _NAME_GAP * w.size)
            blocks = {tuple(block_of(label, words)) for label in near}
            places = {block: turn(bounds([label.rect for label in block])) for block in blocks}
            own = [
                b for b, rect in places.items() if overlap_y(rect, part.rect) > 0.7 * rect.height
            ]
            if len(own) == 1:
                names[shades[part.colour]] = list(own[0])
        if len(names) == len(stack):
            return names
    return {}


def lacks_a_series(
    names: Iterable[Sequence[Label]], drawing: Drawing, free: Sequence[Label]
) -> bool:
    """Whether a picture's legend has one more entry, whose marks tracing must have missed."""
    if not drawing.is_traced:
        return False
    found = [own[0] for own in names]

    def is_in_line(label: Label) -> bool:
        return any(
            abs(middle_y(label.rect) - middle_y(each.rect)) < 0.5 * each.size
            or abs(label.rect.left - each.rect.left) < 0.5 * each.size
            for each in found
        )

    others = [each for each in free if each not in found and is_in_line(each)]
    named = [each for each in others if not is_amount(each)]
    return any(_is_swatch(shape, label) for label in named for shape in drawing.shapes)


def shades_of(
    colours: Iterable[Colour], printed: Iterable[tuple[Colour, Label]] = ()
) -> dict[Colour, Colour]:
    """A pale bar's values are printed darker, and so is its name."""
    tints = [(label.colour, colour) for colour, label in printed if _is_tinted(label)]
    own = {
        tint: colour
        for tint, colour in tints
        if all(series == colour for other, series in tints if difference(other, tint) < SAME_COLOUR)
    }
    return own | {colour: colour for colour in colours}


def _legends(keyed: Sequence[_Entry]) -> list[list[_Entry]]:
    gap = _ENTRY_GAP * max((own[0].size for _, own in keyed), default=0)
    places = clusters([own[0].rect for _, own in keyed], gap)
    return [[entry for entry in keyed if place.holds(entry[1][0].rect)] for place in places]


def _are_alike(entry: _Entry, other: _Entry) -> bool:
    """Two names with one colour. Only a dash or a marker tells them apart."""
    is_other = entry[1][0].text != other[1][0].text
    return is_other and difference(entry[0], other[0]) <= SAME_COLOUR / 2


def _is_tinted(label: Label) -> bool:
    return max(label.colour) - min(label.colour) > _LEAST_CHROMA


def _beside_swatches(
    shapes: Sequence[Shape], labels: Sequence[Label], *, may_wrap: bool
) -> Iterator[_Entry]:
    """In a picture, a line with no swatch may be an entry whose swatch was missed."""
    keyed: dict[Label, list[Shape]] = {}
    for label in labels:
        if swatches := [shape for shape in shapes if _is_swatch(shape, label)]:
            keyed[label] = swatches
    wrapped = [label for label in labels if label not in keyed and may_wrap]
    for label, swatches in keyed.items():
        aligned = [each for each in wrapped if abs(each.rect.left - label.rect.left) < 2]
        below = [each for each in aligned if each.rect.top > label.rect.top]
        for colour in dict.fromkeys(shape.colour for shape in swatches):
            yield colour, block_of(label, below)


def _is_swatch(shape: Shape, label: Label) -> bool:
    rect, size = shape.rect, label.size
    return (
        -0.2 * size < label.rect.left - rect.right < _SWATCH_GAP * size
        and abs(middle_y(rect) - middle_y(label.rect)) < 0.5 * size
        and 0.3 * size < rect.width < _LONGEST_SWATCH * size
        and rect.height < 1.8 * size
    )
