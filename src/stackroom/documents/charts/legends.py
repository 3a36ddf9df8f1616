"""Which series each colour stands for."""

from collections.abc import Collection, Iterator, Sequence

from stackroom.documents.charts.drawing import (
    SAME_COLOUR,
    Colour,
    Drawing,
    Label,
    Shape,
    difference,
    distance,
    middle_y,
)
from stackroom.documents.charts.labels import block_of, number_of
from stackroom.documents.layout.shapes import Rect

_OFF_ITS_SHADE = 45  # Print in a series's colour is often a little darker, to be legible.
_LEAST_CHROMA = 25  # Grey print is a note, whatever bar it may match.
_LONGEST_SWATCH = 4.5  # Ems.
_SWATCH_GAP = 1.6

_Entry = tuple[Colour, list[Label]]


def find_names(
    colours: Collection[Colour],
    plot: Rect,
    drawing: Drawing,
    free: Sequence[Label],
    marks: Collection[Rect] = (),
) -> dict[Colour, list[Label]]:
    """By the label beside a swatch, or one in the colour itself: whichever is nearest the plot."""
    reach = 0.5 * max(plot.width, plot.height)
    near = [
        label
        for label in free
        if distance(label.rect, plot) < reach + 4 * label.size
        and not label.is_turned
        and (not (number := number_of(label)) or number.number.may_be_a_year)
    ]
    shapes = [s for s in drawing.shapes if s.rect not in marks and distance(s.rect, plot) < 2 * reach]
    keyed = list(_beside_swatches(shapes, near))
    listed = {label for _, labels in keyed for label in labels}
    tinted = [
        label
        for label in near
        if label not in listed and max(label.colour) - min(label.colour) > _LEAST_CHROMA
    ]
    entries = [(entry, SAME_COLOUR * (1 + drawing.is_traced)) for entry in keyed]
    entries += [((label.colour, block_of(label, tinted)), _OFF_ITS_SHADE) for label in tinted]
    entries.sort(key=lambda each: min(distance(label.rect, plot) for label in each[0][1]))
    names: dict[Colour, list[Label]] = {}
    for (shade, labels), allowed in entries:
        colour = min(colours, key=lambda colour: difference(colour, shade))
        if difference(colour, shade) <= allowed and not any(labels[0] in n for n in names.values()):
            names.setdefault(colour, labels)
    return names


def _beside_swatches(shapes: Sequence[Shape], labels: Sequence[Label]) -> Iterator[_Entry]:
    keyed: dict[Label, list[Shape]] = {}
    for label in labels:
        if swatches := [shape for shape in shapes if _is_swatch(shape, label)]:
            keyed[label] = swatches
    wrapped = [label for label in labels if label not in keyed]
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
