"""Memory's part in one question: recalling its answer, or else guiding and keeping the research."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from stackroom.core.errors import LibraryError
from stackroom.core.geometry import Span
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.results import Conflict, Effort, Planner, Sentence
from stackroom.memory.graph import EntityGraph
from stackroom.memory.new_documents import bears_on
from stackroom.memory.originals import Originals, is_same_reach, reach_of
from stackroom.memory.records import Asking, Excerpt, KeptHit, Method, Origin, Place, Record
from stackroom.memory.similarity import embedded, gist
from stackroom.memory.store import Memory
from stackroom.memory.updating import consolidate
from stackroom.models.roles import Models
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.retriever import Retriever
from stackroom.text.names import names_in
from stackroom.text.terms import key_terms

_READING = 2  # Raised when answers found before should be read again, not recalled.
_HITS = 10
_LEAST_EVIDENCE = 5
_WITHOUT = "Answered without memory."


@dataclass(frozen=True, slots=True, kw_only=True)
class Conclusion:
    """An answer with its quotes, whether fresh or recalled."""

    answer: str | None
    certainty: float
    sentences: tuple[Sentence, ...]
    conflicts: tuple[Conflict, ...] = ()
    quotes: tuple[Quote, ...]  # In the order of their citation numbers.
    evidence: tuple[Ranked, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Recalled:
    id: int | None
    question: str  # As it was then worded.
    conclusion: Conclusion


class Consultation:
    def __init__(
        self,
        memory: Memory,
        question: str,
        retriever: Retriever,
        models: Models,
        *,
        effort: Effort,
        planner: Planner,
        write: bool,
    ) -> None:
        self.searches = 0
        self._memory = memory
        self._question = question
        self._retriever = retriever
        self._view = retriever.view
        self._models = models
        self._originals = Originals(self._view.store)
        # Taken before any search, which can then only see more.
        self._reach = reach_of(self._view, self._originals.horizon())
        self._last_edit = self._view.store.edits.last()
        self._method = Method(
            effort=effort,
            planner=planner,
            write=write,
            # The embedder and the image model only fetch candidates for these to judge.
            models={r: m for r, m in models.identities().items() if r not in ("embedder", "image")},
            all_vectors=not self._view.store.pending_vectors(),
            reading=_READING,
        )

    def recall(self) -> Recalled | None:
        records: list[Record] = []
        with self._memory.excusing(_WITHOUT), self._memory.reading() as table:
            records = table.answering(self._question)
        for record in records:
            for asking in filter(self._would_do, record.askings):
                if conclusion := self._standing(record, asking):
                    self._note_use(record, asking)
                    return Recalled(id=record.id, question=asking.question, conclusion=conclusion)
        return None

    def neighbours(self, names: Sequence[str]) -> list[str]:
        return self._graph.neighbours(names)

    def keep(self, conclusion: Conclusion) -> None:
        record = self._record(conclusion)
        newest = max(quote.passage.content for quote in conclusion.quotes)
        with (
            self._memory.excusing("The answer was not remembered."),
            self._memory.writing() as table,
        ):
            consolidate(table, record, self._view, newest)

    def _would_do(self, asking: Asking) -> bool:
        return (
            gist(asking.question) == gist(self._question)
            and asking.method.covers(self._method)
            and (asking.reach.filtered is None or is_same_reach(self._view, asking.reach))
        )

    def _standing(self, record: Record, asking: Asking) -> Conclusion | None:
        """The finding, rebuilt from the originals, unless the library has moved on."""
        located = filter(None, map(self._originals.quote, record.excerpts))
        quotes = tuple(quote for quote in located if self._view.allows(quote.passage.content))
        if len(quotes) < len(record.excerpts):
            return None
        edited = self._view.store.edits.contents_since(asking.last_edit)
        if any(quote.passage.content in edited for quote in quotes):
            return None
        # With another title or date, a document may matter as a new one does.
        added = self._originals.added_since(asking.reach.horizon) | edited
        added = set(filter(self._view.allows, added))
        if bears_on(self._question, quotes, added, self._view, lambda: self._hits):
            return None
        return Conclusion(
            answer=record.answer,
            certainty=asking.certainty,
            sentences=asking.sentences,
            conflicts=asking.conflicts,
            quotes=quotes,
            evidence=self._evidence(asking),
        )

    def _evidence(self, asking: Asking) -> tuple[Ranked, ...]:
        hits: dict[Passage, Ranked] = {}
        for hit in asking.evidence:
            for passage in self._passages([hit.place]):
                similar = self._passages(hit.similar)
                ranked = Ranked(passage=passage, score=hit.score, ranks=hit.ranks, similar=similar)
                hits.setdefault(passage, ranked)
        if len(hits) < _LEAST_EVIDENCE and len(hits) < self._passages_in_view():
            hits |= {hit.passage: hit for hit in self._hits if hit.passage not in hits}
        return tuple(hits.values())[:_HITS]

    def _passages(self, places: Iterable[Place]) -> tuple[Passage, ...]:
        located = filter(None, map(self._originals.passage, places))
        return tuple(passage for passage in located if self._view.allows(passage.content))

    def _passages_in_view(self) -> int:
        passages, contents = self._view.store.passages, self._view.contents
        return passages.count() if contents is None else len(passages.ids_in(contents))

    def _note_use(self, recalled: Record, asking: Asking) -> None:
        """Also that the documents added so far have been checked, which spares the next time."""
        same = is_same_reach(self._view, asking.reach)
        checked = replace(asking, reach=self._reach, last_edit=self._last_edit) if same else asking
        # A read-only library loses nothing by not counting.
        with suppress(LibraryError), self._memory.writing() as table:
            if recalled.id and (record := table.get(recalled.id)):
                askings = tuple(checked if each == asking else each for each in record.askings)
                table.save(
                    replace(record, askings=askings, uses=record.uses + 1, used_at=time.time())
                )

    def _record(self, conclusion: Conclusion) -> Record:
        embedder, now = self._models.embedder, time.time()
        asking = Asking(
            question=self._question,
            borrowed=tuple(filter(self._originals.holds, sorted(key_terms(self._question)))),
            method=self._method,
            reach=self._reach,
            last_edit=self._last_edit,
            certainty=conclusion.certainty,
            sentences=conclusion.sentences,
            conflicts=conclusion.conflicts,
            evidence=tuple(map(_evidence, conclusion.evidence)),
            embedder=embedder.identity,
            vector=embedded(self._question, embedder),
        )
        return Record(
            answer=conclusion.answer,
            excerpts=tuple(map(_excerpt, conclusion.quotes)),
            origins=tuple(dict.fromkeys(self._origin(q.passage) for q in conclusion.quotes)),
            askings=(asking,),
            found_at=now,
            used_at=now,
        )

    def _origin(self, passage: Passage) -> Origin:
        name = self._view.names(passage.content)[0]
        return Origin(sha256=passage.sha256, root=name.root, doc=name.doc)

    @cached_property
    def _hits(self) -> list[Ranked]:
        self.searches += 1
        return self._retriever.passages(parse_query(self._question), _HITS, None)

    @cached_property
    def _graph(self) -> EntityGraph:
        with self._memory.excusing(_WITHOUT), self._memory.reading() as table:
            return EntityGraph(table.mentions())
        return EntityGraph(())


def _place(passage: Passage, span: Span | None = None) -> Place:
    return Place(sha256=passage.sha256, element=passage.element, span=span or passage.span)


def _excerpt(quote: Quote) -> Excerpt:
    names = names_in(f"{quote.passage.context}\n{quote.text}")
    return Excerpt(place=_place(quote.passage, quote.span), text=quote.text, names=tuple(names))


def _evidence(hit: Ranked) -> KeptHit:
    similar = tuple(map(_place, hit.similar))
    return KeptHit(
        place=_place(hit.passage), score=float(hit.score), ranks=dict(hit.ranks), similar=similar
    )
