"""What a lexical back end must do, and keeping one in step with SQLite."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from stackroom.core.errors import LibraryError
from stackroom.core.passages import Passage
from stackroom.core.results import Kind

Phrase = tuple[str, ...]  # One term, or several that must stand together.
Scored = list[tuple[int, float]]  # Passage ids with their scores, best first.
IdRange = tuple[int, int]  # First and last.
Fetch = Callable[[Iterable[int]], dict[int, Passage]]


@dataclass(frozen=True, slots=True, kw_only=True)
class LexicalQuery:
    """Terms only, so nothing that a user types can be taken for query syntax."""

    optional: tuple[Phrase, ...] = ()
    required: tuple[Phrase, ...] = ()
    kind: Kind | None = None
    contents: Collection[int] | None = None


class LexicalIndex(Protocol):
    def last_id(self) -> int:
        """The highest passage id indexed, or 0."""

    def size(self) -> int:
        """How many passages it holds."""

    def add(self, passages: Iterable[Passage]) -> None:
        """Index them all or, if interrupted, none."""

    def purge(self, removed: Sequence[IdRange], fetch: Fetch) -> None:
        """Delete these ids, leaving none of their terms in any file or statistic."""

    def search(self, query: LexicalQuery, limit: int) -> Scored: ...

    def frequency(self, term: str) -> float:
        """The share of passages that hold the term."""

    def close(self) -> None: ...


class DamagedIndexError(LibraryError):
    def __init__(self, cause: object) -> None:
        self.cause = str(cause)
        super().__init__(
            f"Cannot use the lexical index: {cause}. If the disk is full, free some space and run "
            "`stackroom ingest`; otherwise run `stackroom doctor --rebuild`."
        )
