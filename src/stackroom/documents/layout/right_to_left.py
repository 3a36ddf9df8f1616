"""Lines with Hebrew or Arabic in them: each word's characters from printed into logical order.

pdfium turns such a line round piece by piece, and misplaces its numbers and punctuation. So the
order is taken from where the characters stand, and Unicode's algorithm (UAX 9) is run backwards.
The words stay as they are printed, from the left; `spelling` puts those in order.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from stackroom.documents.layout.scripts import RIGHT_TO_LEFT, reads_right_to_left
from stackroom.documents.layout.shapes import Array
from stackroom.documents.pdf.glyphs import Glyphs

# A printed line is matched as one letter a character: L, R, a digit as 0, and the rest as it is.
_HEBREW_NUMBER = re.compile(r"(?:(?<!\S)[-−+])?[$€£¥₪#]?0+(?:[-+.,:/]0+)*[%‰°$€£¥₪]?")
# After Arabic letters a hyphen does not tie two numbers together.
_ARABIC_NUMBER = re.compile(r"(?:(?<!\S)[-−+])?[$€£¥#]?0+(?:[.,:/٫٬]0+)*[%٪‰°]?")
_LEFT_TO_RIGHT = re.compile(r"0*L(?:[^R]*L)?(?:[-.:/_]?0+)*")
_RIGHT_TO_LEFT = re.compile(r"(?:0[^\sL]*)?R(?:[^L]*R)?")
_ARABIC = re.compile("[\u0600-\u08ff\ufb50-\ufdff\ufe70-\ufefc]")
_BRACKETS = {sign: pair for pair in ("()", "[]", "{}") for sign in pair}
_LIGATURES = {unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB50, 0xFEFD)}
_SPACE = 0.1  # The least gap between words, as a share of the line's height.
_Cluster = list[int]  # A character with its vowel marks, or the letters of a ligature.


def in_logical_order(glyphs: Glyphs) -> Glyphs:
    if not (glyphs.codes >= 0x590).any():
        return glyphs
    text = glyphs.text(0, len(glyphs))
    if not RIGHT_TO_LEFT.search(text):
        return glyphs
    along, up = glyphs.axes(np.arange(len(glyphs)))
    page_is_backwards = reads_right_to_left(text)
    order, starts, codes = np.arange(len(glyphs)), glyphs.starts.copy(), glyphs.codes.copy()
    for start, end in _lines(glyphs, up):
        line = text[start:end]
        is_worded = any(map(str.isalpha, line))
        backwards = reads_right_to_left(line) if is_worded else page_is_backwards
        if not (backwards or RIGHT_TO_LEFT.search(line)):
            continue
        words = _printed_words(glyphs.take(np.arange(start, end)), line, along[start])
        at = start
        for word, levels in _with_levels(words, line, backwards):
            own = [index for cluster in _reordered(word, levels) for index in cluster]
            spelled = "".join(line[index] for index in own)
            place = slice(at, at + len(own))
            order[place], starts[place] = np.add(own, start), np.arange(len(own)) == 0
            codes[place] = list(
                map(ord, _with_brackets_facing(spelled) if any(levels) else spelled)
            )
            at += len(own)
        starts[end : end + 1] = True
    return replace(glyphs.take(order), codes=codes, starts=starts)


def _lines(glyphs: Glyphs, up: Array) -> Iterator[tuple[int, int]]:
    origins = glyphs.origins(np.arange(len(glyphs)))
    ems = np.maximum((up[1:] ** 2).sum(1), (up[:-1] ** 2).sum(1)).clip(min=1e-6)
    rises = (np.diff(origins, axis=0) * up[1:]).sum(1) / ems
    return pairwise([0, *(np.flatnonzero(abs(rises) > 0.8) + 1).tolist(), len(glyphs)])


def _printed_words(line: Glyphs, text: str, along: Array) -> list[list[_Cluster]]:
    axis = int(abs(along[1]) > abs(along[0]))
    spans = np.sort(line.edges[:, (axis, axis + 2)] * (np.sign(along[axis]) or 1))
    heights = line.edges[:, 3 - axis] - line.edges[:, 1 - axis]
    middles = spans.mean(1)
    marks = [n for n, sign in enumerate(text) if unicodedata.combining(sign)]
    letters = sorted(set(range(len(text))) - set(marks)) or [marks.pop()]
    tied = groupby(letters, lambda n: spans[n].tolist())
    clusters = [_in_order(list(ligature), text) for _, ligature in tied]
    clusters.sort(key=lambda cluster: middles[cluster[0]])
    bases = [cluster[0] for cluster in clusters]
    for mark in marks:
        outside = np.maximum(spans[bases, 0] - middles[mark], middles[mark] - spans[bases, 1])
        clusters[int(outside.argmin())].append(mark)
    words = [[clusters[0]]]
    for (one, other), cluster in zip(pairwise(bases), clusters[1:], strict=True):
        height = max(heights[one], heights[other])
        # A footnote's mark must not become a digit of the number beside it.
        is_mark = (text[one] + text[other]).isdigit() and min(heights[[one, other]]) < 0.85 * height
        if is_mark or spans[other, 0] - spans[one, 1] > _SPACE * height:
            words.append([])
        words[-1].append(cluster)
    return words


def _in_order(ligature: _Cluster, text: str) -> _Cluster:
    """pdfium turns a ligature's letters round, unless the file gave it as one character."""
    letters = "".join(text[index] for index in ligature)
    is_in_order = letters in _LIGATURES and letters[::-1] not in _LIGATURES
    return ligature[::-1] if RIGHT_TO_LEFT.match(letters) and not is_in_order else ligature


