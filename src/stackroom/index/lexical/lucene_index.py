"""BM25 on Lucene."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import (
    DamagedIndexError,
    Fetch,
    IdRange,
    LexicalQuery,
    Phrase,
    Scored,
)
from stackroom.index.lexical.jvm import Java, JavaError, java_cast, java_class, using_java
from stackroom.text.terms import terms

_K1 = 1.2
_B = 0.75
# The analyser splits a term at 255 UTF-16 units, and a character may take two.
_LONGEST_TERM = 127
_JAVA_INT_MAX = 2**31 - 1


class LuceneIndex:
    def __init__(self, folder: Path, *, write: bool, verify: bool) -> None:
        self._folder = folder
        with self._explained():
            # The default of 1,024 is less than a long question in Chinese makes.
            _lucene("search.IndexSearcher").setMaxClauseCount(_JAVA_INT_MAX)
            if write:
                folder.mkdir(exist_ok=True)
            self._open()
            for leaf in self._reader.leaves().toArray() if verify else ():
                java_cast("org.apache.lucene.index.LeafReader", leaf.reader()).checkIntegrity()

    def last_id(self) -> int:
        with self._explained():
            everything = _lucene("search.MatchAllDocsQuery")()
            newest = self._first(everything, 1, _by_id(reverse=True))
        return int(newest[0][0]) if newest else 0

    def size(self) -> int:
        with self._explained():
            return int(self._reader.numDocs())

    def add(self, passages: Iterable[Passage]) -> None:
        with self._writer() as writer:
            form = _Form()
            for passage in passages:
                writer.addDocument(form.filled(passage))

    def purge(self, removed: Sequence[IdRange], fetch: Fetch) -> None:
        # Deleting only marks a document. Its terms go when the segment is merged into a new one.
        with self._writer() as writer:
            within = _lucene("document.LongPoint").newRangeQuery
            writer.deleteDocuments(_any_of(within("id", first, last) for first, last in removed))
            writer.forceMergeDeletes()

    def search(self, query: LexicalQuery, limit: int) -> Scored:
        with self._explained():
            by_score = _lucene("search.SortField").FIELD_SCORE
            found = self._first(_query(query), limit, by_score, _by_id())
        # Lucene leaves out BM25's constant factor. With it, scores are those of tantivy.
        return [(id, score * (_K1 + 1)) for score, id in found]

    def frequency(self, term: str) -> float:
        with self._explained():
            return float(self._reader.docFreq(_term(term)) / max(self._reader.numDocs(), 1))

    def close(self) -> None:
        with self._explained():
            self._reader.close()

    def _first(self, query: Java, limit: int, *order: Java) -> list[Java]:
        """The values that each hit is sorted by, which saves reading them separately."""
        sort = _lucene("search.Sort")(*order)
        hits = self._searcher.search(query, min(limit, _JAVA_INT_MAX), sort).scoreDocs
        return [java_cast("org.apache.lucene.search.FieldDoc", hit).fields for hit in hits]

    def _open(self) -> None:
        """See the last commit. A reader takes no lock and writes nothing."""
        readers = _lucene("index.DirectoryReader")
        # Lucene would create a missing folder.
        if self._folder.exists() and readers.indexExists(directory := self._directory()):
            self._reader = readers.open(directory)
        else:
            # Both arguments are given, as pyjnius crashes on this constructor without any.
            self._reader = _lucene("index.MultiReader")([], True)
        self._searcher = _lucene("search.IndexSearcher")(self._reader.getContext())
        self._searcher.setSimilarity(_lucene("search.similarities.BM25Similarity")(_K1, _B))

    def _directory(self) -> Java:
        # A URI keeps the path's bytes in any locale. Lucene's memory-mapped directory would log
        # a notice at each start.
        uri = java_class("java.net.URI")(self._folder.absolute().as_uri())
        return _lucene("store.NIOFSDirectory")(java_class("java.nio.file.Paths").get(uri))

    @contextmanager
    def _writer(self) -> Iterator[Java]:
        """One commit. Opening a writer also deletes the files that a killed one left."""
        with self._explained(), closing(self._directory()) as directory:
            writer = _lucene("index.IndexWriter")(directory, _writer_settings())
            try:
                yield writer
                writer.commit()
            finally:
                writer.rollback()  # Closes it, and drops whatever was not committed.
            with closing(self._reader):
                self._open()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with using_java():
                yield
        except JavaError as error:
            raise DamagedIndexError(error) from error


class _Form:
    """One Lucene document, filled in again for each passage: making Java objects is slow."""

    def __init__(self) -> None:
        unstored = _lucene("document.Field$Store").NO
        self._id = _lucene("document.LongPoint")("id", 0)
        self._returned_id = _lucene("document.NumericDocValuesField")("id", 0)
        self._content = _lucene("document.LongPoint")("content", 0)
        self._kind = _lucene("document.StringField")("kind", "", unstored)
        self._terms = _lucene("document.TextField")("terms", "", unstored)
        self._document = _lucene("document.Document")()
        for field in (self._id, self._returned_id, self._content, self._kind, self._terms):
            self._document.add(field)

    def filled(self, passage: Passage) -> Java:
        self._id.setLongValue(passage.id)
        self._returned_id.setLongValue(passage.id)
        self._content.setLongValue(passage.content)
        self._kind.setStringValue(passage.kind)
        self._terms.setStringValue(" ".join(map(_shortened, terms(passage.indexed))))
        return self._document


def _lucene(name: str) -> Java:
    return java_class(f"org.apache.lucene.{name}")


def _writer_settings() -> Java:
    merging = _lucene("index.TieredMergePolicy")()
    merging.setForceMergeDeletesPctAllowed(0.0)  # By default, a tenth may stay.
    settings = _lucene("index.IndexWriterConfig")(_lucene("analysis.core.WhitespaceAnalyzer")())
    settings.setMergePolicy(merging)
    # A segment that a background merge holds would escape a purge.
    settings.setMergeScheduler(_lucene("index.SerialMergeScheduler")())
    return settings


def _query(query: LexicalQuery) -> Java:
    occur = _lucene("search.BooleanClause$Occur")
    optional = _any_of(map(_phrase, query.optional))
    builder = _lucene("search.BooleanQuery$Builder")()
    for phrase in query.required:
        builder.add(_phrase(phrase), occur.MUST)
    builder.add(optional, occur.SHOULD if query.required else occur.MUST)
    if query.kind is not None:
        kind = _lucene("index.Term")("kind", query.kind)
        builder.add(_lucene("search.TermQuery")(kind), occur.FILTER)
    if query.contents is not None:
        among = _lucene("document.LongPoint").newSetQuery("content", *query.contents)
        builder.add(among, occur.FILTER)
    return builder.build()


def _any_of(queries: Iterable[Java]) -> Java:
    builder = _lucene("search.BooleanQuery$Builder")()
    for query in queries:
        builder.add(query, _lucene("search.BooleanClause$Occur").SHOULD)
    return builder.build()


def _phrase(phrase: Phrase) -> Java:
    if len(phrase) == 1:
        return _lucene("search.TermQuery")(_term(phrase[0]))
    return _lucene("search.PhraseQuery")("terms", *map(_shortened, phrase))


def _term(term: str) -> Java:
    return _lucene("index.Term")("terms", _shortened(term))


def _shortened(term: str) -> str:
    """A long term stands as its hash, so that it still matches itself and nothing else."""
    if len(term) <= _LONGEST_TERM:
        return term
    return f"#{hashlib.sha256(term.encode()).hexdigest()}"


def _by_id(*, reverse: bool = False) -> Java:
    return _lucene("search.SortField")("id", _lucene("search.SortField$Type").LONG, reverse)
