"""Searching for one answer until a reading passes its checks or the budget ends."""

from dataclasses import replace

import networkx as nx

from stackroom.core.results import Planner
from stackroom.planner.actions import asking, first_reading
from stackroom.planner.chain import Chain
from stackroom.planner.current import Current, find_current
from stackroom.planner.querying import queries
from stackroom.planner.searcher import Searcher
from stackroom.planner.strategies import STRATEGIES, ChainNode, new_tree
from stackroom.reader.certainty import DOUBTFUL, GUESS
from stackroom.reader.intent import Intent


class Inquiry:
    def __init__(self, intent: Intent, searcher: Searcher) -> None:
        self.intent = intent
        self.tree = new_tree(Chain(intent=intent), searcher)
        self._searcher = searcher
        self._current: Current | None = None

    @property
    def best(self) -> ChainNode:
        """The surest reading; with none, the most promising of the longest chains."""

        def merit(node: ChainNode) -> tuple[float, int, float]:
            return node.state.checked.certainty, len(node.state.hops), node.reward

        return max(self.tree.graph, key=merit)

    @property
    def current(self) -> Current:
        return self._current or Current(self.best.state.checked)

    def pursue(self, planner: Planner, work: int, enough: float) -> None:
        """Go on for so much work, or until the certainty is `enough`."""
        searcher, until = self._searcher, self._searcher.work + work
        searcher.has_an_answer = False
        last = self.tree.root
        for reached in STRATEGIES[planner](self.tree, searcher):
            last = reached or last
            # Each step of a chain is a question of its own.
            steps = max(len(node.state.hops) for node in self.tree.graph)
            is_spent = searcher.work >= until + steps * work // 2 or searcher.out_of_time
            if is_spent or self.best.state.checked.certainty >= enough:
                break
        if not any(node.state.attempts for node in self.tree.graph):
            self._read(self.best)
        elif (
            last.state.hops
            and not self.tree.graph[last]
            and not (last.state.attempts or searcher.out_of_time)
        ):
            self._read(last)  # Its name has been paid for.
        self._seek_changes()

    def query(self) -> bool:
        """Only try the tables that fit. Says whether one gave an answer.

        Among several documents, a mere guess may come from a table that is beside the point.
        """
        searcher, root = self._searcher, self.tree.root
        for action in queries(self.intent, asking(root.state, searcher), searcher):
            node = self.tree.expand([root], action)
            if node and (node.reward >= DOUBTFUL or searcher.view.is_one_document):
                return True
        return False

    def _read(self, node: ChainNode) -> None:
        if action := first_reading(node.state, self._searcher):
            self.tree.expand(nx.shortest_path(self.tree.graph, self.tree.root, node), action)

    def _seek_changes(self) -> None:
        chain = self.best.state
        is_stated = (
            self.intent.form in ("value", "yes/no", "many") and not chain.checked.calculation
        )
        if chain.checked.certainty < GUESS or not is_stated:
            return
        action = chain.attempts[-1].action
        question, subject = chain.question, action.subject
        if action.lead:  # A change must be to what the last step was about.
            subject = self._searcher.subject([action.lead], question)
        last = replace(self.intent, question=question)
        found = find_current(last, replace(action, subject=subject), chain.checked, self._searcher)
        if found.holds.deciding != chain.checked.deciding:
            leading = [f for f in chain.checked.facts if chain.checked.deciding not in f.quotes]
            facts = (*leading * bool(action.lead), *found.holds.facts)
            found = replace(found, holds=replace(found.holds, facts=facts))
        self._current = found
