"""BM25 on tantivy."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import cast

import tantivy
from tantivy import Occur, Query

from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import (
    DamagedIndexError,
    Fetch,
    IdRange,
    LexicalQuery,
    Phrase,
    Scored,
)
from stackroom.index.lexical.tantivy_files import META, verify_files
from stackroom.index.lexical.tantivy_panics import panics_unprinted
from stackroom.index.lexical.tantivy_segments import MOST_PASSAGES, Segment, Segments
from stackroom.text.terms import terms

_FETCH_BATCH = 5_000


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("id", fast=True)
    builder.add_text_field("content", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("kind", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", tokenizer_name="whitespace")
    return builder.build()


class TantivyIndex:
    def __init__(self, folder: Path, *, write: bool, verify: bool) -> None:
        self._folder = folder
        self._schema = _schema()
        self._cleanup = ExitStack()
        if write:
            folder.mkdir(exist_ok=True)
        built = (folder / META).exists()
        is_checked = not built or verify_files(folder, thoroughly=verify)
        self._quietly = nullcontext if is_checked else panics_unprinted
        with self._reading():
            path = str(self._lockable()) if built or write else None
            self._index = tantivy.Index(self._schema, path)
            self._index.config_reader("manual")
            self._searcher = self._index.searcher()

    def last_id(self) -> int:
        with self._reading():
            hits = self._searcher.search(
                Query.all_query(), 1, count=False, order_by_field="id"
            ).hits
        return int(hits[0][0]) if hits else 0

    def size(self) -> int:
        return self._searcher.num_docs

    def add(self, passages: Iterable[Passage]) -> None:
        self._replace((), passages)

    def purge(self, removed: Sequence[IdRange], fetch: Fetch) -> None:
        # Deleting only marks a document, so each segment concerned is made again of its survivors.
        with self._reading():
            concerned = {address.segment_ord for ids in removed for address in self._find(ids)}
            published = Segments(self._folder).published
            concerned |= {place for place, segment in enumerate(published) if segment["deletes"]}
            held = sorted(id for at in concerned for id in self._ids_in(at, published[at]))
        batches = (held[at : at + _FETCH_BATCH] for at in range(0, len(held), _FETCH_BATCH))
        self._replace(concerned, (passage for ids in batches for passage in fetch(ids).values()))

    def search(self, query: LexicalQuery, limit: int) -> Scored:
        optional = [(Occur.Should, self._phrase(phrase)) for phrase in query.optional]
        clauses = [(Occur.Must, self._phrase(phrase)) for phrase in query.required]
        clauses += optional if clauses else [(Occur.Must, Query.boolean_query(optional))]
        if query.kind is not None:
            clauses.append(self._filter("kind", [query.kind]))
        if query.contents is not None:
            clauses.append(self._filter("content", [str(content) for content in query.contents]))
        limit = min(limit, self._searcher.num_docs + 1)  # Tantivy allocates for all of them.
        with self._reading():
            hits = self._searcher.search(Query.boolean_query(clauses), limit, count=False).hits
            ids = self._ids([address for _, address in hits])
        return [(id, score) for id, (score, _) in zip(ids, hits, strict=True)]

    def frequency(self, term: str) -> float:
        with self._reading():
            return self._searcher.doc_freq("terms", term) / max(self._searcher.num_docs, 1)

    def close(self) -> None:
        self._cleanup.close()

    def _lockable(self) -> Path:
        """Tantivy takes a lock file even to read, so a read-only index is opened through links."""
        if os.access(self._folder, os.W_OK):
            return self._folder
        links = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        for file in self._folder.iterdir():
            if file.suffix != ".lock":
                (links / file.name).symlink_to(file)
        return links

    def _replace(self, dropped: Collection[int], passages: Iterable[Passage]) -> None:
        """Drop the segments at these places, and add these passages."""
        with self._explained():  # It may take minutes, so progress must not be held back.
            segments = Segments(self._folder)
            kept = [each for at, each in enumerate(segments.published) if at not in dropped]
            documents = map(_document, passages)
            for first in documents:
                kept += segments.build(chain([first], islice(documents, MOST_PASSAGES - 1)))
        with self._reading():
            segments.publish(kept)
            self._index.reload()
            self._searcher = self._index.searcher()

    def _ids_in(self, place: int, segment: Segment) -> list[int]:
        addresses = [tantivy.DocAddress(place, doc) for doc in range(segment["max_doc"])]
        if segment["deletes"]:  # Only the first release made such. Their ids may live elsewhere.
            ids = self._ids(addresses)
            addresses = [a for a in self._find((min(ids), max(ids))) if a.segment_ord == place]
        return self._ids(addresses)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._quietly(), self._explained():
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # Tantivy raises nothing more specific, and Rust's panic has no importable class.
            if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
                raise
            raise DamagedIndexError(error) from error

    def _phrase(self, phrase: Phrase) -> Query:
        if len(phrase) == 1:
            return Query.term_query(self._schema, "terms", phrase[0], index_option="freq")
        return Query.phrase_query(self._schema, "terms", list(phrase))

    def _filter(self, field: str, values: list[str]) -> tuple[Occur, Query]:
        among = Query.term_set_query(self._schema, field, values)
        return Occur.Must, Query.const_score_query(among, 0.0)

    def _within(self, ids: IdRange) -> Query:
        return Query.range_query(self._schema, "id", tantivy.FieldType.Unsigned, *ids)

    def _find(self, ids: IdRange) -> list[tantivy.DocAddress]:
        hits = self._searcher.search(self._within(ids), ids[1] - ids[0] + 1, count=False).hits
        return [address for _, address in hits]

    def _ids(self, addresses: list[tantivy.DocAddress]) -> list[int]:
        return cast("list[int]", self._searcher.fast_field_values("id", addresses))


def _document(passage: Passage) -> tantivy.Document:
    document = tantivy.Document()
    document.add_unsigned("id", passage.id)
    document.add_text("content", str(passage.content))
    document.add_text("kind", passage.kind)
    document.add_text("terms", " ".join(terms(passage.indexed)))
    return document
