"""Whether another document revises the answer, as an amendment does its contract."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.terms import key_terms, related, terms
from stackroom.documents.dates import find_date
from stackroom.index.lexical import LexicalQuery
from stackroom.planner.amounts import Stated, read_amounts
from stackroom.planner.answers import agree
from stackroom.planner.chain import Action, Chain, covered
from stackroom.planner.desk import Desk
from stackroom.planner.grounds import stating
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.view import View

_REVISES = re.compile(
    r"\b(?:replac|supersed|revis|amend|correct|restat|postpon|extend)(?:e|es|s|ed)?\b"
    r"|\b(?:(?:in|de)creased|reduced|raised|changed) to\b|\bin place of\b|\bthe final\b",
    re.IGNORECASE,
)
_WANTS_THE_OLD = re.compile(r"\b(?:original|initial|first|estimate|before|according to)", re.I)
_LEAST_SHARE = 0.5  # Of what the first answer's sentence covers of the question.
_TWIN = 0.8  # Of a clause's words.
_PREAMBLE = 6  # Passages before a revision, in which it may say what it revises.
_ECHOES = 20
_CANDIDATES = 2


def revision(chain: Chain, old: Stated, desk: Desk) -> Stated | None:
    """Another answer of the same sort, from a passage that says that it revises something."""
    if _WANTS_THE_OLD.search(chain.question):
        return None
    view = desk.view
    # An amendment echoes the clause that it changes, if not the question.
    echo = parse_query(f"{chain.question} {old.quote.text}").phrases
    ids = [
        id
        for id, _ in view.store.lexical.search(
            LexicalQuery(optional=echo, contents=view.contents), _ECHOES
        )
    ]
    found = view.store.passages.get(ids)
    start, asked = chain.first(0), Action(origin="question", query=chain.question)
    passages = [hit.passage for hit, _ in desk.hits(start, asked)]
    passages += [found[id] for id in ids if id in found]
    likely = [p for p in dict.fromkeys(passages) if _may_revise(p, old.quote.passage, desk)]
    twins = _twins(old, passages)
    likely = [p for p in likely if not _concerns_a_twin(p, old.quote.passage, twins, view)]
    likely.sort(key=lambda passage: -chain.share(passage.text))
    for passage in likely[:_CANDIDATES]:
        other = desk.extend(start, replace(asked, passage=passage))
        new = stating(other, desk.answer(other)) if other else None
        if (
            new
            and not agree(new.text, old.text)
            and chain.share(new.quote.body) >= _LEAST_SHARE * chain.share(old.quote.body)
            and _is_alike(old, new)
            and not _has_another_subject(chain, old, new)
        ):
            return new
    return None


def _may_revise(passage: Passage, original: Passage, desk: Desk) -> bool:
    """It speaks of a change, and names the other document or is dated after it."""
    date, before = (
        desk.view.store.contents.description(each.content).date for each in (passage, original)
    )
    if passage.content == original.content or not date or not before:
        return False
    if not _REVISES.search(passage.text) or not desk.view.names(passage.content):
        return False
    title = key_terms(original.title)
    named = map(key_terms, find_names(passage.text))
    return date > before or any(len(name) > 1 and name <= title for name in named)


def _has_another_subject(chain: Chain, old: Stated, new: Stated) -> bool:
    """A budget "for signs" revises none "for paving", though one with no such words may."""
    held = related(chain.weights, key_terms(old.quote.body))
    rarest = max(held, key=chain.weights.__getitem__, default=None)
    if not rarest or related([rarest], key_terms(new.quote.passage.indexed)):
        return False
    asked = set(pairwise(terms(chain.question)))
    foreign = key_terms(new.quote.text) - key_terms(f"{chain.question} {old.quote.in_context}")
    return any(
        (first != "the" and second in foreign and (first, rarest) in asked)
        or (second != "the" and first in foreign and (rarest, second) in asked)
        for first, second in pairwise(terms(new.quote.text))
    )


def _twins(old: Stated, passages: Sequence[Passage]) -> set[int]:
    """Other documents with the same clause, whatever its value, as contracts on one form are."""
    clause = dict.fromkeys(key_terms(old.quote.text) - key_terms(old.text), 1.0)
    return {p.content for p in passages if covered(clause, p.text) >= _TWIN}


def _concerns_a_twin(revising: Passage, original: Passage, twins: set[int], view: View) -> bool:
    """An amendment belongs to the contract that has most of its numbers and parties."""
    before = view.store.passages.get(range(revising.id - _PREAMBLE, revising.id + 1)).values()
    names = find_names("\n".join(p.indexed for p in before if p.content == revising.content))

    def shared(content: int) -> int:
        return sum(view.holds(content, terms(name)) for name in names)

    others = twins - {original.content, revising.content}
    return bool(others) and max(map(shared, others)) > shared(original.content)


def _is_alike(one: Stated, other: Stated) -> bool:
    """Two dates, or two amounts in one unit."""
    dates = [find_date(each.text) is not None for each in (one, other)]
    return all(dates) or (not any(dates) and read_amounts([one, other]) is not None)
