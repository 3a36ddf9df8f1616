"""Words into runs, which stop at any wide gap, and runs into printed lines."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from stackroom.documents.layout.page_content import Token
from stackroom.documents.layout.shapes import Rect

# Gaps are in ems: multiples of the type size.
_WORD_GAP = 0.7
_STRETCHED_GAP = 1.8  # The widest space of a justified line.
_NUMBER_GAP = 0.42  # Numbers further apart than a space are in different cells.
_NUMBER = re.compile(r"[-−–(+]?[$€£¥]?\(?\d[\d.,]*\)?%?\)?(?:\^\S+)?|[$€£¥—–]")
by_left = attrgetter("left")


class Run(NamedTuple):
    """Words that follow one another closely, from left to right."""

    tokens: Sequence[Token]
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool  # All of it.

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_long(self) -> bool:
        """Long enough to be a line of prose."""
        return len(self.tokens) >= 4 and self.right - self.left >= 9 * self.size


def run_of(tokens: Sequence[Token]) -> Run:
    texts = [token.text for token in tokens]
    # The longest word speaks for the rest, so that a footnote mark or a bullet changes nothing.
    main = tokens[texts.index(max(texts, key=len))]
    bold = main.bold and all(token.bold or not token.text.isalpha() for token in tokens)
    left, right = tokens[0].left, tokens[-1].right
    return Run(tokens, " ".join(texts), left, main.top, right, main.bottom, main.size, bold)


def joined(runs: Sequence[Run]) -> Run:
    return runs[0] if len(runs) == 1 else run_of([token for run in runs for token in run.tokens])


def find_runs(tokens: Sequence[Token], rules: Iterable[Rect]) -> list[Run]:
    walls = sorted(rule for rule in rules if rule.height > max(4, rule.width))
    runs = []
    for line in find_lines(_chains(tokens)):
        words = sorted([token for chain in line for token in chain.tokens], key=by_left)
        middle = (line[0].top + line[0].bottom) / 2
        posts = [(w.left + w.right) / 2 for w in walls if w.top < middle < w.bottom]
        cuts = [0, *_cuts(words, sorted(posts)), len(words)]
        runs += [run_of(words[start:end]) for start, end in pairwise(cuts)]
    return runs


def find_lines(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs that stand level with one another, from the top down."""
    lines: list[list[Run]] = []
    level = height = float("-inf")
    for run in sorted(runs, key=lambda run: run.top + run.bottom):
        middle = (run.top + run.bottom) / 2
        if middle - level > 0.45 * min(height, run.bottom - run.top):
            lines.append([])
            level, height = middle, run.bottom - run.top
        lines[-1].append(run)
    return [sorted(line, key=by_left) for line in lines]


def continues_sentence(run: Run) -> bool:
    """Whether a run starts as a wrapped line would: in lower case, or in a script without case."""
    first = run.text[0]
    return first.isalpha() and not first.isupper()


def would_fit(following: Run, after: Run, edge: float) -> bool:
    """Whether the first word of `following` had room before `edge`, so that no wrap moved it."""
    word = following.tokens[0]
    return after.right + (word.right - word.left) + 0.8 * after.size < edge


def _chains(tokens: Sequence[Token]) -> list[Run]:
    """Words drawn one after another in a row. This keeps raised and lowered marks in their line."""
    cuts = [
        index
        for index, (one, other) in enumerate(pairwise(tokens), 1)
        if not -0.5 * one.size < other.left - one.right < _WORD_GAP * one.size
        or other.top > one.bottom - 0.3 * other.size
        or other.bottom < one.top + 0.3 * other.size
    ]
    spans = pairwise([0, *cuts, len(tokens)]) if tokens else ()
    return [run_of(tokens[start:end]) for start, end in spans]


def _cuts(words: list[Token], posts: list[float]) -> list[int]:
    gaps = [(b.left - a.right) / min(a.size, b.size) for a, b in pairwise(words)]
    cuts = {n + 1 for n, gap in enumerate(gaps) if gap > _NUMBER_GAP and _parts(words, gaps, n)}
    # A currency sign that stands apart belongs to the cell after it, however close the last one is.
    cuts.update([n - 1 for n in cuts if words[n - 1].text in "$€£¥"])
    if posts:
        middles = [(word.left + word.right) / 2 for word in words]
        cuts.update(bisect_left(middles, post) for post in posts)
    return sorted(cuts - {0, len(words)})


def _parts(words: list[Token], gaps: list[float], n: int) -> bool:
    """Whether the gap after the nth word ends a run."""
    gap, one, other = gaps[n], words[n].text, words[n + 1].text
    if gap > _STRETCHED_GAP:
        return True
    if _NUMBER.fullmatch(other) and _NUMBER.fullmatch(one) and one[-1] not in ",.$€£¥":
        return True
    if gap < _WORD_GAP:
        return False
    has_case = (one + other).lower() != (one + other).upper()
    if not has_case or abs(words[n + 1].order - words[n].order) != 1:
        return True
    # A justified line's spaces are all alike, but a gutter is wider than the spaces beside it.
    beside = [space for space in gaps[max(0, n - 1) : n] + gaps[n + 1 : n + 2] if space < 1.3 * gap]
    stretch = 1.15 if words[n].confidence == 100 else 1.6  # OCR's boxes are less exact.
    if len(beside) == 2 and one[-1] in ".,;:!?" and other[0].isalpha():
        stretch = 2.2  # A typist's two spaces.
    return gap > stretch * max(beside, default=0)
