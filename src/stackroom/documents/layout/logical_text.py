"""Printed lines into text in logical order, with each word's offsets and box."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from stackroom.core.geometry import Word, WordBoxes
from stackroom.documents.layout.lines import Run
from stackroom.documents.layout.page_content import Token
from stackroom.documents.layout.scripts import RIGHT_TO_LEFT, UNSPACED, reads_right_to_left
from stackroom.documents.layout.shapes import overlap_x

_WORDS = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_LINE_END_HYPHEN = re.compile(r"\w[-‐\xad]$")
_MOST_WORDS = 50_000


class Vocabulary:
    """The words a document has used, which tell "long-/term" from "effi-/cient"."""

    def __init__(self) -> None:
        self._words: set[str] = set()

    def learn(self, runs: Iterable[Run]) -> None:
        if len(self._words) > _MOST_WORDS:
            self._words.clear()
        # The first and last word of a run may be halves.
        text = " ".join(run.text.partition(" ")[2].rpartition(" ")[0] for run in runs)
        self._words.update(_WORDS.findall(text.lower()))

    def keeps_hyphen(self, before: str, after: str) -> bool:
        heads, tails = _WORDS.findall(before.lower()), _WORDS.findall(after.lower())
        if not (heads and tails and before[-1].isalpha() and after[0].isalpha()):
            return True
        head, tail = heads[-1], tails[0]
        if head + tail in self._words:
            return False
        if f"{head}-{tail}" in self._words or "-" in head or after[0].isupper() != before.isupper():
            return True
        return min(len(head), len(tail)) > 3 and head in self._words and tail in self._words


def ends_in_hyphen(line: Run) -> bool:
    return bool(_LINE_END_HYPHEN.search(line.tokens[-1].text))


def plain_text(lines: Sequence[Run]) -> str:
    return spell([lines], Vocabulary())[0]


def spell(
    cells: Sequence[Sequence[Run]], vocabulary: Vocabulary, *, one_box_each: bool = False
) -> tuple[str, WordBoxes]:
    """The text of paragraphs, each given as its lines, or with `one_box_each` of a row's cells."""
    separator = "\t" if one_box_each else "\n"
    text = ""
    words: list[Word] = []
    number = 0
    for index, lines in enumerate(cells):
        text += separator if index else ""
        last: Token | None = None
        for printed in _in_logical_order(lines):
            if not (tokens := [token for token in printed if not token.struck]):
                continue
            number += not (one_box_each and last)
            for token in tokens:
                if last and token is tokens[0] and _LINE_END_HYPHEN.search(last.text):
                    if text[-1] == "\xad" or not vocabulary.keeps_hyphen(
                        last.text[:-1], token.text
                    ):
                        text = text[:-1]
                        words[-1] = Word(words[-1][0], len(text), *words[-1][2:])
                elif (
                    last
                    and _spaced(last, token, wrapped=token is tokens[0])
                    and not (token is not tokens[0] and _is_one_word(printed, last, token))
                ):
                    text += " "
                start = len(text)
                text += token.text
                words.append(
                    Word(start, len(text), number, token.page, token.confidence, *token.place)
                )
                last = token
    return text, WordBoxes.of(words)


def _is_one_word(line: Sequence[Token], one: Token, other: Token) -> bool:
    """Whether only struck letters part them, as in "$~~540~~615"."""
    if other.order - one.order < 2 or not any(token.struck for token in line):
        return False
    stretch = line[line.index(one) : line.index(other) + 1]
    gaps = [-overlap_x(a, b) / b.size for a, b in pairwise(stretch)]
    return len(stretch) > 2 and max(gaps) < 0.1


def _spaced(one: Token, other: Token, *, wrapped: bool) -> bool:
    end, start = one.text[-1], other.text[0]
    gap = (other.left - one.right) / other.size
    if end >= "\u2e80" or start >= "\u2e80":
        unspaced = bool(UNSPACED.match(end)) + bool(UNSPACED.match(start))
        return gap > (-float("inf"), 0.2, 1.5)[unspaced]
    if len(one.text) == 1 and one.size > 2 * other.size and end.isupper():
        return False  # A drop capital.
    if wrapped:
        return True
    # Where the direction changes, a mark of punctuation is a word of its own.
    if other.text in ",.;:،؛" and (other.left < one.left or RIGHT_TO_LEFT.search(one.text)):
        return False
    if start in ",.;:)%" and abs(gap) < 0.12:
        return False
    if other.text in (")", "%", ")%", "%)"):
        return not (end.isdigit() or end in ")%")
    return not (one.text in ("$", "€", "£", "¥", "(", "$(") and start in "0123456789(—–-")


def _in_logical_order(lines: Sequence[Run]) -> Iterable[Sequence[Token]]:
    text = " ".join([line.text for line in lines])
    if not RIGHT_TO_LEFT.search(text):
        return [line.tokens for line in lines]
    backwards = reads_right_to_left(text)
    return [_reordered(line.tokens, backwards) for line in lines]


def _reordered(tokens: Sequence[Token], backwards: bool) -> list[Token]:
    """Read in the paragraph's direction, turning round each stretch in the other direction."""
    tokens = tokens[::-1] if backwards else tokens
    strong = [n for n, token in enumerate(tokens) if any(map(str.isalpha, token.text))]
    contrary = [False] * len(tokens)
    for against, group in groupby(
        strong, lambda n: reads_right_to_left(tokens[n].text) != backwards
    ):
        first, *rest = group
        for n in range(first, max(rest, default=first) + 1):
            contrary[n] = against
    ordered: list[Token] = []
    for against, stretch in groupby(range(len(tokens)), contrary.__getitem__):
        ordered += [tokens[n] for n in sorted(stretch, reverse=against)]
    return ordered
