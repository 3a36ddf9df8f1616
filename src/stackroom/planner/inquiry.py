"""Searching for one answer until the evidence suffices or the budget ends."""

from stackroom.core.results import Planner
from stackroom.core.terms import key_terms
from stackroom.planner.chain import Chain
from stackroom.planner.desk import Desk
from stackroom.planner.reward import sufficiency
from stackroom.planner.strategies import STRATEGIES, ChainNode, ChainTree, new_tree
from stackroom.retrieval.compression import term_weights

_CONTENDER = 0.88  # Of the best reward so far: a chain this good is worth a second reading.


class Inquiry:
    def __init__(self, question: str, desk: Desk, planner: Planner) -> None:
        start = Chain(question=question, weights=term_weights(desk.view, key_terms(question)))
        self.tree: ChainTree = new_tree(start, desk)
        self.best: ChainNode = self.tree.root
        self.certainty = 0.0  # That the best chain's answer is right.
        self.answer: str | None = None
        self.weighed: dict[ChainNode, float] = {}  # The certainty of each contender.
        self._desk = desk
        self._steps = STRATEGIES[planner](self.tree, desk)
        self._top_reward = 0.0

    def pursue(self, until: int, enough: float) -> None:
        """Go on until the desk's work reaches `until`, or the certainty `enough`."""
        for node in self._steps:
            if node is not None:
                self._weigh(node)
            # Out of budget or not, something must have been read before it gives up.
            started = self.best is not self.tree.root
            if self.certainty >= enough or (
                started and (self._desk.work >= until or self._desk.out_of_time)
            ):
                return

    def _weigh(self, node: ChainNode) -> None:
        self._top_reward = max(self._top_reward, node.reward)
        if node.reward < _CONTENDER * self._top_reward:
            return
        certainty = self.weighed[node] = sufficiency(node.state, self._desk)
        if certainty + node.reward > self.certainty + self.best.reward:
            self.best, self.certainty = node, certainty
            self.answer = self._desk.answer(node.state)
