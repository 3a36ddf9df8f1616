"""Exponents, indices and footnote marks in a PDF, which only their place on the line shows."""

from dataclasses import replace

import numpy as np

from stackroom.documents.inline import FRACTION, LOWERED, RAISED, script, separator
from stackroom.documents.pdf.glyphs import Glyphs, Indices

_TOUCHING = 0.2  # As a share of a character's extent.


def with_scripts_marked(glyphs: Glyphs) -> Glyphs:
    """Marked as in every other format, and joined to the word that they belong to."""
    gaps, extents = glyphs.gaps()
    # Neighbours on one baseline share their two edges across the line, whichever way it runs.
    moved = abs(np.diff(glyphs.edges, axis=0))
    steps = np.minimum(moved[:, ::2].max(1), moved[:, 1::2].max(1)) > 0.05 * extents[1:]
    firsts = np.flatnonzero(steps & (gaps < _TOUCHING)) + 1
    if not len(firsts):
        return glyphs
    shifts = _shifts(glyphs, firsts)
    firsts, shifts = firsts[shifts != 0], shifts[shifts != 0]
    stops = np.append(np.flatnonzero(np.append(False, steps) | glyphs.starts), len(glyphs))
    lowered = set(firsts[shifts == LOWERED].tolist())
    order: list[int] = []
    codes: list[int] = []
    starts = glyphs.starts.copy()
    done = 0
    for first, shift in zip(firsts.tolist(), shifts.tolist(), strict=True):
        if first <= done and order:  # The way back to the baseline.
            continue
        end = _end_of_script(glyphs, first, stops)
        text = glyphs.text(first, end)
        before = glyphs.text(first - 1, first)
        if (
            shift == RAISED
            and end + 1 in lowered
            and FRACTION.fullmatch(glyphs.text(first, end + 2))
        ):
            starts[first] |= before.isdigit()
            starts[end : end + 2] = False
            continue
        marked = script(text, shift, after=before)
        if separator(text, glyphs.text(end, end + 1)):
            starts[end] = True
        starts[first:end] &= marked == text
        order += [*range(done, first), *[first] * (len(marked) - len(text)), *range(first, end)]
        codes += [*glyphs.codes[done:first].tolist(), *map(ord, marked)]
        done = end
    order += range(done, len(glyphs))
    codes += glyphs.codes[done:].tolist()
    marked_glyphs = replace(glyphs, starts=starts).take(np.array(order))
    return replace(marked_glyphs, codes=np.array(codes, np.uint32))


def _shifts(glyphs: Glyphs, firsts: Indices) -> Indices:
    """How each of these stands to the character before it."""
    em, own_em = glyphs.axes(firsts - 1)[1], glyphs.axes(firsts)[1]
    square = (em**2).sum(1).clip(min=1e-6)
    rise = ((glyphs.origins(firsts) - glyphs.origins(firsts - 1)) * em).sum(1) / square
    size = np.sqrt((own_em**2).sum(1) / square)
    is_raised = (rise > 0.15) & (rise < 0.75) & (size > 0.4) & (size < 1.02)
    is_lowered = (rise < -0.05) & (rise > -0.5) & (size > 0.4) & (size < 0.9)
    return np.asarray(RAISED * is_raised + LOWERED * is_lowered, np.intp)


def _end_of_script(glyphs: Glyphs, first: int, stops: Indices) -> int:
    """`stops` are where a word starts or the boxes change, as they also do with the font."""
    em = glyphs.axes(np.array([first]))[1][0]
    for stop in stops[stops > first][:-1]:
        here, there = glyphs.origins(np.array([first, stop]))
        is_apart = glyphs.take(np.array([stop - 1, stop])).gaps()[0][0] > _TOUCHING / 2
        if is_apart or abs((there - here) @ em) > 0.05 * (em @ em):
            return int(stop)
    return len(glyphs)
