"""How far a reply that passed the hard checks can be trusted, and each of its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from stackroom.checks.figures_and_names import missing_quantities
from stackroom.checks.grounding import copied, ungrounded
from stackroom.checks.rows import as_prose, misreads_cell
from stackroom.checks.support import SUPPORTED, support
from stackroom.core.quotes import Quote
from stackroom.models.roles import Models, ScoringChat
from stackroom.reader.answers import is_verdict
from stackroom.reader.certainty import (
    DOUBTFUL,
    GUESS,
    SURE,
    certainty,
    certainty_of_formula,
    log_odds,
)
from stackroom.reader.checked import Checked, deciding
from stackroom.reader.evidence import options, setting, spelt_out
from stackroom.reader.faults import is_of_another_year, is_one_of_many, is_untied, reads_another_row
from stackroom.reader.judging import judge
from stackroom.reader.reading import Fact, Reply, plain
from stackroom.reader.ties import Ties, has_name
from stackroom.retrieval.compression import coverage
from stackroom.text.languages import language_of
from stackroom.text.terms import agree, holds_phrase, key_terms

_POSSIBLE = 0.05
_DENIED = log_odds(0.02)
_SHORT = ("value", "calculate", "many")  # The forms whose answer is a span.


@dataclass(frozen=True, slots=True, kw_only=True)
class Weighing(Ties):
    shown: Sequence[Quote]
    models: Models
    chat: ScoringChat | None  # That gave the reply, if it was not the small reader.

    def weighed(self, reply: Reply, found: Checked) -> Checked:
        answer, models, question = found.answer or "", self.models, self._last_step
        # The models judge one step far better than a chain, and the earlier ones have been scored.
        quotes = [q for q in found.quotes if q not in self.naming or q == found.deciding]
        premises = list(map(self.premise, quotes))
        translated = self.is_translated(quotes)
        # The small models know only English.
        english = self.intent.language == "English" and not translated
        judged = self._judged(found, quotes, in_full=not english or not reply.answer)
        written = [fact for fact in found.facts if fact.text]
        is_span = bool(reply.answer) and self.intent.form in _SHORT and not is_verdict(answer)
        signals = {
            "judged": log_odds(judged),
            "commitment": log_odds(reply.commitment),
            "confidence": log_odds(reply.confidence),
            "copied": 1.0 if translated or not is_span else copied(answer, premises),
            "coverage": 0.7 if translated else coverage(self.view, question, " ".join(premises)),
            "echo": float(is_span and not translated and copied(answer, [self.asking]) == 1),
            "other_year": float(is_span and is_of_another_year(question, answer, found.deciding)),
            "english": float(english),
            "not_text": float(found.deciding.passage.kind != "text"),
            "steps": float(len(self.links)),
        }
        if english:
            signals["relevance"] = models.reranker.score(question, [" ".join(premises)])[0] / 5
        if english and written:
            signals["entailed"] = min(log_odds(self._entailed(fact)) for fact in written)
        if english and is_span and self.chat:
            second = models.reader.read(self.asking, plain(self.shown, self.subject))
            signals["seconded"] = second.confidence * (1 if agree(second.answer, answer) else -1)
        # Another language has its own words for whatever is not spelt as a name.
        named = (name for name in self.subject.absent if not (translated and name.islower()))
        missing = tuple(name for name in named if not has_name(name, found.quotes))
        chance = certainty(signals, by_chat=bool(self.chat))
        is_beyond = not self.chat and self._is_beyond_a_look_up(found, english)
        # The chat model is lenient with its own reply, so the two small ones may outvote it.
        is_opposed = signals.get("entailed", 0) < _DENIED and signals.get("seconded", 0) < 0
        if (
            missing
            or (reply.is_reluctant and not self.naming)  # A name put in makes it read oddly.
            or is_beyond
            or is_opposed
            or is_untied(answer, found.deciding, self.view)
            or (is_span and is_one_of_many(question, found.deciding, self.view))
            or (not self.chat and reads_another_row(question, found.deciding, self.view))
        ):
            chance = min(chance, DOUBTFUL)
        facts = tuple(replace(f, support=self._support(f, judged, english)) for f in found.facts)
        # A doubtful explanation is shown as its quotes, which can mislead less than a value.
        if not reply.answer and judged >= _POSSIBLE and any(f.support >= SUPPORTED for f in facts):
            chance = max(chance, GUESS)
        answer = reply.answer or _gist(facts)
        return Checked(answer=answer, facts=facts, certainty=chance, missing=missing)

    def computed(self, reply: Reply, found: Checked) -> Checked:
        """Code did the arithmetic, so what is in doubt is the choice of figures."""
        quotes, question = found.quotes, self.intent.question
        premises = list(map(self.premise, quotes))
        english = self.is_english(quotes)
        noted = " ".join(fact.text or "" for fact in reply.facts)
        operands = found.calculation.operands if found.calculation else ()
        figures = [each.text for each in operands]
        wanted = self.intent.operands * english
        signals = {
            "commitment": log_odds(reply.commitment),
            "confidence": log_odds(reply.confidence),
            "coverage": coverage(self.view, question, " ".join(premises)) if english else 0.6,
            "lacking": 1 - min((copied(each, premises) for each in wanted), default=1),
            "unnoted": float(bool(missing_quantities("; ".join(figures), [noted])) and english),
            "misread": float(english and misreads_cell(noted, premises)),
            "unforeseen": float(self.intent.form != "calculate"),
        }
        missing = tuple(n for n in self.subject.absent if english and not has_name(n, quotes))
        # Its figures are in plain sight, so a doubtful one misleads little.
        chance = max(certainty_of_formula(signals), GUESS)
        untied = any(is_untied(each.text, each.quote, self.view) for each in operands)
        if missing or untied or (found.calculation and found.calculation.notes):
            chance = min(chance, DOUBTFUL)
        facts = tuple(Fact(fact.quotes) for fact in found.facts)
        return replace(found, facts=facts, certainty=chance, missing=missing)

    def summary(self, found: Checked) -> Checked:
        """It has no one answer to be wrong, and an unsupported sentence gives way to its quotes."""
        facts = list(map(self.supported, found.facts))
        share = fmean(fact.support >= SUPPORTED for fact in facts)
        return Checked(answer=_gist(facts), facts=tuple(facts), certainty=SURE + (1 - SURE) * share)

    def supported(self, fact: Fact) -> Fact:
        english = self.is_english(fact.quotes)
        judged = 0.0 if english else self._judged(Checked(facts=(fact,)), fact.quotes, in_full=True)
        return replace(fact, support=self._support(fact, judged, english))

    @property
    def _last_step(self) -> str:
        return self.asking if self.naming else self.intent.question

    def is_english(self, quotes: Sequence[Quote]) -> bool:
        return self.intent.language == "English" and not self.is_translated(quotes)

    def _is_beyond_a_look_up(self, found: Checked, english: bool) -> bool:
        """The small reader cannot weigh a clause, see a tick, or do more than copy a title."""
        quote = found.deciding
        is_title = key_terms(quote.text) <= key_terms(quote.passage.context)
        return (
            not english or is_verdict(found.answer or "") or bool(options(quote.body)) or is_title
        )

    def _judged(self, found: Checked, quotes: Sequence[Quote], *, in_full: bool) -> float:
        question, premises = self._last_step, list(map(self.premise, quotes))
        if self.chat:
            said = [fact.text for fact in found.facts if fact.text and in_full]
            reply = " ".join(dict.fromkeys([*said, found.answer or ""]))
            verdict = judge(question, reply, _headed_once(quotes, premises), self.chat)
            if verdict is not None:
                return verdict
        claim = f"The answer to “{question}” is {found.answer}"
        return self.models.reader.support(claim, premises)

    def _entailed(self, fact: Fact) -> float:
        premises = [as_prose(self.premise(quote)) for quote in fact.quotes]
        return self.models.verifier.support(fact.text or "", premises)

    def _support(self, fact: Fact, judged: float, english: bool) -> float:
        if not fact.text or fact.text[-1].isalnum():  # Half a sentence may say something else.
            return 0.0
        premises = list(map(self.premise, fact.quotes))
        if english:
            return support(fact.text, premises, self.models.verifier)
        if language_of(fact.text) not in (None, self.intent.language):
            return 0.0
        translated = self.is_translated(fact.quotes)
        lacking = ungrounded(fact.text, premises, in_english=False, translated=translated)
        return 0.0 if lacking else judged

    def is_translated(self, quotes: Sequence[Quote]) -> bool:
        texts = (self.view.element(q.passage.content, q.passage.element).text for q in quotes)
        return any(
            (language_of(text[:2_000]) or "English") != self.intent.language for text in texts
        )

    def premise(self, quote: Quote) -> str:
        """With what its document is about, which a clause seldom says."""
        context = setting(quote.passage, self.view)
        names = self.subject.names_in(quote.passage.content)
        unsaid = [n for n in names if not holds_phrase(f"{context} {quote.text}", n)]
        about = ", ".join(filter(None, [*unsaid, context]))
        return f"{about}: {spelt_out(quote)}" if about else spelt_out(quote)


def _headed_once(quotes: Sequence[Quote], premises: Sequence[str]) -> list[str]:
    return [
        spelt_out(quote) if at and quotes[at - 1].passage == quote.passage else premises[at]
        for at, quote in enumerate(quotes)
    ]


def _gist(facts: Sequence[Fact]) -> str:
    first = next(fact for fact in facts if fact.text)
    assert first.text
    return first.text if first.support >= SUPPORTED else deciding(first.text, first.quotes).body
