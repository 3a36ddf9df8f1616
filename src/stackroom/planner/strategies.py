"""Four ways to choose among the same actions, under the same reward and budget."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import islice
from statistics import geometric_mean

from stackroom.core.results import Planner
from stackroom.planner.actions import actions, apply, asking
from stackroom.planner.chain import Action, Chain
from stackroom.planner.hops import namings
from stackroom.planner.mcts import Node, Tree
from stackroom.planner.searcher import Searcher

ChainTree = Tree[Chain, Action]
ChainNode = Node[Chain, Action]
# Yields the node that each step reaches. The caller stops it.
Strategy = Callable[[ChainTree, Searcher], Iterator[ChainNode | None]]

_EXPLORATION = 0.2


class _Research:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher

    def actions(self, state: Chain) -> Iterator[Action]:
        return actions(state, self._searcher)

    def apply(self, state: Chain, action: Action) -> Chain | None:
        return apply(state, action, self._searcher)

    def key(self, state: Chain) -> Hashable:
        return state.key

    def reward(self, state: Chain) -> float:
        """A checked reading's certainty; until there is one, the estimate of the hops so far."""
        if state.attempts or not state.hops:
            return state.checked.certainty
        return geometric_mean(max(hop.score, 1e-6) for hop in state.hops)


def new_tree(start: Chain, searcher: Searcher) -> ChainTree:
    return Tree(_Research(searcher), start, _EXPLORATION)


def _mcts(tree: ChainTree, searcher: Searcher) -> Iterator[ChainNode | None]:
    while not tree.root.spent:
        yield tree.grow()


def _sequential(tree: ChainTree, searcher: Searcher) -> Iterator[ChainNode | None]:
    """It takes the first step that leads anywhere, and never goes back."""
    path = [tree.root]
    while action := next(path[-1].untried or iter(()), None):
        yield (node := tree.expand(path, action))
        path += [node] if node else []


def _parallel(tree: ChainTree, searcher: Searcher) -> Iterator[ChainNode | None]:
    """The question and what it describes are searched for at once, and read together."""
    start = tree.root.state
    described = (hit for each in islice(namings(start, searcher), 1) for hit in searcher.hits(each))
    besides = next((hit.passage for hit, _ in described), None)
    yield tree.expand([tree.root], replace(asking(start, searcher), besides=besides))


def _none(tree: ChainTree, searcher: Searcher) -> Iterator[ChainNode | None]:
    yield tree.expand([tree.root], asking(tree.root.state, searcher))


STRATEGIES: dict[Planner, Strategy] = {
    "mcts": _mcts,
    "sequential": _sequential,
    "parallel": _parallel,
    "none": _none,
}
