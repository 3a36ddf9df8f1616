"""Monte Carlo tree search with UCT (Kocsis and Szepesvári, 2006), over any problem.

Actions are costly and come lazily, best guess first. So a node widens one action at a time, when
a new child promises more than any that it has, and a state's own reward stands in for a rollout.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import networkx as nx

S = TypeVar("S")
A = TypeVar("A")


class Problem(Protocol[S, A]):
    def actions(self, state: S) -> Iterator[A]: ...

    def apply(self, state: S, action: A) -> S | None:
        """The next state, or None if the action leads nowhere."""

    def key(self, state: S) -> Hashable:
        """States with one key share a node. No action may lead back to an earlier key."""

    def reward(self, state: S) -> float:
        """From 0 to 1."""


@dataclass(eq=False)
class Node(Generic[S, A]):
    state: S
    reward: float
    untried: Iterator[A] | None  # None once they have run out.
    visits: int = 0
    total: float = 0.0
    spent: bool = False  # Nothing is left to try, here or below.

    @property
    def value(self) -> float:
        return self.total / self.visits if self.visits else self.reward


class Tree(Generic[S, A]):
    def __init__(self, problem: Problem[S, A], start: S, exploration: float) -> None:
        self._problem = problem
        self._exploration = exploration
        self._nodes: dict[Hashable, Node[S, A]] = {}
        self.graph: nx.DiGraph[Node[S, A]] = nx.DiGraph()
        self.root = self._node(start)

    def grow(self) -> Node[S, A] | None:
        """One round: select, expand, score, back up. Returns the node reached, if any."""
        path = self._select()
        parent = path[-1]
        action = next(parent.untried, None) if parent.untried else None
        if action is not None:
            return self.expand(path, action)
        parent.untried = None
        self._mark_spent(path)
        return None

    def expand(self, path: Sequence[Node[S, A]], action: A) -> Node[S, A] | None:
        """Take an action at the end of a path from the root, and back its reward up the path."""
        parent = path[-1]
        state = self._problem.apply(parent.state, action)
        if state is None:
            return None
        child = self._node(state)
        if not self.graph.has_edge(parent, child):
            self.graph.add_edge(parent, child, action=action)
            for node in (*path, child):
                node.visits += 1
                node.total += child.reward
        return child

    def _select(self) -> list[Node[S, A]]:
        path = [self.root]
        while True:
            node = path[-1]
            open_children = [child for child in self.graph[node] if not child.spent]
            best = max(open_children, key=lambda child: self._bound(node, child), default=None)
            if best is None or (node.untried and self._should_widen(node, best)):
                return path
            path.append(best)

    def _should_widen(self, node: Node[S, A], best: Node[S, A]) -> bool:
        """A tie goes to the child, unless nothing has come of it."""
        promise, bound = self._promise(node), self._bound(node, best)
        return promise > bound or (promise == bound and not best.value)

    def _bound(self, parent: Node[S, A], child: Node[S, A]) -> float:
        return child.value + self._bonus(parent, child.visits)

    def _promise(self, node: Node[S, A]) -> float:
        """The bound of "try something new here", an arm pulled once for each child."""
        return node.value + self._bonus(node, len(self.graph[node]))

    def _bonus(self, parent: Node[S, A], pulls: int) -> float:
        return self._exploration * math.sqrt(math.log(parent.visits + 1) / pulls)

    def _mark_spent(self, path: list[Node[S, A]]) -> None:
        for node in reversed(path):
            node.spent = node.untried is None and all(child.spent for child in self.graph[node])

    def _node(self, state: S) -> Node[S, A]:
        key = self._problem.key(state)
        if key not in self._nodes:
            node = Node(state, self._problem.reward(state), self._problem.actions(state))
            self._nodes[key] = node
            self.graph.add_node(node)
        return self._nodes[key]
