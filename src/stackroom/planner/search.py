"""Answering a question as a search problem, and the loop that solves it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.results import Effort, Planner, Step
from stackroom.core.terms import holds_phrase, key_terms
from stackroom.models.roles import Models, Reading
from stackroom.planner.actions import actions
from stackroom.planner.chain import Action, Chain, Finding
from stackroom.planner.mcts import Tree
from stackroom.retrieval.compression import compress, quotes_of, term_weights
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.retriever import Ranked, Retriever

_SEARCHES: dict[Effort, int] = {"quick": 2, "standard": 6, "deep": 16}


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    chain: Chain
    reading: Reading
    sufficient: bool
    evidence: tuple[Ranked, ...]
    steps: tuple[Step, ...]
    searches: int


class _Research:
    def __init__(self, retriever: Retriever, models: Models, on_progress: OnProgress) -> None:
        self._retriever = retriever
        self._models = models
        self._on_progress = on_progress
        self.results: dict[str, list[Ranked]] = {}
        self._read = cache(lambda question, evidence: models.reader.read(question, evidence))

    def actions(self, state: Chain) -> Iterator[Action]:
        return actions(state, self._retriever.view, self._models)

    def apply(self, state: Chain, action: Action) -> Chain | None:
        if action.query not in self.results:
            self._on_progress(Progress(f"Searching: {action.query}"))
            self.results[action.query] = self._retriever.search(parse_query(action.query), 10)
        hits = [
            hit
            for hit in self.results[action.query]
            if hit.passage.id not in state.ids
            and hit.passage.text
            and (not action.bridge or holds_phrase(hit.passage.indexed, action.bridge))
        ]
        if action.pick >= len(hits):
            return None
        hit, view = hits[action.pick], self._retriever.view
        wanted = term_weights(view, key_terms(action.query))
        quotes = tuple(compress(quotes_of(view, hit.passage), wanted, 2))
        finding = Finding(action=action, hit=hit, quotes=quotes)
        return replace(state, findings=(*state.findings, finding))

    def key(self, state: Chain) -> frozenset[int]:
        return state.ids

    def reading(self, state: Chain) -> Reading:
        return self._read(state.question, tuple(q.in_context for q in state.quotes))  # type: ignore

    def reward(self, state: Chain) -> float:
        if not state.findings:
            return 0.0
        logits = [finding.hit.relevance or -10 for finding in state.findings]
        relevance = sum(1 / (1 + math.exp(-logit / 3)) for logit in logits) / len(logits)
        reading = self.reading(state)
        return (
            0.5 * state.coverage
            + 0.25 * relevance
            + 0.25 * reading.confidence * bool(reading.answer)
        )

    def sufficient(self, state: Chain) -> bool:
        return state.coverage > 0.9 and self.reward(state) > 0.8


def plan(
    question: str,
    retriever: Retriever,
    models: Models,
    effort: Effort,
    planner: Planner,
    on_progress: OnProgress,
) -> Plan:
    research = _Research(retriever, models, on_progress)
    start = Chain(question=question, weights=term_weights(retriever.view, key_terms(question)))
    tree = Tree(research, start, exploration=0.3)
    while not tree.root.spent and len(research.results) < _SEARCHES[effort]:
        node = tree.grow()
        if node and research.sufficient(node.state):
            break
    nodes = list(tree.graph)
    best = max(nodes, key=lambda node: node.reward)
    hits = [f.hit for n in sorted(nodes, key=lambda n: -n.reward) for f in n.state.findings]
    evidence = {}
    for hit in [*hits, *research.results[question]]:
        evidence.setdefault(hit.passage.id, hit)
    steps = [
        Step(
            id=nodes.index(child),
            parent=nodes.index(parent),
            origin=action.origin,
            query=action.query,
            visits=child.visits,
            reward=child.reward,
            chosen=child is best,
        )
        for parent, child, action in tree.graph.edges(data="action")
    ]
    return Plan(
        chain=best.state,
        reading=research.reading(best.state),
        sufficient=best.reward > 0.65,
        evidence=tuple(evidence.values())[:10],
        steps=tuple(steps),
        searches=len(research.results),
    )
