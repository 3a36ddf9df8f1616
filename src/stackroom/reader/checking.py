"""The checks that every reply passes, whichever model gave it."""

from dataclasses import dataclass, replace

from stackroom.checks.grounding import copied, ungrounded
from stackroom.checks.mismatch import answers_another_question
from stackroom.checks.prompt_injection import is_planted
from stackroom.core.quotes import Quote
from stackroom.reader.answers import is_usable, is_verdict
from stackroom.reader.checked import Checked, IsRejected, deciding
from stackroom.reader.estimates import is_too_exact
from stackroom.reader.faults import is_unticked, reads_a_blank
from stackroom.reader.reading import Fact, Reply
from stackroom.reader.weighing import Weighing
from stackroom.text.terms import holds_phrase, key_terms

_TERMS_WORTH_A_QUOTE = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Checker(Weighing):
    is_rejected: IsRejected

    def check(self, reply: Reply) -> Checked:
        """The checks that need no model come first."""
        facts = [fact for fact in map(self._completed, reply.facts) if fact.quotes]
        if not facts:
            return Checked()
        answer = reply.answer or facts[0].text or ""
        if reply.answer and not reply.calculation:
            facts += self._holding(answer, facts)
        joined = self.joined(answer, facts)
        if not joined:
            return Checked(barred=Checked(answer=answer, facts=tuple(facts)).quotes)
        found = Checked(answer=answer, facts=tuple(joined), calculation=reply.calculation)
        operands = [each.quote for each in reply.calculation.operands] if reply.calculation else []
        if strangers := tuple(quote for quote in operands if quote not in found.quotes):
            return Checked(barred=strangers)
        if self.is_rejected(answer, found.quotes):
            return Checked(barred=(found.deciding,))
        if answers_another_question(self.asking, answer, found.quotes, self.view):
            return Checked(barred=(found.deciding,))
        if reply.answer and not operands and not self._is_read_rightly(answer, found):
            return Checked()
        if planted := self._planted(operands or self._resting(reply, found)):
            return Checked(barred=planted)
        if operands:
            return self.computed(reply, found)
        return self.summary(found) if self.intent.form == "summary" else self.weighed(reply, found)

    def sentence(self, fact: Fact) -> Fact | None:
        """One that answers no question, from quotes that were chosen for being on the subject."""
        fact = self._completed(fact)
        if is_too_exact(fact) or self._planted([deciding(fact.text or "", fact.quotes)]):
            return None
        return self.supported(fact)

    def _completed(self, fact: Fact) -> Fact:
        """With a further quote of the same documents, if the sentence plainly draws on it."""
        lacking = key_terms(fact.text or "") - key_terms(
            " ".join([self.intent.question, *map(self.premise, fact.quotes)])
        )
        documents = {quote.passage.content for quote in fact.quotes}

        def worth(quote: Quote) -> int:
            adds = lacking & key_terms(quote.body)
            return len(adds) + sum(term[0].isdigit() for term in adds)

        others = [quote for quote in self.shown if quote.passage.content in documents]
        best = max(others, key=worth, default=None)
        if best and worth(best) >= min(_TERMS_WORTH_A_QUOTE, len(lacking) or 1):
            return replace(fact, quotes=(*fact.quotes, best))
        return fact

    def _holding(self, answer: str, facts: list[Fact]) -> list[Fact]:
        """A model may copy its answer from one line, and give the number of another."""
        cited = [quote.body for fact in facts for quote in fact.quotes]
        holding = [quote for quote in self.shown if holds_phrase(quote.body, answer)]
        is_cited = is_verdict(answer) or copied(answer, cited) == 1
        return [Fact((holding[0],))] if len(holding) == 1 and not is_cited else []

    def _resting(self, reply: Reply, found: Checked) -> list[Quote]:
        """The quotes that the answer rests on."""
        is_one = reply.answer and self.intent.form != "list"
        own = [deciding(fact.text or "", fact.quotes) for fact in found.facts]
        links = [link for link in self.links if link in found.quotes]
        return [
            *([found.deciding] if is_one and not is_verdict(reply.answer or "") else own),
            *links,
        ]

    def _planted(self, quotes: list[Quote]) -> tuple[Quote, ...]:
        judges = self.chat, self.models.verifier
        return tuple(q for q in dict.fromkeys(quotes) if is_planted(q, self.view, *judges))

    def _is_read_rightly(self, answer: str, found: Checked) -> bool:
        question, premises = self.intent.question, list(map(self.premise, found.quotes))
        if not self.chat and not is_usable(question, answer, premises):
            return False
        is_grounded = (
            is_verdict(answer)
            # A cell, which is given its table's scale later.
            or any(answer in q.text.split("\t") for q in found.quotes if q.passage.kind == "table")
            or (self.intent.form == "yes/no" and answer.rstrip(".。").isalpha())  # In any language.
            or not ungrounded(
                answer,
                premises,
                in_english=self.intent.language == "English",
                translated=self.is_translated(found.quotes),
            )
        )
        return (
            is_grounded
            and not is_unticked(answer, found.quotes)
            and not reads_a_blank(question, answer, found.deciding)
        )
