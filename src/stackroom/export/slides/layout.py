"""Which slide each thing goes on, and where."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from stackroom.export.exhibits import ShownExhibit
from stackroom.export.paper import Line, Note, Picture, Run
from stackroom.export.references import counted, short_name
from stackroom.export.slides import parts as at
from stackroom.export.slides.fitting import bullets, fitted, placed_tables, spread
from stackroom.export.slides.parts import Area, Part, PlacedPicture, PlacedTable, Slide, Text
from stackroom.export.slides.storyline import Storyline, Topic
from stackroom.export.slides.text_size import height, pieces

_COVER_SIZES = (40, 34, 28, 24, 20, 16)
_STATEMENT_SIZES = (32, 28, 24, 20)
_TITLE_SIZES = (26, 24, 22, 20)
_GAP = 8  # Between an exhibit and its caption.
_WIDE_GAP = 26  # Between bullets and an exhibit.
_BULLETS_BESIDE = 0.42  # Of the width, where a picture has the rest.
_LEAST_SHARED_HEIGHT = 120
_LEAST_SHARED_SIZE = 14
_POINTS_A_PIXEL = 1.5  # A picture blurs beyond this.


@dataclass(frozen=True, slots=True)
class _Content:
    """What one slide has under its title."""

    points: Text | None = None
    parts: tuple[Part, ...] = ()


def laid_out(story: Storyline) -> list[Slide]:
    notes = {note.id: note for note in story.notes}
    slides = (slide for topic in story.topics for slide in _slides(topic))
    return [_cover(story), *(_with_sources(slide, notes) for slide in slides)]


def _cover(story: Storyline) -> Slide:
    title = _abridged((Run(story.title),), at.COVER_TITLE, _COVER_SIZES, bold=True)
    each = at.COVER_SUBTITLE._replace(height=at.COVER_SUBTITLE.height / len(story.subtitles))
    lines = tuple(_abridged((Run(text),), each, (16,)).lines[0] for text in story.subtitles)
    whole = () if title.lines == ((Run(story.title),),) else (story.title, "")
    return Slide(
        layout="Title",
        title=title,
        body=Text(lines, 16, at.COVER_SUBTITLE),
        notes=(*whole, *story.script),
    )


def _abridged(line: Line, area: Area, sizes: Sequence[int], *, bold: bool = False) -> Text:
    """Only for names and headings. A sentence that was cut short might say something else."""
    opening = pieces(line, area.width, area.height, sizes[-1], bold=bold)[0]
    return fitted(opening, area, sizes, bold=bold) or Text((opening,), sizes[-1], area)


def _slides(topic: Topic) -> Iterator[Slide]:
    """A finding that is too long for a title becomes the first bullet, under the heading."""
    alone = not (topic.points or topic.displays)
    area, sizes = (at.STATEMENT, _STATEMENT_SIZES) if alone else (at.TITLE, _TITLE_SIZES)
    finding = fitted(topic.finding, area, sizes, bold=True) if topic.finding else None
    points, displays = topic.points, topic.displays
    if displays and topic.finding == (displays[0].caption,):
        if finding:
            displays = (replace(displays[0], caption=Run("")), *displays[1:])
    elif topic.finding and not finding:
        points = (topic.finding, *points)
    heading = (Run(topic.heading),)
    title = finding or _abridged(heading, at.TITLE, _TITLE_SIZES, bold=True)
    label = _label(topic.heading) if finding else None
    is_whole = (label or title).lines == (heading,)
    notes = topic.script if is_whole else (topic.heading, *topic.script)
    if finding and alone:
        yield Slide(layout="Statement", title=title, label=label, notes=notes)
        return
    for content in _contents(points, displays) or [_Content()]:
        yield Slide(
            layout="Points" if content.points else "Exhibit",
            title=title,
            label=label,
            body=content.points,
            parts=content.parts,
            notes=notes,
        )
        label = _label(f"{topic.heading} (continued)" if finding else "Continued")


def _label(text: str) -> Text:
    return _abridged((Run(text),), at.LABEL, (13, 11), bold=True)


def _contents(points: Sequence[Line], displays: Sequence[ShownExhibit]) -> list[_Content]:
    contents = _points(points)
    if len(contents) == 1 and displays and (shared := _shared(points, displays[0])):
        contents, displays = [shared], displays[1:]
    return contents + [content for each in displays for content in _exhibited(each, at.BODY)]


def _points(points: Sequence[Line]) -> list[_Content]:
    return [_Content(spread(text, at.BODY)) for text in bullets(points, at.BODY)]


def _shared(points: Sequence[Line], display: ShownExhibit) -> _Content | None:
    """Bullets with a picture beside them or a table under them, if neither is cramped by it."""
    if any(isinstance(part, Picture) for part in display.parts):
        column = at.BODY._replace(width=_BULLETS_BESIDE * at.BODY.width)
        text, *more = bullets(points, column)
        text, taken = spread(text, column), column.width + _WIDE_GAP
        rest = at.BODY._replace(left=at.BODY.left + taken, width=at.BODY.width - taken)
    else:
        text, *more = bullets(points, at.BODY)
        rest = at.BODY.below(text.area.height + _WIDE_GAP)
    if more or rest.height < _LEAST_SHARED_HEIGHT:
        return None
    contents = list(_exhibited(display, rest))
    if len(contents) != 1 or contents[0].points:
        return None
    parts = contents[0].parts
    cramped = any(
        isinstance(part, PlacedTable) and part.size < _LEAST_SHARED_SIZE for part in parts
    )
    return None if cramped else _Content(text, parts)


def _exhibited(display: ShownExhibit, area: Area) -> Iterator[_Content]:
    """A caption or a remark that would crowd the exhibit out has a slide of its own."""
    caption = _beside(display.caption, area, (14, 12))
    remark = _beside(Run(display.remark, "aside"), area, (12,))
    if display.caption.text and not caption:
        yield from _points([(display.caption,)])
    room = area.below(caption.area.height + _GAP) if caption else area
    room = room._replace(height=room.height - (remark.area.height + _GAP if remark else 0))
    placed: list[PlacedTable | PlacedPicture] = []
    for part in display.parts:
        placed += [_figure(part, room)] if isinstance(part, Picture) else placed_tables(part, room)
    above = (caption,) if caption else ()
    if caption and not placed:
        yield _Content(parts=above)
    for each in placed:
        under = []
        if remark and each is placed[-1]:
            top = each.area.top + each.area.height + _GAP
            under = [replace(remark, area=remark.area._replace(top=top))]
        yield _Content(parts=(*above, each, *under))
    if display.remark and not (remark and placed):
        yield from _points([(Run(display.remark),)])


def _beside(run: Run, area: Area, sizes: Sequence[int]) -> Text | None:
    text = fitted((run,), area._replace(height=area.height / 5), sizes) if run.text else None
    return text and replace(text, area=area._replace(height=height((run,), area.width, text.size)))


def _figure(picture: Picture, room: Area) -> PlacedPicture:
    scale = min(room.width / picture.width, room.height / picture.height, _POINTS_A_PIXEL)
    width = picture.width * scale
    left = room.left + (room.width - width) / 2
    return PlacedPicture(picture, Area(left, room.top, width, picture.height * scale))


def _with_sources(slide: Slide, notes: Mapping[int, Note]) -> Slide:
    cited = [notes[id] for id in sorted({id for run in _runs(slide) for id in run.cites})]
    if not cited:
        return slide
    places: dict[str, list[str]] = {}
    for note in cited:
        places.setdefault(short_name(note, notes.values()), []).append(note.place)
    placed = (", ".join(filter(None, [name, *dict.fromkeys(places[name])])) for name in places)
    opening = "Source" if len(places) == 1 else "Sources"
    wordings = ["; ".join(placed), "; ".join(places), counted(len(places), "document")]
    fitting = (fitted((Run(f"{opening}: {each}"),), at.SOURCE, (10,)) for each in wordings)
    return replace(
        slide,
        source=next(filter(None, fitting)),
        notes=(*slide.notes, *(f"[{n.id}] {n.reference}. {n.captioned}" for n in cited)),
    )


def _runs(slide: Slide) -> Iterator[Run]:
    for part in (slide.title, slide.body, *slide.parts):
        if isinstance(part, Text):
            yield from (run for line in part.lines for run in line)
        elif isinstance(part, PlacedTable):
            yield from part.table.runs
