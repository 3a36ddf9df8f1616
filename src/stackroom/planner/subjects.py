"""The things that a question sets side by side: "A or B", "A, B and C", "in 2024 than in 2023"."""

import re
from collections.abc import Callable, Iterable

from stackroom.core.terms import STOP_WORDS, terms
from stackroom.index.lexical import LexicalQuery
from stackroom.retrieval.view import View

Range = tuple[int, int]  # Of the question's words.

_LONGEST_NAME = 12
_GAP = 5  # Words that may stand between a name and the joining word.
_ARTICLES = frozenset({"the", "a", "an"})
_BEFORE_A_LIST = frozenset({"of", "between", "among", "are", "were", "do", "did", "for"})


class Subjects:
    """Where a name starts and ends is learnt from the library: it is a phrase that occurs there."""

    def __init__(self, question: str, view: View) -> None:
        self.tokens = question.removesuffix("?").split()
        self._view = view

    def joiners(self, joining: Iterable[str]) -> list[int]:
        inner = range(1, len(self.tokens) - 1)
        return [index for word in joining for index in inner if self.tokens[index] == word]

    def text(self, span: Range) -> str:
        return " ".join(self.tokens[span[0] : span[1]]).strip(',"“”')

    def without(self, parts: list[Range]) -> str:
        taken = {index for span in parts for index in range(*span)}
        return " ".join(token for index, token in enumerate(self.tokens) if index not in taken)

    def names_around(self, joiner: int) -> list[Range]:
        apart = 0 if self.tokens[joiner] in ("or", "and", "plus") else _GAP
        left = _first(self._ending, range(joiner, joiner - apart - 1, -1))
        right = _first(self._starting, range(joiner + 1, joiner + _GAP + 2))
        if not left or not right:
            return []
        # In "the cost of A and the cost of B", what follows the joiner was said before.
        said = {token.lower() for token in self.tokens[:joiner]} | _ARTICLES
        if not said.issuperset(self.tokens[joiner + 1 : right[0]]) or self._is_one(left, right):
            return []
        return self._with_earlier([left, right])

    def phrases_around(self, joiner: int, cue: str) -> list[Range]:
        """Things with no name, as "the loan and the grant": each runs to the next small word."""
        tokens = self.tokens

        def is_edge(index: int) -> bool:
            ahead = " ".join(tokens[index : index + 2])
            small = tokens[index].lower() in STOP_WORDS - _ARTICLES
            return small or bool(re.match(rf"(?:{cue})\b", ahead))

        start, end = joiner, joiner + 1
        while start and not is_edge(start - 1) and not tokens[start - 1].endswith(","):
            start -= 1
        while end < len(tokens) and not is_edge(end) and not tokens[end - 1].endswith(","):
            end += 1
        parts = [(start, joiner), (joiner + 1, end)]
        return parts if start < joiner < end - 1 and not self._is_one(*parts) else []

    def _with_earlier(self, parts: list[Range]) -> list[Range]:
        longer = parts
        while self.tokens[longer[0][0] - 1].endswith(",") and (name := self._ending(longer[0][0])):
            longer = [name, *longer]
            before = self.tokens[name[0] - 1]
            if before.endswith((",", ":")) or before.lower() in _BEFORE_A_LIST:
                parts = longer
        return parts

    def _is_one(self, left: Range, right: Range) -> bool:
        """As the "and" in a firm's name or a title."""
        joined = self.tokens[left[1]] == "and" and right[0] - left[1] <= 2
        return (
            joined and not self.tokens[right[0]][0].isdigit() and self._occurs((left[0], right[1]))
        )

    def _starting(self, start: int) -> Range | None:
        ends = range(min(start + _LONGEST_NAME, len(self.tokens)), start, -1)
        return next(filter(self._is_name, ((start, end) for end in ends)), None)

    def _ending(self, end: int) -> Range | None:
        starts = range(max(end - _LONGEST_NAME, 1), end)
        return next(filter(self._is_name, ((start, end) for start in starts)), None)

    def _is_name(self, span: Range) -> bool:
        first, last = (self.tokens[index].lstrip("\"'“‘(") for index in (span[0], span[1] - 1))
        closed = last.rstrip(",").endswith(")") or not last[:1].islower()
        return first[:1].isalnum() and not first[0].islower() and closed and self._occurs(span)

    def _occurs(self, span: Range) -> bool:
        phrase = tuple(terms(self.text(span)))
        wanted = LexicalQuery(required=(phrase,), contents=self._view.contents)
        return bool(phrase and self._view.store.lexical.search(wanted, 1))


def _first(find: Callable[[int], Range | None], places: Iterable[int]) -> Range | None:
    return next(filter(None, map(find, places)), None)
