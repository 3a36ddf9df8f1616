"""The tree of a search, as results show it."""

from collections.abc import Sequence

import networkx as nx

from stackroom.core.quotes import Quote
from stackroom.core.results import Step
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.strategies import ChainNode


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
    last: Quote | None
    if chain.attempts:
        last = chain.checked.deciding if chain.checked.quotes else chain.attempts[-1].shown[0]
    else:
        last = chain.hops[-1].quote if chain.hops else None
    return Step(
        id=ids[node],
        parents=parents or ((0,) if ids[node] else ()),
        origin=action.origin if action else "split" if ids[node] else "question",
        query=action.query if action else chain.intent.question,
        found=last.body if last else None,
        visits=node.visits,
        reward=round(node.reward, 3),
        value=round(node.value, 3),
        chosen=chosen,
    )
