"""A report's first look at the library: whose documents the brief is about, and what they hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from textwrap import shorten

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.planner.actions import asking, names_only_strangers
from stackroom.planner.chain import Action, Chain
from stackroom.planner.restating import in_other_languages
from stackroom.planner.searcher import Searcher
from stackroom.reader.evidence import describe, setting
from stackroom.reader.intent import Intent, interpret
from stackroom.reader.selection import statements_of
from stackroom.retrieval.compression import compress, coverage, term_weights
from stackroom.retrieval.subject import Subject, with_uncapitalised
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms
from stackroom.writer.clauses import clauses, statements_in
from stackroom.writer.outline import Outline, Part

FINDINGS = "Findings"

# In the reranker's logits. It was trained on questions, and has little regard for a bare phrase.
_REACH = 10.0  # How far below the best passage another is still on the topic.
_HOPELESS, _ON_THE_TOPIC = -8.0, -2.0
_COVERED = 0.6
_LEAST_PASSAGES = 4  # A search finds all of a shorter document, with its tables.
LONG = 60  # Passages.
_SHORT, _OPENING, _MOST_OF_THE_OPENING = 8, 10, 5  # Passages.
_EXTRACT_CHARACTERS = 150
_START_CHARACTERS = 45
_MOST_EXTRACTS = 36
_WHOLE = 3  # Times the passages that a search would give.
_WHOLE_CHARACTERS, _LEAST_CHARACTERS = 3_000, 40  # Of all its extracts, and of each.


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    brief: Intent
    action: Action  # The search that found the passages.
    passages: tuple[Passage, ...]  # On the topic, best first.
    opening: tuple[Passage, ...] = ()  # Those of them that open the main document.
    notes: tuple[Passage, ...] = ()  # The prose of short documents that are all on the topic.
    is_whole: bool = False  # They are all the prose of one document, in order.

    @property
    def subject(self) -> Subject:
        return self.action.subject

    def extracts(self, view: View) -> str:
        """A line from each passage, by document, for the model to plan by."""
        if self.is_whole:
            return self._clause_extracts(view)
        shown = self.passages[:_MOST_EXTRACTS]
        contents = list(dict.fromkeys(passage.content for passage in shown))
        ordered = sorted(shown, key=lambda passage: (contents.index(passage.content), passage.id))
        lines = []
        for content, own in groupby(ordered, key=lambda passage: passage.content):
            lines.append(describe(content, view, self.subject.names_in(content)))
            lines += dict.fromkeys(f"- {self._extract(passage, view)}" for passage in own)
        return "\n".join(lines)

    def own_outline(self, most: int, view: View) -> Outline:
        """With no model to plan it, a report follows its sources' headings."""
        headings = list(dict.fromkeys(heading_of(passage, view) for passage in self.passages))[
            :most
        ]
        places = {heading_of(p, view): p.order for p in sorted(self.passages, key=lambda p: -p.id)}
        return Outline(tuple(Part(each) for each in sorted(headings, key=places.__getitem__)))

    def _clause_extracts(self, view: View) -> str:
        every = clauses(self.passages, view)[: _WHOLE_CHARACTERS // _LEAST_CHARACTERS]
        width = min(_WHOLE_CHARACTERS // max(len(every), 1), 2 * _EXTRACT_CHARACTERS)
        content = self.passages[0].content
        lines = (f"- {_starts(f'{each.heading} ', each.statements, width)}" for each in every)
        return "\n".join([describe(content, view, self.subject.names_in(content)), *lines])

    def _extract(self, passage: Passage, view: View) -> str:
        quotes = statements_of(view, passage)
        heading = " ".join(view.element(passage.content, passage.element).section[-1:])
        label = f"{heading}: " * (heading not in ("", passage.title))
        if passage in self.opening:
            return _starts(label, quotes, 2 * _EXTRACT_CHARACTERS)
        best = compress(quotes, term_weights(view, key_terms(self.action.query)), 25)
        line = label + " ".join(quote.body for quote in best)
        return shorten(line, _EXTRACT_CHARACTERS, placeholder="…").strip("…") or line[:60]


def _starts(label: str, quotes: Sequence[Quote], width: int) -> str:
    """Each sentence may make another point."""
    starts = (shorten(quote.body, _START_CHARACTERS, placeholder="…") for quote in quotes)
    return shorten(label + " ".join(starts), width, placeholder="…")


def survey(topic: str, searcher: Searcher, depth: int) -> Survey:
    asked = interpret(topic, searcher.chat)
    named = (*asked.names, *(asked.parts.subjects if asked.parts else ()))
    names = with_uncapitalised(named, topic, searcher.view)
    brief = Intent(question=topic, language=asked.language, form="explain", names=names)
    first = asking(Chain(intent=brief), searcher)
    if passages := _whole_document(first, searcher.view, _WHOLE * depth):
        return Survey(brief=brief, action=first, passages=passages, is_whole=True)
    if not names_only_strangers(brief, first, searcher):
        for action in chain([first], in_other_languages(brief, searcher)):
            if hits := on_topic(action, searcher, depth):
                opening, notes = _opening(hits, action, searcher), _notes(hits, action, searcher)
                return Survey(
                    brief=brief,
                    action=replace(action, language=None),
                    passages=tuple(dict.fromkeys([*opening, *hits, *notes]))[:depth],
                    opening=opening,
                    notes=notes,
                )
    return Survey(brief=brief, action=first, passages=())


def _whole_document(action: Action, view: View, most: int) -> tuple[Passage, ...]:
    """A search for a contract's parties finds its signatures, and none of its clauses."""
    headed = frozenset().union(*action.subject.headed.values())
    if len(within := action.within or frozenset()) != 1 or not within <= headed:
        return ()
    (content,) = within
    prose = _prose(content, view, 2 * most) if length_of(content, view) <= 2 * most else ()
    return prose if _LEAST_PASSAGES <= len(prose) <= most else ()


def length_of(content: int, view: View) -> int:
    ((first, last),) = view.store.passages.ranges_in([content])
    return last - first + 1


def _prose(content: int, view: View, among_first: int) -> tuple[Passage, ...]:
    ((first, last),) = view.store.passages.ranges_in([content])
    found = view.store.passages.get(range(first, min(first + among_first, last + 1)))
    return tuple(found[id] for id in sorted(found) if found[id].kind == "text")


def on_topic(action: Action, searcher: Searcher, depth: int) -> tuple[Passage, ...]:
    """A document that is all about the subject is on the topic throughout."""
    hits = [hit.passage for hit, _ in searcher.hits(action, depth)]
    hits = [hit for hit in hits if not _is_stray_row(hit, action.query, searcher)] or hits
    headed = frozenset().union(*list(action.subject.headed.values())[:1])
    scores = {passage: searcher.relevance(action.query, passage.indexed) for passage in hits}
    least = max(max(scores.values(), default=0) - _REACH, _HOPELESS)
    return tuple(
        passage
        for passage in hits
        if passage.content in headed
        or scores[passage] >= least
        or coverage(searcher.view, action.query, passage.indexed) >= _COVERED
    )


def _is_stray_row(hit: Passage, topic: str, searcher: Searcher) -> bool:
    """A header, or a row that has the topic's words in a table whose caption is of another."""
    if hit.kind != "table":
        return False
    is_captioned = bool(searcher.view.element(hit.content, hit.element).caption)
    return not hit.columns or (is_captioned and searcher.relevance(topic, hit.context) < _HOPELESS)


def _notes(hits: Sequence[Passage], action: Action, searcher: Searcher) -> tuple[Passage, ...]:
    """A note's title names its subject, and its later paragraphs need not name it again."""
    view, found = searcher.view, list[Passage]()
    for hit in {hit.content: hit for hit in hits}.values():
        is_short = length_of(hit.content, view) <= _SHORT
        title = setting(hit, view).partition(" > ")[0]
        if is_short and searcher.relevance(action.query, title) >= _ON_THE_TOPIC:
            found += _prose(hit.content, view, _SHORT)
    return tuple(found)


def _opening(hits: Sequence[Passage], action: Action, searcher: Searcher) -> tuple[Passage, ...]:
    """A long document gives its main points first, but a search finds its details."""
    view = searcher.view
    ((content, count),) = Counter(hit.content for hit in hits).most_common(1)
    if 2 * count <= len(hits) or length_of(content, view) <= LONG:
        return ()
    prose = [each for each in _prose(content, view, 3 * _OPENING) if statements_in(view, each)]
    scores = {each: searcher.relevance(action.query, each.indexed) for each in prose[:_OPENING]}
    best = max(searcher.relevance(action.query, hit.indexed) for hit in hits)
    kept = sorted(scores, key=lambda each: -scores[each])[:_MOST_OF_THE_OPENING]
    return tuple(each for each in scores if each in kept and scores[each] >= best - _REACH / 2)


def heading_of(passage: Passage, view: View) -> str:
    section: Sequence[str] = view.element(passage.content, passage.element).section
    return section[-1] if section and section[-1] != passage.title else FINDINGS
