"""The costly steps of one question. Each is done once, and counted against the budget."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from stackroom.core.passages import Passage
from stackroom.core.progress import OnProgress, Progress
from stackroom.core.quotes import Quote
from stackroom.core.results import Kind
from stackroom.models.roles import Models, ScoringChat
from stackroom.planner.bridges import is_about
from stackroom.planner.chain import Action, Attempt, Hop
from stackroom.planner.descriptions import find_description
from stackroom.reader.amounts import Stated
from stackroom.reader.answers import is_usable
from stackroom.reader.certainty import DOUBTFUL, GUESS
from stackroom.reader.checked import Checked, IsRejected
from stackroom.reader.checking import Checker
from stackroom.reader.evidence import setting, size
from stackroom.reader.intent import Intent
from stackroom.reader.reading import Reply, look_up, plain, read
from stackroom.reader.selection import select
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.languages import conventions_in
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.references import is_on_named_page
from stackroom.retrieval.retriever import Retriever, Stages
from stackroom.retrieval.scope import Scope
from stackroom.retrieval.subject import Subject, find_subject, respelt
from stackroom.tables.table import Table, tables_in
from stackroom.text.languages import language_of
from stackroom.text.terms import agree, words

_HITS = 8
_FIRST_HITS = 3
_LOOK_UP_TOKENS = 260
_CONFIDENT = 0.7
_UNCOMMITTED = 0.1
# A search or a look-up by the small reader is one unit of work. These are in proportion to time.
_READING_WORK = 8
_TOKENS_A_UNIT = 60
_SMALL_READING_WORK = 4

_Search = tuple[str, frozenset[int] | None, Kind | None]


class Searcher:
    def __init__(
        self,
        retriever: Retriever,
        models: Models,
        chat: ScoringChat | None,
        *,
        deadline: float | None,
        on_progress: OnProgress,
        neighbours: Callable[[Sequence[str]], Sequence[str]],
        is_rejected: IsRejected,
    ) -> None:
        """Without `chat`, the small reader answers."""
        self.view = retriever.view
        self.models = models
        self.chat = chat
        self.neighbours = neighbours  # Names that earlier research tied to these, best first.
        self.results: dict[_Search, list[Ranked]] = {}
        self.barred: set[Quote] = set()
        self.outdated: set[Quote] = set()  # By a later document.
        self.hops: list[Hop] = []
        self.work = 0
        self.proposals = 0
        self.has_an_answer = False  # Even a doubtful one.
        self.on_progress = on_progress
        self.relevance = cache(lambda query, text: models.reranker.score(query, [text])[0])
        self.pictures = retriever.pictures
        self.description = cache(self._description)
        self.notes: list[str] = []  # For the user, on what the answer leaves out.
        self.found_no_rows = False  # A sound query did.
        self._tables = cache(lambda content: tables_in(self.view.store.contents.elements(content)))
        self.queried: set[tuple[str, Table]] = set()
        self._looked_up: dict[tuple[str, tuple[Quote, ...]], Reply] = {}
        self._retriever = retriever
        self._deadline = deadline
        self.is_rejected = is_rejected

    @property
    def out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def search(
        self,
        query: str,
        within: frozenset[int] | None = None,
        kind: Kind | None = None,
        named: Scope | None = None,
        depth: int = _HITS,
    ) -> list[Ranked]:
        if depth > _HITS or (query, within, kind) not in self.results:
            self.work += 1
            found = self._retriever.passages(parse_query(query), depth, kind, within, named)
            self.results[query, within, kind] = found
            stage = f"Searching{f' {kind}s' if kind else ''}: {query}"
            self.on_progress(Progress(stage, hits=tuple(map(self.view.hit, found[:_FIRST_HITS]))))
        return self.results[query, within, kind]

    def closest(self, query: str, count: int) -> list[Ranked]:
        """To show, not to read: from all the documents, and without the reranker's cost."""
        return self._retriever.search(parse_query(query), count, Stages(rerank=False))

    def each_document(self, query: str, depth: int) -> list[Passage]:
        """Best first, with passages that repeat one another, as contracts' clauses do."""
        self.on_progress(Progress(f"Searching: {query}"))
        self.work += 1
        return self._retriever.unranked(parse_query(query), depth)

    def hits(self, action: Action, depth: int = _HITS) -> list[tuple[Ranked, float]]:
        """With how well each fits the action, on about the reranker's scale; best first.

        The reranker likes a passage on the right topic even where it lacks the very name or month
        that was asked about, so the query's words and the lead count again here.
        """

        def fit(hit: Ranked) -> float:
            score = 2 * hit.score + 0.6 * (least if hit.relevance is None else hit.relevance)
            score += 10 * self.coverage(action.query, hit.passage, action)
            if action.lead:
                score += 5 * coverage(self.view, action.lead, hit.passage.indexed)
                score += 3 * is_about(hit.passage, action.lead)
            return score

        named = action.subject.scope(action.query) if action.within and not action.lead else None
        found = self.search(action.query, action.within, named=named, depth=depth)
        if language := action.language:
            found = [hit for hit in found if language_of(hit.passage.text) in (None, language)]
        found = [h for h in found if is_on_named_page(action.query, h.passage, self.view)]
        # What the reranker was not asked about must not pass what it found wanting.
        least = min([0.0, *(hit.relevance for hit in found if hit.relevance is not None)])
        hits = [(hit, fit(hit)) for hit in found if hit.passage.text]
        return sorted(hits, key=lambda each: -each[1])

    def subject(self, names: Iterable[str], query: str) -> Subject:
        """A name that no document has may be misspelt, or short for one in the query's hits."""
        subject = find_subject(names, self.view)
        if not subject.absent:
            return subject
        found = [
            hit.passage for hit in self.search(query, subject.documents, named=subject.scope(query))
        ]
        spelt = (respelt(name, found) for name in subject.absent)
        mended = [
            new if words(new) != words(n) else n
            for n, new in zip(subject.absent, spelt, strict=True)
        ]
        return find_subject([*subject.holders, *mended], self.view)

    def look_up(self, question: str, passage: Passage, subject: Subject) -> Reply:
        """By the small reader, unchecked."""
        quotes = select(question, [passage], self.view, _LOOK_UP_TOKENS, barred=self.barred)
        if (key := (question, tuple(quotes))) not in self._looked_up:
            self.work += 1
            self._looked_up[key] = look_up(question, quotes, subject, self.view, self.models.reader)
        reply = self._looked_up[key]
        is_fit = reply.answer and is_usable(question, reply.answer, plain(quotes, subject))
        return reply if is_fit else Reply()

    def coverage(self, query: str, passage: Passage, action: Action) -> float:
        """A passage has the names that its document mentions, and its setting's words."""
        known = [*action.subject.names_in(passage.content), setting(passage, self.view)]
        return coverage(self.view, query, " ".join([passage.indexed, *known]))

    def _read(self, intent: Intent, shown: Sequence[Quote], subject: Subject) -> Reply:
        """Unchecked."""
        view = self.view
        names = dict.fromkeys(view.names(quote.passage.content)[0].doc for quote in shown)
        self.on_progress(Progress(f"Reading {', '.join(names)}"))
        if not self.chat:
            self.work += _SMALL_READING_WORK
            return look_up(intent.question, shown, subject, view, self.models.reader)
        self.work += _READING_WORK + sum(map(size, shown)) // _TOKENS_A_UNIT
        return read(intent, shown, subject, view, self.chat)

    def attempt(
        self,
        intent: Intent,
        action: Action,
        shown: Sequence[Quote],
        links: Sequence[Quote] = (),
        *,
        asking: str | None = None,
        naming: Sequence[Quote] = (),
    ) -> Attempt:
        """Read the quotes for the question as it now stands, and check against it as first put.

        Of the links, those in `naming` gave the names that it now has.
        """
        now = replace(intent, question=asking or intent.question)
        view, subject = self.view, action.subject
        reply = self._read(now, shown, subject)
        checker = Checker(
            intent=intent,
            asking=now.question,
            subject=subject,
            shown=shown,
            links=links,
            naming=naming,
            view=view,
            models=self.models,
            chat=self.chat,
            is_rejected=self.is_rejected,
        )
        checked = checker.check(reply)
        is_look_up = self.chat and (intent.form, intent.language) == ("value", "English")
        # A refusal stands, unless it is of a question that had a name put in, and so reads oddly.
        if (
            is_look_up
            and (reply.answer or naming)
            and checked.certainty < GUESS
            and not checked.barred
        ):
            # The small reader may see what the chat model misread or passed over.
            second = look_up(now.question, shown, subject, view, self.models.reader)
            if second.confidence >= _CONFIDENT and not agree(second.answer, reply.answer):
                other = checker.check(replace(second, commitment=reply.commitment or _UNCOMMITTED))
                checked = replace(other, certainty=min(other.certainty, (GUESS + DOUBTFUL) / 2))
        self.barred.update(checked.barred)
        self.has_an_answer |= checked.certainty >= DOUBTFUL
        return Attempt(
            action=action,
            shown=tuple(shown),
            links=tuple(links),
            checked=checked,
            search=reply.search,
        )

    def table_of(self, row: Passage) -> Table | None:
        return next(
            (each for each in self._tables(row.content) if row.element in each.elements), None
        )

    def stated(self, checked: Checked) -> Stated:
        quote = checked.deciding
        conventions = conventions_in(quote.passage.content, self.view)
        is_computed = bool(checked.calculation)
        return Stated(
            text=checked.answer or "", quote=quote, conventions=conventions, is_computed=is_computed
        )

    def _description(self, question: str, within: str = "") -> str | None:
        if not self.chat:
            return None
        self.work += 1
        self.proposals += 1
        return find_description(question, self.chat, within=within)
