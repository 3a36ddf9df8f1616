"""The checks that every reply passes, whichever model gave it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from stackroom.checks.grounding import copied, ungrounded
from stackroom.checks.mismatch import answers_another_question
from stackroom.checks.orders import is_planted
from stackroom.checks.rows import as_prose
from stackroom.checks.support import SUPPORTED, support
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase, key_terms
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Models, ScoringChat
from stackroom.reader.answers import agree, is_usable, is_verdict
from stackroom.reader.certainty import DOUBTFUL, GUESS, SURE, certainty, log_odds
from stackroom.reader.evidence import options, setting, spelt_out
from stackroom.reader.faults import are_linked, is_unticked, reads_a_blank
from stackroom.reader.intent import Intent
from stackroom.reader.reading import Fact, Reply, plain
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.subject import Subject, respelt
from stackroom.retrieval.view import View
from stackroom.text.languages import language_of

# Whether the user has rejected this answer from these quotes.
IsRejected = Callable[[str, Sequence[Quote]], bool]

_TERMS_WORTH_A_QUOTE = 2
_POSSIBLE = 0.05


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    """A reply that failed has no answer."""

    answer: str | None = None
    facts: tuple[Fact, ...] = ()
    certainty: float = 0.0
    barred: tuple[Quote, ...] = ()  # Not to be read again for this question.
    missing: tuple[str, ...] = ()  # Names of the question that the cited documents lack.

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return tuple(dict.fromkeys(quote for fact in self.facts for quote in fact.quotes))

    @property
    def deciding(self) -> Quote:
        """The quote that holds most of the answer; of equals, the last."""
        return _deciding(self.answer or "", self.quotes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Checker:
    intent: Intent
    asking: str  # The question as it was read, with any names found on the way.
    subject: Subject
    shown: Sequence[Quote]
    links: Sequence[Quote]  # That led from the subject to other documents, in order.
    view: View
    models: Models
    chat: ScoringChat | None  # That gave the reply, if it was not the small reader.
    is_rejected: IsRejected

    def check(self, reply: Reply) -> Checked:
        facts = [fact for fact in map(self._completed, reply.facts) if fact.quotes]
        if not facts:
            return Checked()
        answer = reply.answer or facts[0].text or ""
        joined = self._joined(answer, facts)
        if not joined:
            return Checked(barred=Checked(answer=answer, facts=tuple(facts)).quotes)
        found = Checked(answer=answer, facts=tuple(joined))
        if self.is_rejected(answer, found.quotes):
            return Checked(barred=(found.deciding,))
        if answers_another_question(self.asking, answer, found.quotes, self.view):
            return Checked(barred=(found.deciding,))
        if planted := self._planted(reply, found):
            return Checked(barred=planted)
        if reply.answer and not self._is_read_rightly(answer, found):
            return Checked()
        return (
            self._summary(found) if self.intent.form == "summary" else self._weighed(reply, found)
        )

    def _completed(self, fact: Fact) -> Fact:
        """With a further quote of the same documents, if the sentence plainly draws on it."""
        lacking = key_terms(fact.text or "") - key_terms(
            " ".join([self.intent.question, *map(self._premise, fact.quotes)])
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

    def _joined(self, answer: str, facts: Sequence[Fact]) -> list[Fact]:
        """Without quotes that nothing ties to the subject, and with those that tie the rest.

        Nothing, if the answer itself rests on such a quote.
        """
        cited = list(dict.fromkeys(quote for fact in facts for quote in fact.quotes))
        deciding = _deciding(answer, cited)
        links = [link for link in self.links if link not in cited]
        tied = [quote for quote in (*links, *cited) if self._is_about(quote)]
        if not self.subject.holders and self.intent.form == "value":
            tied = [*links, deciding]
        for _ in (*links, *cited):
            tied += [q for q in (*links, *cited) if q not in tied and self._is_tied(q, tied)]
        if not self.links and self.intent.form != "value":  # Each fact stands by itself.
            tied += [quote for quote in cited if self.subject.names_in(quote.passage.content)]
        if deciding not in tied:
            return []
        own = [replace(f, quotes=tuple(q for q in f.quotes if q in tied)) for f in facts]
        passages = {quote.passage for quote in cited}
        is_direct = (
            self.subject.holders
            and self._is_about(deciding)
            and self.asking == self.intent.question
        )
        leading = [q for q in links if q in tied and q.passage not in passages and not is_direct]
        return [*(Fact((quote,)) for quote in leading), *(fact for fact in own if fact.quotes)]

    def _is_about(self, quote: Quote) -> bool:
        name = next(iter(self.subject.holders), "")
        return self.subject.is_about(quote.passage.content) or self._has(name, [quote])

    def _is_tied(self, quote: Quote, tied: Sequence[Quote]) -> bool:
        """Only a name that the question described leads freely out of its subject's own file."""
        strictly = self.asking == self.intent.question and any(self.subject.headed.values())
        pairs = [(other, quote) for other in tied]
        pairs += [(quote, other) for other in tied if not self.subject.holders]
        return any(are_linked(a, b.passage, self.view, strictly=strictly) for a, b in pairs)

    def _has(self, name: str, quotes: Sequence[Quote]) -> bool:
        passages = [quote.passage for quote in quotes]
        spelt = respelt(name, passages)
        return any(holds_phrase(passage.indexed, spelt) for passage in passages)

    def _planted(self, reply: Reply, found: Checked) -> tuple[Quote, ...]:
        is_one = reply.answer and self.intent.form == "value"
        resting = (
            [found.deciding] if is_one else [_deciding(f.text or "", f.quotes) for f in found.facts]
        )
        resting += [link for link in self.links if link in found.quotes]
        judges = self.chat, self.models.verifier
        return tuple(q for q in dict.fromkeys(resting) if is_planted(q, self.view, *judges))

    def _is_read_rightly(self, answer: str, found: Checked) -> bool:
        question, premises = self.intent.question, list(map(self._premise, found.quotes))
        if not self.chat and not is_usable(question, answer, premises):
            return False
        is_grounded = (
            is_verdict(answer)
            or (self.intent.form == "yes/no" and answer.rstrip(".。").isalpha())  # In any language.
            or not ungrounded(
                answer,
                premises,
                in_english=self.intent.language == "English",
                translated=self._is_translated(found.quotes),
            )
        )
        return (
            is_grounded
            and not is_unticked(answer, found.quotes)
            and not reads_a_blank(question, answer, found.deciding)
        )

    def _weighed(self, reply: Reply, found: Checked) -> Checked:
        answer, quotes, models = found.answer or "", found.quotes, self.models
        premises, question = list(map(self._premise, quotes)), self.intent.question
        translated = self._is_translated(quotes)
        # The small models know only English.
        english = self.intent.language == "English" and not translated
        judged = self._judged(found, in_full=not english or not reply.answer)
        written = [fact for fact in found.facts if fact.text]
        is_span = bool(reply.answer) and self.intent.form == "value" and not is_verdict(answer)
        signals = {
            "judged": log_odds(judged),
            "commitment": log_odds(reply.commitment),
            "confidence": log_odds(reply.confidence),
            "copied": 1.0 if translated or not is_span else copied(answer, premises),
            "coverage": 0.7 if translated else coverage(self.view, question, " ".join(premises)),
            "echo": float(is_span and not translated and copied(answer, [self.asking]) == 1),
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
        missing = tuple(name for name in named if not self._has(name, quotes))
        chance = certainty(signals, by_chat=bool(self.chat))
        if missing or (not self.chat and self._is_beyond_a_look_up(found, english)):
            chance = min(chance, DOUBTFUL)
        facts = tuple(replace(f, support=self._support(f, judged, english)) for f in found.facts)
        # A doubtful explanation is shown as its quotes, which can mislead less than a value.
        if not reply.answer and judged >= _POSSIBLE and any(f.support >= SUPPORTED for f in facts):
            chance = max(chance, GUESS)
        answer = reply.answer or _gist(facts)
        return Checked(answer=answer, facts=facts, certainty=chance, missing=missing)

    def _summary(self, found: Checked) -> Checked:
        """It has no one answer to be wrong, and an unsupported sentence gives way to its quotes."""
        facts = []
        for fact in found.facts:
            english = self.intent.language == "English" and not self._is_translated(fact.quotes)
            judged = 0.0 if english else self._judged(Checked(facts=(fact,)), in_full=True)
            facts.append(replace(fact, support=self._support(fact, judged, english)))
        share = fmean(fact.support >= SUPPORTED for fact in facts)
        return Checked(answer=_gist(facts), facts=tuple(facts), certainty=SURE + (1 - SURE) * share)

    def _is_beyond_a_look_up(self, found: Checked, english: bool) -> bool:
        """The small reader cannot weigh a clause, see a tick, or do more than copy a title."""
        quote = found.deciding
        is_title = key_terms(quote.text) <= key_terms(quote.passage.context)
        return (
            not english or is_verdict(found.answer or "") or bool(options(quote.body)) or is_title
        )

    def _judged(self, found: Checked, *, in_full: bool) -> float:
        """Whether the quotes suffice is asked apart from answering, which a model is keen to do."""
        question, premises = self.intent.question, list(map(self._premise, found.quotes))
        chat = self.chat
        if chat:
            said = [fact.text for fact in found.facts if fact.text and in_full]
            reply = " ".join(dict.fromkeys([*said, found.answer or ""]))
            sources = "\n".join(_headed_once(found.quotes, premises))
            request = f"Sources: {sources}\nQuestion: {question}\nReply: {reply}\nRight?"
            messages = with_examples(__package__, "judge", request)
            if chat.room(messages) > 0:
                return chat.chance_of_yes(messages)
        claim = f"The answer to “{question}” is {found.answer}"
        return self.models.reader.support(claim, premises)

    def _entailed(self, fact: Fact) -> float:
        premises = [as_prose(self._premise(quote)) for quote in fact.quotes]
        return self.models.verifier.support(fact.text or "", premises)

    def _support(self, fact: Fact, judged: float, english: bool) -> float:
        if not fact.text or fact.text[-1].isalnum():  # Half a sentence may say something else.
            return 0.0
        premises = list(map(self._premise, fact.quotes))
        if english:
            return support(fact.text, premises, self.models.verifier)
        if language_of(fact.text) not in (None, self.intent.language):
            return 0.0
        translated = self._is_translated(fact.quotes)
        lacking = ungrounded(fact.text, premises, in_english=False, translated=translated)
        return 0.0 if lacking else judged

    def _is_translated(self, quotes: Sequence[Quote]) -> bool:
        texts = (self.view.element(q.passage.content, q.passage.element).text for q in quotes)
        return any(
            (language_of(text[:2_000]) or "English") != self.intent.language for text in texts
        )

    def _premise(self, quote: Quote) -> str:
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
    return first.text if first.support >= SUPPORTED else _deciding(first.text, first.quotes).body


def _deciding(answer: str, quotes: Sequence[Quote]) -> Quote:
    def fit(quote: Quote) -> tuple[bool, float, float]:
        held = copied(answer, [quote.body]), copied(answer, [quote.in_context])
        return holds_phrase(quote.body, answer), *held

    return max(reversed(quotes), key=fit)
