"""Four ways to choose among the same actions, under the same reward and budget."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice

from stackroom.core.results import Planner
from stackroom.planner.actions import actions, descriptions, named_subjects, proposal
from stackroom.planner.chain import Action, Chain
from stackroom.planner.desk import Desk
from stackroom.planner.mcts import Node, Tree
from stackroom.planner.reward import estimate, reward

ChainTree = Tree[Chain, Action]
ChainNode = Node[Chain, Action]
# Yields after each step, with the node reached if any. The caller stops it.
Strategy = Callable[[ChainTree, Desk], Iterator[ChainNode | None]]

_EXPLORATION = 0.2
_WORTH_READING = 0.85  # Of the best estimate so far. Lesser chains are scored unread.
WIDTH = 3  # Actions weighed at the root, and at each step of the simpler planners.


class _Research:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._best_estimate = 0.0

    def actions(self, state: Chain) -> Iterator[Action]:
        return actions(state, self._desk)

    def apply(self, state: Chain, action: Action) -> Chain | None:
        return self._desk.extend(state, action)

    def key(self, state: Chain) -> Hashable:
        return state.key

    def reward(self, state: Chain) -> float:
        if not state.findings:
            return 0.0
        rough = estimate(state, self._desk)
        self._best_estimate = max(self._best_estimate, rough)
        # A good chat model's step may share no word with the question, so it is always read.
        proposed = state.findings[-1].action.origin == "model"
        if proposed or rough >= _WORTH_READING * self._best_estimate:
            return reward(state, self._desk)
        return rough


def new_tree(start: Chain, desk: Desk) -> ChainTree:
    return Tree(_Research(desk), start, _EXPLORATION, WIDTH)


def _mcts(tree: ChainTree, desk: Desk) -> Iterator[ChainNode | None]:
    while not tree.root.spent:
        yield tree.grow()


def _sequential(tree: ChainTree, desk: Desk) -> Iterator[ChainNode | None]:
    """Search, read, ask what is missing, repeat. It keeps the best step, and never goes back."""
    path = [tree.root]
    while True:
        for action in islice(actions(path[-1].state, desk), WIDTH):
            yield tree.expand(path, action)
        if not (children := list(tree.graph[path[-1]])):
            return
        path.append(max(children, key=lambda node: node.reward))


def _parallel(tree: ChainTree, desk: Desk) -> Iterator[ChainNode | None]:
    """Decompose the question once, unaided by any finding, and keep each part that helps."""
    start = tree.root.state
    yield from _none(tree, desk)
    path = [tree.root, *sorted(tree.graph[tree.root], key=lambda node: -node.reward)[:1]]
    again = Action(origin="question", query=start.question)
    for action in (
        again,
        *descriptions(start),
        *named_subjects(start, desk),
        *proposal(start, desk),
    ):
        yield (node := tree.expand(path, action))
        if node and node.reward > path[-1].reward:
            path.append(node)


def _none(tree: ChainTree, desk: Desk) -> Iterator[ChainNode | None]:
    """One search; its best passages are read singly, then together."""
    question = tree.root.state.question
    for pick in range(WIDTH):
        yield tree.expand([tree.root], Action(origin="question", query=question, pick=pick))
    path = [tree.root, *islice(tree.graph[tree.root], 1)]
    while len(path) <= WIDTH and (
        node := tree.expand(path, Action(origin="question", query=question))
    ):
        path.append(node)
        yield node


STRATEGIES: dict[Planner, Strategy] = {
    "mcts": _mcts,
    "sequential": _sequential,
    "parallel": _parallel,
    "none": _none,
}
