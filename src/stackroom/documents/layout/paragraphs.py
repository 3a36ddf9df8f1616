"""The lines of one column into paragraphs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from stackroom.documents.layout.blocks import Paragraph
from stackroom.documents.layout.lines import Run, continues_sentence, run_of, would_fit
from stackroom.documents.layout.scripts import UNSPACED, reads_right_to_left
from stackroom.documents.layout.shapes import bounds, overlap_x
from stackroom.documents.symbols import has_tick_box
from stackroom.documents.tables.cell_kinds import FIGURE_CAPTION, TABLE_CAPTION, starts_item
from stackroom.text.terms import STOP_WORDS

_FIELD = re.compile(r"[A-Z]\w*(?: \w+){0,3}: ")  # As in "Date: 3 May".
_SENTENCE_END = re.compile(r"[.!?:;。！？：；؟][\"'”’)\]]*(?:\s?\d{0,2}|\^[\d,–-]{1,5})$")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def find_paragraphs(lines: Sequence[Run]) -> Iterator[Paragraph]:
    for stack in _stacks(lines):
        shapes = stack
        if reads_right_to_left(stack[0].text):
            shapes = [_mirrored(line) for line in stack]
        edge = max(line.right for line in shapes)
        cuts = [n for n in range(1, len(stack)) if _starts_afresh(shapes, n, edge)]
        for start, end in pairwise([0, *cuts, len(stack)]):
            last = shapes[end - 1]
            fills = last.is_long and edge - last.right < 0.2 * last.width
            own = stack[start:end]
            yield Paragraph(lines=own, rect=bounds(own), fills_last_line=fills)


def split_run_in(lines: Sequence[Run]) -> list[Sequence[Run]]:
    """Parts a bold heading from the sentence that follows on its line with no stop between.

    Only before a small word such as "The", since any other may owe its capital to a name.
    """
    tokens = lines[0].tokens
    end = next((n for n, token in enumerate(tokens) if not token.bold), 0)
    last, word = tokens[end - 1].text, tokens[end].text
    is_open = end > 0 and len(last) > 2 and last.isalpha()  # So no list's marker.
    if is_open and len(word) > 1 and word.istitle() and word.lower() in STOP_WORDS:
        return [[run_of(tokens[:end])], [run_of(tokens[end:]), *lines[1:]]]
    return [lines]


def _stacks(lines: Sequence[Run]) -> Iterator[Sequence[Run]]:
    """Evenly spaced lines in one style."""
    wraps: dict[int, list[float]] = defaultdict(list)  # The gaps inside sentences, by type size.
    for above, below in pairwise(lines):
        if above.is_long and not ends_sentence(above.text) and continues_sentence(below):
            wraps[round(below.size)].append(_gap(above, below))
    leading = {size: min(1.6, max(0, median_low(gaps))) for size, gaps in wraps.items()}
    cuts = [
        n
        for n, (above, below) in enumerate(pairwise(lines), 1)
        if _gap(above, below) > leading.get(round(below.size), 0.2) + 0.35
        or overlap_x(above, below) < 0
        or _style_changes(above, below)
    ]
    for start, end in pairwise([0, *cuts, len(lines)]) if lines else ():
        yield lines[start:end]


def _gap(above: Run, below: Run) -> float:
    return (below.top - above.bottom) / below.size


def _style_changes(above: Run, below: Run) -> bool:
    if (above.is_long and (below.text[0].islower() or above.text[-1] == "-")) or _is_tag(above):
        return False
    return above.bold != below.bold or abs(above.size - below.size) > 0.1 * below.size


def _starts_afresh(lines: Sequence[Run], n: int, edge: float) -> bool:
    above, line = lines[n - 1], lines[n]
    closed = ends_sentence(above.text)
    short = would_fit(line, above, edge)
    if starts_item(line.text):
        # A tick box may have been wrapped away from its label.
        is_bullet = not (line.text[0].isalnum() or has_tick_box(line.text[0]))
        return closed or short or is_bullet or starts_item(above.text)
    if line.text[0].islower() or _is_tag(above):
        return False
    if _FIELD.match(above.text) and _FIELD.match(line.text):
        return True
    if FIGURE_CAPTION.match(line.text) or TABLE_CAPTION.match(line.text):
        return closed or short
    if closed:
        indented = line.left - above.left > 0.8 * line.size and not starts_item(above.text)
        return short or indented
    centred = abs(line.left + line.right - above.left - above.right) < 2 * line.size
    is_stub = above.width < (0.9 if UNSPACED.match(line.text) else 0.6) * (edge - above.left)
    return short and is_stub and not centred and not line.bold


def _is_tag(line: Run) -> bool:
    """A table's number alone on a line, with its title to follow."""
    return bool(TABLE_CAPTION.fullmatch(line.text.rstrip(".:")))


def _mirrored(line: Run) -> Run:
    """A right-to-left line with the shape that it would have from left to right."""
    tokens = line.tokens[::-1]
    text = " ".join(token.text for token in tokens)
    return line._replace(tokens=tokens, text=text, left=-line.right, right=-line.left)
