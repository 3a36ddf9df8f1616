"""Finds figures: pictures and clusters of drawing, with their labels and captions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from stackroom.documents.layout.blocks import Figure
from stackroom.documents.layout.lines import Run, continues_sentence, find_lines, joined
from stackroom.documents.layout.page_content import Artwork, PageContent
from stackroom.documents.layout.shapes import Rect, bounds, clusters, overlap_x, overlap_y
from stackroom.documents.tables.cell_kinds import FIGURE_CAPTION, TABLE_CAPTION, is_value

_SMALLEST_SIDE = 36  # Points. Anything smaller is an icon or an ornament.
_REACH = 6  # Points between marks of the same drawing.
_CAPTION_REACH = 4  # Ems.
_BACKDROP = 0.8  # The share of a page from which a picture or panel is its background.
_FEW_WORDS = 80


def find_figures(content: PageContent, runs: Sequence[Run], tables: Sequence[Rect]) -> list[Figure]:
    """The runs that a figure takes as its caption or labels are no longer the page's."""
    page = content.frame.width * content.frame.height
    art = content.artwork
    captions = [run for run in runs if FIGURE_CAPTION.match(run.text)]
    pictures = [picture for picture in art.pictures if picture.area < _BACKDROP * page]
    seeds = [*art.curves, *_bar_charts(art, runs)]
    marks = pictures + [
        mark
        for mark in ([*seeds, *art.rules, *art.panels] if seeds or captions else ())
        if mark.area < _BACKDROP * page
        and (mark.width < 0.75 * content.frame.width or mark.height > _REACH)
        and not any(table.grown(_REACH).holds(mark) for table in tables)
    ]
    figures: list[Figure] = []
    free = list(runs)
    for rect, caption in _captioned(clusters(marks, _REACH), captions):
        own = [picture for picture in pictures if rect.holds(picture)]
        drawn = [seed for seed in seeds if rect.holds(seed)]
        lines = _caption_lines(caption, free) if caption in free and caption else []
        rest = [run for run in free if run not in lines]
        curved = any(map(rect.holds, art.curves))
        found = _figures_in(rect, own, drawn, rest, captioned=bool(lines), curved=curved)
        if found and lines:
            found[0] = replace(found[0], caption=[joined(line) for line in find_lines(lines)])
            free = rest
        free = [run for run in free if not any(run in figure.labels for figure in found)]
        figures += found
    if not figures and len(pictures) < len(art.pictures) and len(content.tokens) < _FEW_WORDS:
        return [Figure(rect=max(art.pictures, key=lambda rect: rect.area), raster=True)]
    return figures


def _figures_in(
    rect: Rect,
    pictures: list[Rect],
    drawn: list[Rect],
    runs: list[Run],
    *,
    captioned: bool,
    curved: bool,
) -> list[Figure]:
    inside = [run for run in runs if rect.holds(run)]
    inked = sum(run.width * run.size for run in inside)
    wrapped = sum(run.is_long and continues_sentence(run) for run in inside)
    holds_text = inked > 0.2 * rect.area or (wrapped > 2 and inked > 0.06 * rect.area)
    rows = sum(sum(is_value(run.text) for run in line) > 1 for line in find_lines(inside))
    holds_text |= rows > 2 and not curved
    if not captioned and (holds_text or not _is_drawing(drawn, rect)):
        # A box or a shaded table is no figure, though there may be pictures in it.
        return [Figure(rect=r, raster=True) for r in clusters(pictures, 1) if _is_sizeable(r)]
    if not _is_sizeable(rect):
        return []
    raster = sum(picture.area for picture in pictures) > rect.area / 2
    labels = inside if raster else _with_labels_nearby(rect, inside, runs)
    return [Figure(rect=bounds([rect, *labels]), labels=labels, raster=raster)]


