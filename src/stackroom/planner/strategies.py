"""Four ways to choose among the same actions, under the same reward and budget."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from statistics import geometric_mean

from stackroom.core.results import Planner
from stackroom.planner.actions import actions, apply, asking, step
from stackroom.planner.chain import Action, Chain
from stackroom.planner.mcts import Node, Tree
from stackroom.planner.searcher import Searcher
from stackroom.reader.intent import BLANK

ChainTree = Tree[Chain, Action]
ChainNode = Node[Chain, Action]
# Yields after each step. The caller stops it.
Strategy = Callable[[ChainTree, Searcher], Iterator[object]]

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


def _mcts(tree: ChainTree, searcher: Searcher) -> Iterator[object]:
    while not tree.root.spent:
        yield tree.grow()


def _sequential(tree: ChainTree, searcher: Searcher) -> Iterator[object]:
    """It takes the first step that leads anywhere, and never goes back."""
    path = [tree.root]
    while action := next(path[-1].untried or iter(()), None):
        yield (node := tree.expand(path, action))
        path += [node] if node else []


def _parallel(tree: ChainTree, searcher: Searcher) -> Iterator[object]:
    """Each step is looked up at once, unaided by the others' answers. Then all is read."""
    path, intent = [tree.root], tree.root.state.intent
    for query in intent.steps:
        action = step(tree.root.state, " ".join(query.replace(BLANK, "").split()), searcher)
        yield (node := tree.expand(path, replace(action, pick=0)))
        path += [node] if node else []
    yield tree.expand(path, asking(intent, searcher))


def _none(tree: ChainTree, searcher: Searcher) -> Iterator[object]:
    yield tree.expand([tree.root], asking(tree.root.state.intent, searcher))


STRATEGIES: dict[Planner, Strategy] = {
    "mcts": _mcts,
    "sequential": _sequential,
    "parallel": _parallel,
    "none": _none,
}
