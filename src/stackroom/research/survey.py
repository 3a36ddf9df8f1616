"""What the library holds on a topic, and how much each passage has to do with it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.results import Kind
from stackroom.core.terms import key_terms, related
from stackroom.models.roles import Reranker
from stackroom.research.parties import Parties
from stackroom.retrieval.compression import covered, term_weights
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.retriever import Retriever, Stages
from stackroom.writer.prose import statements

Standings = dict[Passage, float]  # On about the scale of the reranker's logits; best first.

_REACH = 9.0  # How far below the best passage another is still on the topic.
_SURE = 2.0
_FLOOR = -4.5
_HOPELESS = -9.0
_DEVOTED = 0.5  # A document with this share of its prose on the topic is about it throughout.
_DEVOTED_BY_TITLE = 0.3  # Or this share, if its title has a word of the topic.
_EXHIBITS: dict[Kind, int] = {"table": 6, "figure": 3}


class Survey:
    def __init__(self, topic: str, retriever: Retriever, reranker: Reranker, depth: int) -> None:
        self.topic = topic
        self.searches = 0
        self._retriever = retriever
        self._reranker = reranker
        self._view = retriever.view
        self._devoted: set[int] = set()
        hits: list[Ranked] = []
        if not self._names_only_strangers():
            hits = self._unscoped(depth) + self.search(topic, depth, "text")
        by_passage = {hit.passage: hit for hit in hits}
        self._found = list(by_passage)  # Prose or not.
        self._parties = Parties(topic, self._found, self._view)
        found = self.within_reach(topic, list(by_passage.values()))
        self.passages: Standings = dict(islice(found.items(), depth))
        self.passages |= self._rest_of_short_documents(depth)

    def search(self, query: str, depth: int, kind: Kind) -> list[Ranked]:
        if not self._view.store.passages.exist(kind):
            return []
        self.searches += 1
        return self._retriever.passages(parse_query(query), depth, kind)

    def within_reach(self, query: str, hits: Sequence[Ranked]) -> Standings:
        """The prose among the hits that is not far behind the best."""
        hits = [hit for hit in hits if statements(self._view, hit.passage)]
        found = self._standings(query, hits)
        best = max(found.values(), default=_HOPELESS)
        # The reranker was trained on questions, and has little regard for a bare word.
        least = max(min(best - _REACH, _SURE), min(_FLOOR, best - 2))
        weights = term_weights(self._view, key_terms(query))
        return {
            passage: standing
            for passage, standing in found.items()
            if standing >= least
            and (standing > _HOPELESS or covered(weights, passage.indexed) > 0.6)
        }

    def exhibits(self) -> Standings:
        """Table rows and figures on the topic."""
        if self._names_only_strangers():
            return {}
        hits = [
            hit for kind, depth in _EXHIBITS.items() for hit in self.search(self.topic, depth, kind)
        ]
        found = self._standings(self.topic, [hit for hit in hits if hit.passage.text])
        least = max(max(self.passages.values(), default=_FLOOR) - _REACH, _FLOOR)
        return {passage: standing for passage, standing in found.items() if standing >= least}

    def wholly_on(self, query: str, passages: Iterable[Passage]) -> set[Passage]:
        """Those that stand under a heading, or in a document, that is about it."""
        named = key_terms(" ".join(find_names(query)))
        wanted = key_terms(query) - named or named
        return {
            passage
            for passage in passages
            if passage.content in self._devoted
            or related(wanted, key_terms(self._heading(passage)))
        }

    def is_mentioned(self) -> bool:
        """Whether a passage that was found has every word of the topic."""
        wanted = key_terms(self.topic)
        return bool(wanted) and any(wanted <= key_terms(each.text) for each in self._found)

    def unknown_words(self, text: str) -> list[str]:
        """Those that no document uses."""
        frequency = self._view.store.lexical.frequency
        tokens = (token.strip('?,.;:"“”()') for token in text.split())
        return [token for token in tokens if not all(map(frequency, key_terms(token)))]

    def _unscoped(self, depth: int) -> list[Ranked]:
        """A search favours the one document that it takes the topic to name; a survey may not."""
        self.searches += 1
        stages = Stages(scope=False, rerank=False)
        return self._retriever.search(parse_query(self.topic), depth // 2, stages)

    def _names_only_strangers(self) -> bool:
        """A report on a firm that the library never mentions must not be one on its neighbour."""
        first, *rest = self.topic.split()
        # A capital says nothing of a topic's first word, or where every word has one.
        named = self.topic if first.endswith(("'s", "’s")) else " ".join(rest)
        if not any(word.islower() and key_terms(word) for word in rest):
            return False
        names = find_names(named)
        return bool(names) and all(map(self.unknown_words, names))

    def _heading(self, passage: Passage) -> str:
        return " ".join(self._view.element(passage.content, passage.element).section[-1:])

    def _standings(self, query: str, hits: Sequence[Ranked]) -> Standings:
        hits = [hit for hit in hits if self._parties.concern(hit.passage.content)]
        logits = self._relevance(query, (hit.passage for hit in hits))
        found = {hit.passage: logits[hit.passage] + 2 * hit.score for hit in hits}
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))

    def _relevance(self, query: str, passages: Iterable[Passage]) -> Standings:
        listed = list(passages)
        logits = self._reranker.score(query, [p.indexed for p in listed]) if listed else []
        return dict(zip(listed, logits, strict=True))

    def _rest_of_short_documents(self, depth: int) -> Standings:
        """A survey of wildlife has a section on seals that never says "wildlife".

        And a document that has named the bridge goes on to speak only of "the repair".
        """
        unnamed = key_terms(self.topic) - key_terms(" ".join(self._parties.names))
        rest = []
        for content, count in Counter(p.content for p in self.passages).items():
            prose = self._prose_if_short(content, depth)
            if prose and self._is_devoted(prose, count):
                self._devoted.add(content)
                rest += prose
            elif self._parties.names and unnamed:
                rest += [passage for passage in prose if unnamed <= key_terms(passage.text)]
        least = min(self.passages.values(), default=0.0)
        found = self._relevance(self.topic, [p for p in rest if p not in self.passages][:depth])
        ordered = sorted(found, key=lambda passage: -found[passage])
        return {passage: min(least, max(found[passage], least - 2)) for passage in ordered}

    def _prose_if_short(self, content: int, depth: int) -> list[Passage]:
        store = self._view.store.passages
        ids = store.ids_in([content])
        if len(ids) * _DEVOTED_BY_TITLE > depth:
            return []
        return [passage for passage in store.get(ids).values() if statements(self._view, passage)]

    def _is_devoted(self, prose: Sequence[Passage], found: int) -> bool:
        is_titled = key_terms(prose[0].title) & key_terms(self.topic)
        return found >= max(2, (_DEVOTED_BY_TITLE if is_titled else _DEVOTED) * len(prose))
