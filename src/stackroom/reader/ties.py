"""Which of a reply's quotes are about the question's subject, or tied to it by a fact."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stackroom.core.quotes import Quote
from stackroom.reader.checked import deciding
from stackroom.reader.faults import are_linked
from stackroom.reader.intent import Intent
from stackroom.reader.reading import Fact
from stackroom.retrieval.subject import Subject, is_titled, respelt
from stackroom.retrieval.view import View
from stackroom.text.terms import agree, holds_phrase


@dataclass(frozen=True, slots=True, kw_only=True)
class Ties:
    intent: Intent
    asking: str  # The question as it was read, with any names found on the way.
    subject: Subject
    links: Sequence[Quote]  # That led from the subject to other documents, in order.
    naming: Sequence[Quote] = ()  # Those of them that gave the names in `asking`.
    view: View

    def joined(self, answer: str, facts: Sequence[Fact]) -> list[Fact]:
        """Without quotes that nothing ties to the subject, and with those that tie the rest.

        Nothing, if the answer itself rests on such a quote.
        """
        cited = list(dict.fromkeys(quote for fact in facts for quote in fact.quotes))
        decisive = deciding(answer, cited)
        links = [link for link in self.links if link not in cited]
        tied = [quote for quote in (*links, *cited) if self._is_about(quote)]
        if any(agree(answer, name) for name in self.subject.holders):  # It chose among them.
            tied += [q for q in cited if any(is_titled(q.passage, n) for n in self.subject.holders)]
        if not self.subject.holders and self.intent.form == "value":
            tied = [*links, decisive]
        for _ in (*links, *cited):
            tied += [q for q in (*links, *cited) if q not in tied and self._is_tied(q, tied)]
        if not self.links and self.intent.form != "value":  # Each fact stands by itself.
            tied += [quote for quote in cited if self.subject.names_in(quote.passage.content)]
        if decisive not in tied:
            return []
        own = [replace(f, quotes=tuple(q for q in f.quotes if q in tied)) for f in facts]
        passages = {quote.passage for quote in cited}
        is_direct = (
            self.subject.holders
            and self._is_about(decisive)
            and self.asking == self.intent.question
        )
        leading = [q for q in links if q in tied and q.passage not in passages and not is_direct]
        return [*(Fact((quote,)) for quote in leading), *(fact for fact in own if fact.quotes)]

    def _is_about(self, quote: Quote) -> bool:
        name = next(iter(self.subject.holders), "")
        return self.subject.is_about(quote.passage.content) or has_name(name, [quote])

    def _is_tied(self, quote: Quote, tied: Sequence[Quote]) -> bool:
        """Only a name that the question described leads freely out of its subject's own file."""
        strictly = self.asking == self.intent.question and any(self.subject.headed.values())
        pairs = [(other, quote) for other in tied]
        pairs += [(quote, other) for other in tied if not self.subject.holders]
        return any(are_linked(a, b.passage, self.view, strictly=strictly) for a, b in pairs)


def has_name(name: str, quotes: Sequence[Quote]) -> bool:
    passages = [quote.passage for quote in quotes]
    spelt = respelt(name, passages)
    return any(holds_phrase(passage.indexed, spelt) for passage in passages)
