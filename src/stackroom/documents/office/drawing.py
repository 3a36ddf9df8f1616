"""DrawingML: the text, pictures, charts and diagrams that Word, PowerPoint and Excel share."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest

from stackroom.core.elements import Description, Gap, Member
from stackroom.documents.blocks import Block, Paragraph, Picture, Table
from stackroom.documents.equations import office_equation
from stackroom.documents.inline import LOWERED, RAISED, Style, StyledText
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    whole_number,
)
from stackroom.documents.numerals import numeral
from stackroom.documents.office.theme import CLEAR, Colours, colour_in, fill_colour, fill_of
from stackroom.documents.package import Package
from stackroom.documents.spreadsheets.number_formats import show_number
from stackroom.documents.symbols import as_drawn, has_tick_box
from stackroom.documents.tables.cells import Cell
from stackroom.text.dates import find_date

# What Office puts in a file's title when the author has not.
_DEFAULT_TITLES = {"PowerPoint Presentation", "Word Document", "Slide 1"}
_SERIES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_BULLETS = ("buAutoNum", "buBlip", "buChar", "buNone")


@dataclass(frozen=True, slots=True)
class Backdrop:
    """What decides whether coloured text shows. Few runs have a colour, so the ground can wait."""

    colours: Colours
    ground: Callable[[], str]


_UNKNOWN = Backdrop({}, str)


def describe(package: Package, pages: int | None = None) -> Description:
    properties = package.linked_xml("", "core-properties")
    title = all_text(find(properties, "title")).strip()
    created = find_date(all_text(find(properties, "created")))
    return Description(
        title="" if title in _DEFAULT_TITLES else title, file_date=created, pages=pages
    )


def is_hidden(shape: Node) -> bool:
    return attribute(find(shape, ".//cNvPr"), "hidden") in ("1", "true")


def paragraphs(
    node: Node | None, inherited: Sequence[Node] = (), backdrop: Backdrop = _UNKNOWN
) -> list[str]:
    return [paragraph.text for paragraph in styled_paragraphs(node, inherited, backdrop)]


def styled_paragraphs(
    node: Node | None, inherited: Sequence[Node] = (), backdrop: Backdrop = _UNKNOWN
) -> Iterator[Paragraph]:
    """With their list numbers. `inherited` are the list styles of the shape's placeholder."""
    lists: dict[int, tuple[str, int]] = {}  # The scheme and start of the open list at each level.
    counts: dict[int, int] = {}
    backdrop = replace(backdrop, ground=cache(backdrop.ground))
    for paragraph in find_all(node, ".//p"):
        if next(paragraph.iterancestors("{*}Fallback"), None) is not None:
            continue  # It repeats its Choice for older programs.
        level = whole_number(attribute(find(paragraph, "pPr"), "lvl"), 0)
        styles = [find(paragraph.getparent(), "lstStyle"), *inherited]
        owners = [find(paragraph, "pPr"), *(find(style, f"lvl{level + 1}pPr") for style in styles)]
        gathered, label = _gathered(paragraph, owners[1:], backdrop), ""
        if any(map(all_text, paragraph)):
            previous = lists.get(level)
            lists = {above: each for above, each in lists.items() if above < level}
            bullet = _first(owners, *_BULLETS)
            if scheme := attribute(bullet, "type"):
                start = whole_number(attribute(bullet, "startAt"), 1)
                lists[level] = scheme, start
                counts[level] = counts[level] + 1 if lists[level] == previous else start
                label = _list_label(scheme, counts[level])
            font = attribute(_first(owners, "buFont"), "typeface")
            if has_tick_box(sign := as_drawn(attribute(bullet, "char"), font)):
                label = sign
        text = gathered.text
        yield Paragraph(f"{label} {text}" if label and text.strip() else text, bold=gathered.bold)


def _first(owners: Sequence[Node | None], *names: str) -> Node | None:
    settings = (node for owner in owners for node in find_all(owner, "*"))
    return next((node for node in settings if name_of(node) in names), None)


def _list_label(scheme: str, number: int) -> str:
    """A scheme's name, such as "alphaLcParenR", gives its series and then its punctuation."""
    first = next((first for name, first in _SERIES.items() if scheme.startswith(name)), "1")
    form = next((form for name, form in _PUNCTUATION.items() if scheme.endswith(name)), "{}.")
    return form.format(numeral(number, first))


def _gathered(paragraph: Node, levels: Sequence[Node | None], backdrop: Backdrop) -> StyledText:
    text = StyledText()
    defaults = [find(level, "defRPr") for level in levels]
    for run in paragraph:
        if name_of(run) == "br":
            text.add("\n")
        elif (equation := find(run, ".//oMath")) is not None:
            text.add(office_equation(equation))
        else:
            owners = [find(run, "rPr"), *defaults]
            # Only the characters that belong to no script are set in the run's symbol font.
            symbols = attribute(_first(owners, "sym"), "typeface")
            words = all_text(find(run, "t"))
            words = "".join(as_drawn(c, symbols) if c >= "\uf000" else c for c in words)
            text.add(words, _coloured(_run_style(owners), owners[:2], backdrop))
    return text


