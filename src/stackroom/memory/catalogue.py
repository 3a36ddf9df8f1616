"""Listing, searching, rejecting and forgetting findings."""

import datetime
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from stackroom.core.errors import InputError
from stackroom.index.store import Store
from stackroom.memory import database
from stackroom.memory.database import UnusableMemoryError
from stackroom.memory.finding_table import FindingTable
from stackroom.memory.originals import Originals
from stackroom.memory.records import Asking, Record
from stackroom.memory.rejections import rejected
from stackroom.memory.results import Finding
from stackroom.memory.similarity import closeness, embedded
from stackroom.memory.store import Memory
from stackroom.memory.updating import reconcile
from stackroom.models.roles import Embedder
from stackroom.retrieval.view import Filters, View
from stackroom.text.terms import key_terms, related, words


class Catalogue:
    def __init__(self, memory: Memory, store: Store) -> None:
        self._memory = memory
        self._store = store
        self._originals = Originals(store)

    def between(self, since: datetime.date | None, until: datetime.date | None) -> list[Finding]:
        """Those found on these days and between them, newest first."""
        first = _moment(since, datetime.time.min) if since else -math.inf
        last = _moment(until, datetime.time.max) if until else math.inf
        return [self._finding(record) for record in self._records(first, last)]

    def closest(self, query: str, limit: int, embedder: Embedder) -> list[Finding]:
        """By the meaning of their questions, and by the query's words anywhere in them."""
        vector, wanted = embedded(query, embedder), key_terms(query)

        def score(record: Record) -> float:
            meaning = max((closeness(vector, a.vector) for a in record.askings), default=0.0)
            return meaning + len(related(wanted, key_terms(record.text))) / (len(wanted) or 1)

        records = self._with_vectors(self._records(), embedder)
        return [self._finding(r) for r in sorted(records, key=score, reverse=True)[:limit]]

    def forget(self, ids: Sequence[int], query: str | None, *, dry_run: bool) -> list[Finding]:
        """These, and those that hold every word of the query. No model has a say in it."""
        records = self._records()
        if unknown := set(ids) - {record.id for record in records}:
            raise InputError(
                f"Memory has no finding {min(unknown)}, so nothing was forgotten. "
                "`stackroom memory list` gives the ids; to forget by words, use --query."
            )
        wanted = set(words(query or ""))
        chosen = [r for r in records if r.id in ids or (wanted and wanted <= set(words(r.text)))]
        if chosen and not dry_run:
            with self._memory.writing(scrub=True) as table:
                for record in chosen:
                    table.delete(record.id)
        return [self._finding(record) for record in chosen]

    def reject(self, id: int, note: str) -> Finding:
        if id not in {record.id for record in self._records()}:
            raise InputError(f"Memory has no finding {id}. `stackroom memory list` gives the ids.")
        with self._memory.writing() as table:
            record = table.get(id)
            if not record or not (record.excerpts or record.rejection):
                raise InputError(f"Finding {id} has no answer left to reject: its source changed.")
            table.save(record := rejected(record, note, time.time()))
        return self._finding(record)

    def forget_all(self, *, dry_run: bool) -> list[Finding]:
        """Works on a memory that cannot be read, too."""
        findings = []
        with suppress(UnusableMemoryError):
            findings = self.between(None, None)
        if database.exists(self._memory.folder) and not dry_run:
            database.erase(self._memory.folder)
        return findings

    def _records(self, first: float = -math.inf, last: float = math.inf) -> list[Record]:
        """From a purged copy, so that a file which cannot be purged shows no removed text."""
        with database.copying(self._memory.folder) as copy:
            table = FindingTable(copy)
            outdated = reconcile(table, self._originals, time.time())
            records = table.between(first, last)
        if outdated:
            self._memory.purge()
        return records

    def _with_vectors(self, records: list[Record], embedder: Embedder) -> list[Record]:
        """After a change of embedder the questions are embedded again, once."""
        askings = [asking for record in records for asking in record.askings]
        questions = {asking.question for asking in askings if asking.embedder != embedder.identity}
        if not questions:
            return records
        vectors = {question: embedded(question, embedder) for question in questions}

        def renewed(asking: Asking) -> Asking:
            if asking.question not in vectors:
                return asking
            return replace(asking, embedder=embedder.identity, vector=vectors[asking.question])

        with suppress(UnusableMemoryError), self._memory.writing() as table:
            for record in table.between():
                table.save(replace(record, askings=tuple(map(renewed, record.askings))))
        return [replace(r, askings=tuple(map(renewed, r.askings))) for r in records]

    def _finding(self, record: Record) -> Finding:
        assert record.id is not None
        quotes = filter(None, map(self._originals.quote, record.excerpts))
        return Finding(
            id=record.id,
            questions=tuple(dict.fromkeys(asking.question for asking in record.askings)),
            answer=record.answer,
            citations=tuple(
                self._view.citation(number, quote.passage, quote.span)
                for number, quote in enumerate(quotes, start=1)
            ),
            docs=tuple(origin.doc for origin in record.origins),
            found_at=_local(record.found_at),
            used_at=_local(record.used_at),
            uses=record.uses,
            valid=record.invalid_at is None,
            invalid_at=None if record.invalid_at is None else _local(record.invalid_at),
            reason=record.reason,
            superseded_by=record.superseded_by,
        )

    @cached_property
    def _view(self) -> View:
        return View(self._store, Filters())


def _moment(day: datetime.date, at: datetime.time) -> float:
    return datetime.datetime.combine(day, at).timestamp()


def _local(moment: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(int(moment)).astimezone()
