"""Answers that the user has marked as wrong."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from stackroom.core.quotes import Quote
from stackroom.memory.records import Record, Rejection
from stackroom.memory.store import Memory
from stackroom.text.terms import agree, words


def rejected(record: Record, note: str, now: float) -> Record:
    quotes = tuple(_digest(excerpt.text) for excerpt in record.excerpts)
    return replace(
        record,
        rejection=record.rejection or Rejection(answer=_digest(record.answer or ""), quotes=quotes),
        invalid_at=now,
        reason=f"it was rejected: {note.rstrip('.')}" if note else "it was rejected",
    )


def rejections_for(question: str, memory: Memory) -> Callable[[str, Sequence[Quote]], bool]:
    """A test of whether an answer from some quotes is one that was rejected for this question."""
    records: list[Record] = []
    with memory.excusing("Answered without memory."), memory.reading() as table:
        records = table.rejected_for(question)

    def is_rejected(answer: str, quotes: Sequence[Quote]) -> bool:
        # A finding keeps just the cells of a row that its sentence states.
        cited = {_digest(text) for q in quotes for text in (q.text, *q.text.split("\t"))}
        return any(
            _is_same(answer, record)
            and (
                cited.intersection(record.rejection.quotes)
                or any(e.text in quote.text for e in record.excerpts for quote in quotes)
            )
            for record in records
            if record.rejection
        )

    return is_rejected


def _is_same(answer: str, record: Record) -> bool:
    """Also with a word more or less, while the answer itself is still held."""
    is_kept = record.rejection is not None and record.rejection.answer == _digest(answer)
    return is_kept or agree(answer, record.answer)


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(words(text)).encode()).hexdigest()[:16]