def _run_style(owners: Sequence[Node | None]) -> Style:
    def value(name: str) -> str:
        return next(filter(None, (attribute(owner, name) for owner in owners)), "")

    baseline = value("baseline").rstrip("0%.")
    return Style(
        struck=value("strike") in ("sngStrike", "dblStrike"),
        shift=LOWERED if baseline.startswith("-") else RAISED * bool(baseline),
        bold=value("b") in ("1", "true"),
        font=attribute(_first(owners, "latin"), "typeface"),
    )


def _coloured(style: Style, owners: Sequence[Node | None], backdrop: Backdrop) -> Style:
    """`owners` are the run and its own shape: a colour that a template gives is meant to show."""
    fill = next((fill for fill in map(fill_of, owners) if fill is not None), None)
    # An outline, a shadow or a link's colour shows the letters whatever their fill.
    marks = ("ln/solidFill", "ln/gradFill", "effectLst/*", "hlinkClick")
    if fill is None or any(find(owner, path) is not None for owner in owners for path in marks):
        return style
    colour, highlight = fill_colour(fill, backdrop.colours), _first(owners, "highlight")
    ground = backdrop.ground() if highlight is None else colour_in(highlight, backdrop.colours)
    return replace(style, hidden=colour == CLEAR, colour=colour, ground=ground)


def graphic_blocks(package: Package, part: str, graphic: Node) -> Iterator[Block]:
    """Whatever one drawing in `part` refers to."""
    labels = (attribute(label, "descr") for label in graphic.iter("{*}docPr", "{*}cNvPr"))
    alt_text = next(filter(None, labels), "") or attribute(find(graphic, "shape"), "alt")
    if (embedded := next(graphic.iter("{*}oleObj", "{*}OLEObject"), None)) is not None:
        # Its picture is only a preview of it.
        yield embedded_file(package, package.target(part, attribute(embedded, "id")))
        return
    for node in graphic.iter(
        "{*}blip", "{*}imagedata", "{*}chart", "{*}relIds", "{*}videoFile", "{*}audioFile"
    ):
        link_id = attribute(node, "embed") or attribute(node, "id") or attribute(node, "dm")
        target = package.target(part, link_id)
        if name_of(node) in ("videoFile", "audioFile"):
            yield Gap(reason="A video or sound recording was not read.")
        elif name_of(node) in ("blip", "imagedata"):
            yield Picture(package.read(target) if target in package else None, alt_text)
        elif target not in package:
            yield Gap(reason="A chart or diagram is missing from the file.")
        elif name_of(node) == "chart":
            yield from _chart_blocks(package.xml(target), alt_text)
        else:
            yield from map(Paragraph, paragraphs(package.xml(target)))


def embedded_file(package: Package, part: str) -> Member | Gap:
    if part not in package:
        return Gap(reason="An object that is linked to another file was not read.")
    return Member(name=posixpath.basename(part), data=package.read(part))


def _chart_blocks(chart: Node, alt_text: str) -> Iterator[Block]:
    """The values that a chart keeps of its source: a row a category, a column a series."""
    titles = [_label(title) for title in find_all(chart, ".//title")]
    caption = "; ".join(dict.fromkeys(filter(None, [*titles, alt_text])))
    yield Paragraph(caption)
    groups: dict[tuple[str, ...], list[list[Cell]]] = {}
    for number, series in enumerate(find_all(chart, ".//ser"), 1):
        categories = _points(find(series, "cat")) or _points(find(series, "xVal"))
        if values := _points(find(series, "val")) or _points(find(series, "yVal")):
            name = Cell(_label(find(series, "tx")) or f"Series {number}", header=True)
            groups.setdefault(tuple(categories), []).append([name, *map(Cell, values)])
    for labels, columns in groups.items():
        rows = zip_longest([Cell(), *map(Cell, labels)], *columns, fillvalue=Cell())
        yield Table(list(rows), caption, name="chart")
    if not groups:
        yield Gap(reason="A chart's values were not read: it stores none, or is of a newer kind.")


def _label(node: Node | None) -> str:
    return " ".join([*paragraphs(node), *map(all_text, find_all(node, ".//v"))]).strip()


def _points(source: Node | None) -> list[str]:
    """A point's labels at several levels, such as year and quarter, are joined."""
    code = all_text(find(source, ".//formatCode"))
    points: dict[int, str] = {}
    for point in find_all(source, ".//pt"):
        value = all_text(find(point, "v"))
        shown = show_number(value, attribute(point, "formatCode") or code) if code else value
        index = whole_number(attribute(point, "idx"), 0)
        points[index] = f"{shown} {points.get(index, '')}".strip()
    return [points.get(index, "") for index in range(min(max(points, default=-1) + 1, 2**20))]
