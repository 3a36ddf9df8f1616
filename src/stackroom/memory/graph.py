"""The entity graph: names, tied by the statements of valid findings."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from stackroom.memory.records import Record
from stackroom.text.names import names_in
from stackroom.text.terms import fold

if TYPE_CHECKING:
    import networkx as nx

_BYSTANDER = 0.25  # The weight of a name that a finding mentions but does not turn on.
_SECOND_HOP = 0.5
_MOST = 20


@dataclass(frozen=True, slots=True)
class Mention:
    finding: int
    statement: int
    name: str
    pivotal: bool


def mentions_in(id: int, record: Record) -> Iterator[Mention]:
    """Each quote is a statement, and so are the questions together with their answer."""
    asked = names_in("\n".join([*(a.question for a in record.askings), record.answer or ""]))
    statements = [tuple(asked), *(excerpt.names for excerpt in record.excerpts)]
    # A finding turns on a name that joins two documents, or a document to the question or answer.
    held = {(e.place.sha256, fold(name)) for e in record.excerpts for name in e.names}
    counts = Counter(name for _, name in held) + Counter(set(map(fold, asked)))
    for number, names in enumerate(statements):
        for name in names:
            yield Mention(id, number, name, counts[fold(name)] > 1)


class EntityGraph:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._mentions = mentions

    def neighbours(self, names: Sequence[str]) -> list[str]:
        """The names within two hops of these, best first.

        A bystander is a way through but no lead, since the planner would try it before its own.
        """
        start: dict[Hashable, float] = {n: 1.0 for n in map(fold, names) if n in self._graph}
        near = self._hop(start)
        far = self._hop({name: share for name, share in near.items() if name not in start})
        scores = {name: near.get(name, 0) + _SECOND_HOP * far.get(name, 0) for name in near | far}
        leads = (n for n in scores if n not in start and "spelling" in self._graph.nodes[n])
        best = sorted(leads, key=lambda name: (-scores[name], str(name)))
        return [self._graph.nodes[name]["spelling"] for name in best[:_MOST]]

    def _hop(self, shares: Mapping[Hashable, float]) -> dict[Hashable, float]:
        """From names to their statements, and on to those statements' names."""
        return self._spread(self._spread(shares))

    def _spread(self, shares: Mapping[Hashable, float]) -> dict[Hashable, float]:
        """A step of a random walk, so that a name which is tied to everything says little."""
        reached: dict[Hashable, float] = defaultdict(float)
        for node, share in shares.items():
            edges = self._graph[node]
            total = sum(edge["weight"] for edge in edges.values())
            for other, edge in edges.items():
                reached[other] += share * edge["weight"] / total
        return dict(reached)

    @cached_property
    def _graph(self) -> "nx.Graph[Hashable]":
        import networkx as nx

        graph: nx.Graph[Hashable] = nx.Graph()
        for mention in self._mentions:
            name = fold(mention.name)
            if mention.pivotal:
                graph.add_node(name, spelling=mention.name)
            weight = 1.0 if mention.pivotal else _BYSTANDER
            graph.add_edge(name, (mention.finding, mention.statement), weight=weight)
        return graph