def _with_levels(
    words: list[list[_Cluster]], text: str, backwards: bool
) -> Iterator[tuple[list[_Cluster], list[int]]]:
    """Each word with its embedding levels, which are odd where it reads from the right."""
    kinds = " ".join("".join(_kind(text[cluster[0]]) for cluster in word) for word in words)
    levels = np.full(len(kinds), int(backwards))
    cuts = {cut.start() for cut in re.finditer(r"(?<= )|(?= )|(?<=L)(?=R)|(?<=R)(?=L)", kinds)}
    for run in (_LEFT_TO_RIGHT if backwards else _RIGHT_TO_LEFT).finditer(kinds):
        levels[run.start() : run.end()] += 1
        # A comma against one end of a phrase follows the word at its other end.
        cuts.update(run.span() if " " in run[0] else ())
    for number in (_ARABIC_NUMBER if _ARABIC.search(text) else _HEBREW_NUMBER).finditer(kinds):
        own = levels[number.start() : number.end()]
        own[own == 1] = 2
    clusters = [cluster for word in words for cluster in (*word, [])]
    for start, end in pairwise(sorted({0, *cuts, len(kinds)})):
        if clusters[start]:
            yield clusters[start:end], levels[start:end].tolist()


def _kind(sign: str) -> str:
    if sign.isdecimal():
        return "0"
    return "R" if RIGHT_TO_LEFT.match(sign) and sign.isalpha() else "L" if sign.isalpha() else sign


def _reordered(word: list[_Cluster], levels: list[int]) -> list[_Cluster]:
    """Rule L2, which is its own inverse."""
    turned = list(word)
    for pattern in ("2+", "[12]+"):
        for run in re.finditer(pattern, "".join(map(str, levels))):
            turned[run.start() : run.end()] = turned[run.start() : run.end()][::-1]
    return turned


def _with_brackets_facing(word: str) -> str:
    """Files differ in whether a mirrored bracket is stored as it looks or as it was typed."""

    def facing(match: re.Match[str]) -> str:
        pair = _BRACKETS[match[0]]
        before, after = word[: match.start()], word[match.end() :]
        is_open = sum(map(before.count, pair)) % 2
        if any(map(str.isalnum, after)) and not is_open:
            return pair[0]
        return pair[1] if any(map(str.isalnum, before)) else match[0]

    return re.sub(r"[()\[\]{}]", facing, word)
