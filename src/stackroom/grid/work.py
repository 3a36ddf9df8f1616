"""The unit of work: some columns' questions, put to one document."""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from stackroom.batch.dispatch import Failed
from stackroom.core.errors import InputError, LibraryError, ModelError
from stackroom.core.quotes import Quote
from stackroom.grid.cells import as_cell
from stackroom.grid.columns import Column
from stackroom.grid.evidence import shared
from stackroom.grid.reading import CellReader
from stackroom.grid.values import AnswerType, GridCell
from stackroom.library import Library, engine_of
from stackroom.reader.checked import Checked
from stackroom.retrieval.languages import conventions_in
from stackroom.retrieval.retriever import Retriever


@dataclass(frozen=True, slots=True, kw_only=True)
class Unit:
    sha256: str
    content: int
    first_passage: int  # Ids are never used again, so this tells whether the content is the same.
    columns: Mapping[str, Column]  # By the key of its cell.


@dataclass(frozen=True, slots=True)
class QuoteSpan:
    passage: int  # From 0 within the document, so that it holds in any library.
    start: int
    end: int


@dataclass(frozen=True, slots=True, kw_only=True)
class CellResult:
    """A cell that points to its quotes. Each copy of the document cites them under its own name."""

    cell: GridCell
    type: AnswerType | None
    places: tuple[QuoteSpan, ...]
    seconds: float


def work_out(library: Library, unit: Unit) -> dict[str, CellResult | Failed]:
    results: dict[str, CellResult | Failed] = {}
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def working_on(key: str) -> Iterator[None]:
        """One cell's fault must not cost the others theirs."""
        started = time.monotonic()
        try:
            yield
        except (LibraryError, ModelError):
            raise
        except Exception as error:
            results[key] = Failed.of(error)
        seconds[key] += time.monotonic() - started

    with engine_of(library).retriever() as whole:
        view, models = whole.view.within(frozenset({unit.content})), engine_of(library).models
        ids = sorted(view.store.passages.ids_in([unit.content]))
        if ids[:1] != [unit.first_passage]:
            raise InputError("The document changed in the library while the grid was running.")
        retriever, conventions = Retriever(view, models), conventions_in(unit.content, view)
        readers, read = {}, {}
        for key, column in unit.columns.items():
            with working_on(key):
                readers[key] = CellReader(column, unit.content, retriever, models, conventions)
        for key, shown in _in_turn(readers, may_share=bool(models.reading_chat)):
            with working_on(key):
                readers[key].begin(shown)
        for key in [key for key in readers if key not in results]:
            with working_on(key):
                found = readers[key].finish()
                places = _places(found.checked, ids)
                read[key] = *as_cell(found, unit.columns[key], conventions), places
    for key, (cell, type, places) in read.items():
        results[key] = CellResult(cell=cell, type=type, places=places, seconds=seconds[key])
    return results


def _places(found: Checked, ids: Sequence[int]) -> tuple[QuoteSpan, ...]:
    """The quote that holds the answer comes first, for whoever reviews it."""
    quotes = dict.fromkeys([found.deciding, *found.quotes]) if found.answer else ()
    return tuple(QuoteSpan(bisect_left(ids, quote.passage.id), *quote.span) for quote in quotes)


def _in_turn(
    readers: Mapping[str, CellReader], *, may_share: bool
) -> Iterator[tuple[str, Sequence[Quote]]]:
    """Each with what it is shown, and those that are shown the same one after another."""
    alike: dict[Hashable, dict[str, Sequence[Quote]]] = defaultdict(dict)
    for key, reader in readers.items():
        alike[reader.layout if may_share else key][key] = reader.wanted
    for wanted in alike.values():
        for group in shared(wanted):
            yield from group.items()