def _is_drawing(drawn: list[Rect], rect: Rect) -> bool:
    """More than an outline round the whole, or a few dots and ticks."""
    inner = [mark for mark in drawn if mark.area < 0.9 * rect.area]
    return len(inner) > 3 or any(max(mark.width, mark.height) > _SMALLEST_SIDE for mark in inner)


def _is_sizeable(rect: Rect) -> bool:
    is_banner = rect.width > 5 * _SMALLEST_SIDE and rect.height > 14  # Often a title, as pixels.
    return is_banner or min(rect.width, rect.height) >= _SMALLEST_SIDE


def _with_labels_nearby(rect: Rect, inside: list[Run], runs: list[Run]) -> list[Run]:
    """Adds the scales, axis titles and legend that stand just outside a drawing."""
    prose = [run for run in runs if run.is_long and not rect.holds(run)]
    nearby = [
        run
        for run in runs
        if rect.grown(8 * run.size).touches(run)
        and not (run.is_long or TABLE_CAPTION.match(run.text) or FIGURE_CAPTION.match(run.text))
        and not any(_follows(run, line) for line in prose)
    ]
    labels = set(map(id, inside))
    for _ in range(2):
        reached = [run for run in nearby if rect.grown(1.6 * run.size).touches(run)]
        labels.update(map(id, reached))
        rect = bounds([rect, *reached])
    return [run for run in runs if id(run) in labels]


def _bar_charts(art: Artwork, runs: Sequence[Run]) -> list[Rect]:
    """Panels of one thickness and several lengths that stand on the same line."""
    rows: dict[tuple[str, int, int], list[Rect]] = defaultdict(list)
    for panel in art.panels:
        rows["upright", round(panel.bottom), round(panel.width)].append(panel)
        rows["level", round(panel.left), round(panel.height)].append(panel)
    charts = []
    for bars in rows.values():
        if len({round(bar.width + bar.height) for bar in bars}) < max(3, len(bars) / 2):
            continue
        shaded = sum(any(bar.holds(run) and len(run.text) > 6 for run in runs) for bar in bars)
        whole = bounds(bars)
        if shaded < len(bars) / 3 and sum(bar.area for bar in bars) > 0.15 * whole.area:
            charts += [whole, *bars]
    return charts


def _captioned(regions: list[Rect], captions: list[Run]) -> list[tuple[Rect, Run | None]]:
    """Each region with its caption. The parts of a figure with one caption become one region."""
    paired: list[tuple[Rect, Run | None]] = []
    for caption in captions:
        reach = _CAPTION_REACH * caption.size
        near = [
            region
            for region in regions
            if _is_sizeable(region)
            and overlap_x(region, caption) > -3 * reach
            and overlap_y(region, caption) > -1.5 * reach
        ]
        if not near:
            continue
        main = max(
            near, key=lambda r: min(0, overlap_x(r, caption)) + min(0, overlap_y(r, caption))
        )
        parts = [main] + [
            region
            for region in regions
            if overlap_y(region, main) > region.height / 2 and overlap_x(region, caption) > 0
        ]
        regions = [region for region in regions if region not in parts]
        paired.append((bounds(parts), caption))
    return paired + [(region, None) for region in regions if _is_sizeable(region)]


def _follows(run: Run, above: Run) -> bool:
    return (
        -0.4 * run.size < run.top - above.bottom < 0.45 * run.size
        and overlap_x(run, above) > 0
        and abs(run.size - above.size) < 0.08 * run.size
    )


def _caption_lines(first: Run, runs: Sequence[Run]) -> list[Run]:
    lines = [first]
    for run in sorted(runs, key=lambda run: (round(run.top), run.left)):
        last = lines[-1]
        beside = overlap_y(run, last) > run.size / 2 and 0 < run.left - last.right < 2 * run.size
        if (beside and not last.is_long) or (
            _follows(run, last) and not FIGURE_CAPTION.match(run.text)
        ):
            lines.append(run)
    return lines
