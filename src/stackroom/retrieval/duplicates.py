"""Collapsing hits that say the same thing: near-copies, and replies that quote a mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stackroom.core.passages import Passage
from stackroom.retrieval.ranked import Ranked
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import key_terms, words

_SHINGLE = 4
_LEAST_WORDS = 8
_SHARED = 0.5  # Of the shorter one's shingles.
_MUCH_SHORTER = 0.85
_NUMBER = re.compile(r"\d[\d.]*")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Print:
    text: str
    shingles: frozenset[tuple[str, ...]]
    sentences: frozenset[str]
    telling: frozenset[str]  # The sentences that bear most on the query.
    matched: frozenset[str]


def collapse(hits: Sequence[Ranked], query: str, limit: int) -> list[Ranked]:
    """The first `limit` distinct hits. The others are kept as `similar` to the one they repeat."""
    wanted = key_terms(query)
    kept: list[tuple[Ranked, _Print]] = []
    for hit in hits:
        mark = _print(hit.passage, wanted)
        for place, (other, known) in enumerate(kept):
            if hit.passage.content != other.passage.content and _repeats(mark, known):
                # What a reply quotes is cited where it was first written, which is the shorter.
                shorter = len(mark.text) < _MUCH_SHORTER * len(known.text)
                if shorter and mark.matched == known.matched and _holds(mark, known.telling):
                    similar = (other.passage, *other.similar)
                    kept[place] = replace(hit, score=other.score, similar=similar), mark
                else:
                    kept[place] = replace(other, similar=(*other.similar, hit.passage)), known
                break
        else:
            if len(kept) < limit:
                kept.append((hit, mark))
    return [hit for hit, _ in kept]


def _print(passage: Passage, wanted: set[str]) -> _Print:
    body = passage.body
    said = words(body)
    sentences = [body[start:end] for start, end in sentence_spans(body)]
    bearing = {" ".join(words(text)): len(key_terms(text) & wanted) for text in sentences}
    long = {text: count for text, count in bearing.items() if text.count(" ") >= _SHINGLE}
    most = max(long.values(), default=0)
    return _Print(
        text=" ".join(said),
        shingles=frozenset(zip(*(said[offset:] for offset in range(_SHINGLE)), strict=False)),
        sentences=frozenset(bearing),
        telling=frozenset(text for text, count in long.items() if count >= most / 2),
        matched=frozenset(key_terms(body) & wanted),
    )


def _repeats(one: _Print, other: _Print) -> bool:
    smaller = min(len(one.shingles), len(other.shingles))
    return (
        smaller > _LEAST_WORDS - _SHINGLE
        and len(one.shingles & other.shingles) >= _SHARED * smaller
        and one.matched <= other.matched
        and _holds(other, one.telling)
        and not _differ_in_a_number(one, other)
    )


def _holds(holder: _Print, sentences: frozenset[str]) -> bool:
    return all(sentence in holder.text for sentence in sentences)


def _differ_in_a_number(one: _Print, other: _Print) -> bool:
    """Two contracts alike but for the fee are two facts."""

    def outlines(own: frozenset[str]) -> set[str]:
        return {_NUMBER.sub("#", text) for text in own if not text.startswith("date ")}

    return bool(
        outlines(one.sentences - other.sentences) & outlines(other.sentences - one.sentences)
    )
