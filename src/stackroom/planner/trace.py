"""What a search has to show for itself: its evidence in order, and its tree."""

from collections.abc import Sequence
from itertools import zip_longest

import networkx as nx

from stackroom.core.results import Step
from stackroom.planner.desk import Desk
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.strategies import ChainNode
from stackroom.retrieval.ranked import Ranked

_EVIDENCE = 10


def evidence_of(used: Sequence[Inquiry], desk: Desk) -> tuple[Ranked, ...]:
    """The best chains, then other chains by their reward, then hits that were never read."""
    found = [hit for row in zip_longest(*desk.results.values()) for hit in row if hit]
    revising = (i.revised[1].quote.passage for i in used if i.revised)
    others = sorted((n for i in used for n in i.tree.graph), key=lambda node: -node.reward)
    unique: dict[int, Ranked] = {}
    for hit in (
        *(Ranked(passage=passage, score=0.0, ranks={}) for passage in revising),
        *(f.hit for node in (*(i.best for i in used), *others) for f in node.state.findings),
        *found,
    ):
        unique.setdefault(hit.passage.id, hit)
    return tuple(unique.values())[:_EVIDENCE]


def steps_of(whole: Inquiry, parts: Sequence[Inquiry], used: Sequence[Inquiry]) -> tuple[Step, ...]:
    """The parts of a split question hang from the whole, which is step 0."""
    inquiries = [whole, *(part for part in parts if part.tree.root.visits)]
    ids = {node: id for id, node in enumerate(n for i in inquiries for n in i.tree.graph)}
    chosen = {whole.tree.root}.union(
        *(nx.shortest_path(i.tree.graph, i.tree.root, i.best) for i in used)
    )
    return tuple(
        _step(node, inquiry, ids, chosen=node in chosen)
        for inquiry in inquiries
        for node in inquiry.tree.graph
    )


def _step(node: ChainNode, inquiry: Inquiry, ids: dict[ChainNode, int], *, chosen: bool) -> Step:
    chain = node.state
    routes = inquiry.tree.graph.pred[node]
    parents = tuple(ids[parent] for parent in routes)
    action = next((route["action"] for route in routes.values()), None)
    last = chain.findings[-1] if chain.findings else None
    return Step(
        id=ids[node],
        parents=parents or ((0,) if ids[node] else ()),
        origin=action.origin if action else "split" if ids[node] else "question",
        query="; ".join([action.query, *action.also]) if action else chain.question,
        found=chain.most_telling(last.quotes).body if last else None,
        visits=node.visits,
        reward=round(node.reward, 3),
        value=round(node.value, 3),
        chosen=chosen,
    )
