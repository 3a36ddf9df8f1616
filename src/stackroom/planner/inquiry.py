"""Searching for one answer until the evidence suffices or the budget ends."""

from stackroom.core.quotes import Quote
from stackroom.core.results import Planner
from stackroom.core.terms import key_terms
from stackroom.planner.amounts import Stated
from stackroom.planner.answers import agree, is_usable
from stackroom.planner.chain import Chain
from stackroom.planner.desk import Desk
from stackroom.planner.grounds import grounds, stating
from stackroom.planner.revisions import revision
from stackroom.planner.reward import sufficiency
from stackroom.planner.strategies import STRATEGIES, WIDTH, ChainNode, ChainTree, new_tree
from stackroom.planner.wording import part_from_place
from stackroom.retrieval.compression import term_weights

_CONTENDER = 0.9  # Of the best reward so far: a chain this good is worth a second reading.
_DOUBTFUL = 0.2
_SECOND_LOOKS = 2
_UNANSWERED = 0.6  # What a reward counts for when no answer can be read from its chain.


class Inquiry:
    def __init__(self, question: str, desk: Desk, planner: Planner) -> None:
        question, place = part_from_place(question)
        weights = term_weights(desk.view, key_terms(question))
        self.start = Chain(question=question, weights=weights, place=place)
        self.question = question
        self.tree: ChainTree = new_tree(self.start, desk)
        self.best: ChainNode = self.tree.root
        self.certainty = 0.0  # That the best chain's answer is right.
        self.answer: str | None = None
        self.weighed: dict[ChainNode, float] = {}  # The certainty of each contender.
        self.revised: tuple[Stated, Stated] | None = None  # The old answer and the new.
        self._desk = desk
        self._steps = STRATEGIES[planner](self.tree, desk)
        self._top_reward = 0.0
        self._merit = 0.0

    @property
    def stated(self) -> Stated | None:
        """The answer, with the quote that holds it."""
        if self.revised:
            return self.revised[1]
        return stating(self.best.state, self.answer)

    def pursue(self, until: int, enough: float) -> None:
        """Go on until the desk's work reaches `until`, or the certainty `enough`."""
        while not self._is_over(until, enough):
            try:
                node = next(self._steps)
            except StopIteration:
                return
            if node is not None:
                self._weigh(node)

    def conclude(self) -> None:
        """Hear the reader's own picks, give a stronger reader the last word, seek a revision."""
        desk = self._desk
        if desk.out_of_time or not self.best.state.findings:
            return
        if self.certainty < _DOUBTFUL:
            self._weigh_skimmed()
        chain = self.best.state
        identities = desk.models.identities()
        if identities.get("final_reader") != identities.get("reader"):
            answer = desk.models.final_reader.read(self.question, chain.texts).answer
            if not answer or not is_usable(self.question, answer, chain.texts):
                answer, self.certainty = None, 0.0
            elif not agree(answer, self.answer):
                self.certainty = self.best.reward
            self.answer = answer
        if (old := self.stated) and (new := revision(chain, old, desk)):
            self.answer, self.revised = new.text, (old, new)

    def grounds(self) -> list[Quote]:
        first = self.revised[0] if self.revised else self.stated
        quotes = grounds(self.best.state, first.quote if first else None, self._desk.view)
        return [*quotes, self.revised[1].quote] if self.revised else quotes

    def _is_over(self, until: int, enough: float) -> bool:
        # Out of budget or not, something is read before it gives up.
        spent = self._desk.work >= until or self._desk.out_of_time
        # The first search's other hits cost no further search, and one may be better still.
        looked_around = self.tree.root.tried >= WIDTH or self.tree.root.untried is None
        return (self.certainty >= enough and looked_around) or (
            spent and self.best is not self.tree.root
        )

    def _weigh_skimmed(self) -> None:
        """A passage that answers in other words covers little, so its reward made no contender."""
        chains = (node for node in self.tree.graph if node.state.findings)
        skimmed = [node for node in chains if node.state.findings[-1].action.skimmed]
        for node in sorted(skimmed, key=lambda node: -node.reward)[:_SECOND_LOOKS]:
            if (certainty := sufficiency(node.state, self._desk)) > self.certainty:
                self.best, self.certainty = node, certainty
                self.answer = self._desk.answer(node.state)

    def _weigh(self, node: ChainNode) -> None:
        desk = self._desk
        self._top_reward = max(self._top_reward, node.reward)
        first_answer = not self.answer and desk.has_read(node.state) and desk.answer(node.state)
        if node.reward < _CONTENDER * self._top_reward and not first_answer:
            return
        certainty = self.weighed[node] = sufficiency(node.state, desk)
        answer = desk.answer(node.state)
        merit = certainty + node.reward * (1 if answer else _UNANSWERED)
        if merit > self._merit:
            self.best, self.certainty, self.answer, self._merit = node, certainty, answer, merit
