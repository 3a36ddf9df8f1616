"""From a question to its evidence and a short answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

import networkx as nx

from stackroom.core.quotes import Quote
from stackroom.core.results import Effort, Outcome, Planner, Step
from stackroom.planner.amounts import Stated
from stackroom.planner.answers import agree, is_grounded
from stackroom.planner.calculation import Calculation, calculate
from stackroom.planner.desk import Desk
from stackroom.planner.grounds import grounds, stating
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.splitting import CHOICES, Split, find_split
from stackroom.retrieval.ranked import Ranked

# In units of work, and the certainty at which the search stops early.
BUDGETS: dict[Effort, int] = {"quick": 5, "standard": 24, "deep": 64}
_ENOUGH: dict[Effort, float] = {"quick": 0.5, "standard": 0.7, "deep": 0.85}
_ANSWERED = 0.35
_PARTIAL = 0.05
_FIRST_LOOK = 3  # Work enough to see whether a source states a calculation's result outright.
_EVIDENCE = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    status: Outcome
    answer: str | None
    certainty: float
    quotes: tuple[Quote, ...]
    calculation: Calculation | None
    missing: tuple[str, ...]
    evidence: tuple[Ranked, ...]
    steps: tuple[Step, ...]
    interrupted: bool


def plan(question: str, desk: Desk, effort: Effort, planner: Planner) -> Plan:
    enough = _ENOUGH[effort]
    split = find_split(question, desk.view) if planner != "none" else None
    whole = Inquiry(question, desk, planner)
    parts = [Inquiry(part, desk, planner) for part in split.questions] if split else []
    # A reader that chose between the subjects itself would be guessing.
    only_by_code = split is not None and split.operation in (*CHOICES, "same")
    interrupted = True
    with suppress(KeyboardInterrupt):
        if parts and not only_by_code:
            whole.pursue(_FIRST_LOOK, enough)
        for done, part in enumerate(parts if whole.certainty < enough else []):
            part.pursue(desk.work + (desk.budget - desk.work) // (len(parts) - done), enough)
        if (
            not only_by_code
            and whole.certainty < enough
            and not (split and _calculate(split, parts))
        ):
            whole.pursue(desk.budget, enough)
        interrupted = False

    calculation = _calculate(split, parts) if split else None
    used = parts if calculation or only_by_code else [whole]
    certainty = min(inquiry.certainty for inquiry in used)
    answer = calculation.answer if calculation else None
    if used == [whole]:
        answer, certainty = (
            (whole.answer, certainty)
            if interrupted or desk.out_of_time
            else _final_reading(whole, desk)
        )
    status = _status(answer, certainty, used)
    return Plan(
        status=status,
        answer=None if status == "not_found" else answer,
        certainty=certainty,
        quotes=tuple(
            dict.fromkeys(
                quote
                for inquiry in used
                for quote in grounds(
                    inquiry.best.state, answer if inquiry is whole else inquiry.answer, desk.view
                )
            )
        ),
        calculation=calculation,
        missing=() if status == "answered" else _missing(used, parts=used is parts),
        evidence=_evidence(used, desk),
        steps=_steps(whole, parts, used),
        interrupted=interrupted,
    )


def _calculate(split: Split, parts: Sequence[Inquiry]) -> Calculation | None:
    stated = [
        Stated(text=part.answer, quote=quote)
        for part in parts
        if part.answer and (quote := stating(part.best.state, part.answer))
    ]
    return calculate(split, stated) if len(stated) == len(parts) else None


def _final_reading(inquiry: Inquiry, desk: Desk) -> tuple[str | None, float]:
    """A stronger reader, where there is one, has the last word on the best chain."""
    models, chain = desk.models, inquiry.best.state
    identities = models.identities()
    if identities.get("final_reader") == identities.get("reader") or not chain.findings:
        return inquiry.answer, inquiry.certainty
    answer = models.final_reader.read(chain.question, chain.texts).answer
    if not answer or not is_grounded(answer, " ".join(chain.texts)):
        return None, 0.0
    return answer, inquiry.certainty if agree(answer, inquiry.answer) else inquiry.best.reward


def _status(answer: str | None, certainty: float, used: Sequence[Inquiry]) -> Outcome:
    if answer and certainty >= _ANSWERED:
        return "answered"
    some = (answer and certainty >= _PARTIAL) or any(i.certainty >= _ANSWERED for i in used)
    return "partial" if some else "not_found"


def _missing(used: Sequence[Inquiry], *, parts: bool) -> tuple[str, ...]:
    if parts:
        return tuple(i.best.state.question for i in used if i.certainty < _ANSWERED)
    return tuple(used[0].best.state.missing_words())


def _evidence(used: Sequence[Inquiry], desk: Desk) -> tuple[Ranked, ...]:
    """The best chains, then each passage by the rewards of all the chains that it is in."""
    hits = [finding.hit for inquiry in used for finding in inquiry.best.state.findings]
    worth: dict[int, float] = {}
    seen: dict[int, Ranked] = {}
    for inquiry in used:
        for node in inquiry.tree.graph:
            for finding in node.state.findings:
                id = finding.passage.id
                seen.setdefault(id, finding.hit)
                worth[id] = max(worth.get(id, 0), node.reward)
    tried = [seen[id] for id in sorted(worth, key=lambda id: -worth[id])]
    untried = [hit for row in zip_longest(*desk.results.values()) for hit in row if hit]
    unique: dict[int, Ranked] = {}
    for hit in (*hits, *tried, *untried):
        unique.setdefault(hit.passage.id, hit)
    return tuple(unique.values())[:_EVIDENCE]


def _steps(whole: Inquiry, parts: Sequence[Inquiry], used: Sequence[Inquiry]) -> tuple[Step, ...]:
    inquiries = [whole, *(part for part in parts if part.tree.root.visits)]
    ids = {node: id for id, node in enumerate(n for i in inquiries for n in i.tree.graph)}
    steps = []
    for inquiry in inquiries:
        graph, root = inquiry.tree.graph, inquiry.tree.root
        chosen = (
            nx.shortest_path(graph, root, inquiry.best) if inquiry in used else [whole.tree.root]
        )
        for node in graph:
            parents = list(graph.predecessors(node))
            action = graph.edges[parents[0], node]["action"] if parents else None
            found = node.state.findings[-1].quotes if parents else ()
            steps.append(
                Step(
                    id=ids[node],
                    parents=tuple(ids[p] for p in parents) or ((0,) if ids[node] else ()),
                    origin=action.origin if action else "split" if ids[node] else "question",
                    query="; ".join([action.query, *action.also])
                    if action
                    else node.state.question,
                    found=max(found, key=lambda q: node.state.share(q.body)).body
                    if found
                    else None,
                    visits=node.visits,
                    reward=round(node.reward, 3),
                    value=round(node.value, 3),
                    chosen=node in chosen,
                )
            )
    return tuple(steps)
