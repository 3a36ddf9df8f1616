"""Which answer holds, where documents of different dates give one.

Shown both at once, a small model takes the one in the question's words. So each is read by itself,
and then the two are compared.
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stackroom.checks.quantities import find_quantities
from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat
from stackroom.planner.chain import Action
from stackroom.planner.searcher import Searcher
from stackroom.reader.certainty import DOUBTFUL, GUESS
from stackroom.reader.checked import Checked
from stackroom.reader.evidence import describe, setting, spelt_out
from stackroom.reader.faults import are_linked
from stackroom.reader.intent import Intent
from stackroom.reader.reading import Fact
from stackroom.reader.selection import select
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.related_documents import cites, share_a_subject
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.text.names import find_names
from stackroom.text.terms import agree, key_terms, words

_ECHOES = 12
_CANDIDATES = 2
_LESS_RELEVANT = 5.0  # Than the answer's passage, in the reranker's logits.
_LIKELY = 3.0
_CLEARLY_SURER = 0.15
_TOKENS = 220
_WORDS_OF_A_VALUE = 12
_GRAMMAR = 'root ::= "later" | "earlier" | "separate"'


@dataclass(frozen=True, slots=True)
class Current:
    holds: Checked
    replaced: Checked | None = None


def find_current(intent: Intent, action: Action, found: Checked, searcher: Searcher) -> Current:
    """`found` is the answer that `action` led to."""
    view, current = searcher.view, Current(found)
    for passage in _candidates(intent, action, found, searcher):
        own = current.holds
        is_later = _date(passage, view) > _date(own.deciding.passage, view)
        if searcher.out_of_time or (current.replaced and not is_later):
            continue
        subject = _extended(action.subject, passage.content)
        glance = searcher.look_up(intent.question, passage, subject).answer
        # The small reader may miss a change in other words, so a later passage gets a reading.
        is_likely = is_later and searcher.relevance(intent.question, passage.indexed) > _LIKELY
        if agree(glance, own.answer) or not (glance or (is_likely and searcher.chat)):
            continue
        quotes = select(intent.question, [passage], view, _TOKENS, barred=searcher.barred)
        other = searcher.attempt(intent, replace(action, subject=subject), quotes).checked
        if other.certainty < GUESS or agree(other.answer, own.answer):
            continue
        if _is_figure_and_remark(own, other) or _is_figure_and_remark(other, own):
            continue
        earlier, later = (own, other) if is_later else (other, own)
        chat = searcher.chat
        verdict = _compare(intent.question, earlier, later, view, chat) if chat else None
        is_tied = action.subject.holders or _are_of_one_matter(earlier, later, view)
        is_outdone = not is_later and own.certainty - other.certainty >= _CLEARLY_SURER
        if verdict == "later" and (is_tied or is_outdone):
            searcher.outdated.add(earlier.deciding)
        if verdict == "later" and is_outdone and not is_tied:
            continue
        if verdict is None or (verdict == "later" and not is_tied):  # Either may be meant.
            facts = (*own.facts, Fact((other.deciding,)))
            return Current(replace(own, facts=facts, certainty=min(own.certainty, DOUBTFUL)))
        if verdict == "later":
            current = Current(
                replace(later, certainty=max(own.certainty, other.certainty)), earlier
            )
        elif verdict == "earlier" and earlier.certainty >= DOUBTFUL:
            current = Current(earlier)
    return current


def _candidates(
    intent: Intent, action: Action, found: Checked, searcher: Searcher
) -> Iterator[Passage]:
    """The best passage of each other dated document on the subject; later ones first."""
    view, own = searcher.view, found.deciding
    if (date := _date(own.passage, view)) == datetime.date.min:
        return
    # An amendment echoes the clause that it changes, if not the question.
    echo = LexicalQuery(
        optional=parse_query(f"{intent.question} {own.text}").phrases, contents=view.contents
    )
    ids = [id for id, _ in view.store.lexical.search(echo, _ECHOES)]
    met = [hit.passage for hit, _ in searcher.hits(action)]
    others = [
        passage
        for passage in dict.fromkeys([*met, *view.store.passages.get(ids).values()])
        if _date(passage, view) not in (date, datetime.date.min)
        and view.names(passage.content)
        and (
            _concerns(passage, action.subject) or cites(passage.content, own.passage.content, view)
        )
    ]
    if not others:
        return
    named = action.subject.scope(intent.question)
    query = named.rest if named else intent.question
    least = searcher.relevance(query, own.passage.indexed) - _LESS_RELEVANT
    scores = {passage: searcher.relevance(query, passage.indexed) for passage in others}
    best = {p.content: p for p in sorted(others, key=scores.__getitem__) if scores[p] >= least}
    ranked = sorted(best.values(), key=lambda p: (_date(p, view) < date, -scores[p]))
    yield from sorted(ranked[:_CANDIDATES], key=lambda p: _date(p, view), reverse=True)


def _is_figure_and_remark(one: Checked, other: Checked) -> bool:
    """Two answers to an open question, which a model takes for one value and its revision."""
    remark = other.answer or ""
    is_remark = len(remark.split()) > _WORDS_OF_A_VALUE and not find_quantities(remark)
    return is_remark and bool(find_quantities(one.answer or ""))


def _concerns(passage: Passage, subject: Subject) -> bool:
    """A mail may say just "Tessel" for Tessel Labs."""
    if subject.is_about(passage.content):
        return True
    first = words(next(iter(subject.holders)))[:1]
    return any(words(name) == first for name in find_names(passage.indexed))


def _are_of_one_matter(earlier: Checked, later: Checked, view: View) -> bool:
    """Of two contracts with one clause, a model takes the later for an amendment of the other."""
    old, new = earlier.deciding.passage, later.deciding.passage
    title = key_terms(setting(old, view).partition(" > ")[0])
    return (
        (bool(title) and title <= key_terms(f"{setting(new, view)} {new.text}"))
        or cites(new.content, old.content, view)
        or share_a_subject(old.content, new.content, view)
        or are_linked(earlier.deciding, new, view, strictly=False)
    )


def _extended(subject: Subject, content: int) -> Subject:
    first = next(iter(subject.holders), None)
    holders = {n: held | {content} if n == first else held for n, held in subject.holders.items()}
    return replace(subject, holders=holders)


def _compare(question: str, earlier: Checked, later: Checked, view: View, chat: Chat) -> str:
    def shown(found: Checked) -> str:
        about = describe(found.deciding.passage.content, view).removeprefix("Document: ")
        return f"{about}: {spelt_out(found.deciding)}"

    request = f"Earlier: {shown(earlier)}\nLater: {shown(later)}\nQuestion: {question}"
    messages = with_examples(__package__, "compare", request)
    if chat.room(messages) < _TOKENS:
        return "separate"
    return chat.complete(messages, max_tokens=4, grammar=_GRAMMAR).text.strip(" .").lower()


def _date(passage: Passage, view: View) -> datetime.date:
    return view.store.contents.description(passage.content).date or datetime.date.min
