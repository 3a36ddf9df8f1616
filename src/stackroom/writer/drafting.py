"""The model writes from numbered lines. A sentence that fails its checks gives way to them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from stackroom.checks.grounding import ungrounded
from stackroom.checks.merging import moves_a_figure
from stackroom.checks.support import SUPPORTED, support
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Models
from stackroom.reader.checking import Checker
from stackroom.reader.evidence import lay_out, size
from stackroom.reader.intent import Intent
from stackroom.reader.lines import cited_sentences, sentence_of_all, sentences_rule
from stackroom.reader.reading import Fact
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.text.numbers import find_numbers
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import key_terms
from stackroom.writer.claims import Claim, Paragraph, written
from stackroom.writer.clauses import has_amount, is_lead_in
from stackroom.writer.quoting import lead_in, quoting

_JOINED_TOKENS = 60  # Of two statements that are told as one.
_CHARACTERS = 320
_TOKENS_A_SENTENCE = 80
_INFERENCE = "Inference:"
_SOUND = 0.7  # The model's own chance that an inference follows.


@dataclass(frozen=True, slots=True, kw_only=True)
class Drafter:
    brief: Intent
    subject: Subject
    view: View
    models: Models

    def paragraph(self, quotes: Sequence[Quote], answers: Mapping[Quote, Claim]) -> Paragraph:
        """`answers` has the research's own sentence for some of the quotes.

        Shown them all at once, a small model copies a few, skips the main one and cites the wrong.
        """
        claims: Paragraph = []
        for group in _groups(quotes):
            shown = _to_retell(group, self.view)
            for text, cited in self.retold(shown) if shown else ():
                is_fit = _is_new(text, claims) and is_a_retelling(text, cited)
                claim = self._checked(text, cited, shown) if is_fit else None
                claims += [claim] if claim and claim.origin != "quoted" else []
            for quote in group:
                if not any(claim.rests_on(quote) for claim in claims):
                    is_written = quote in answers and answers[quote].origin == "written"
                    claims += [answers[quote]] if is_written else self.quoted([quote], claims)
        return claims

    def quoted(self, quotes: Sequence[Quote], said: Sequence[Claim] = ()) -> Paragraph:
        return quoting(quotes, said, self.view, self.models)

    def summary(self, findings: Sequence[Claim], most: int) -> Paragraph:
        # A quote's "we" means nothing without its source.
        premise = self._checker(()).premise
        said = (premise(c.quotes[0]) if c.origin == "quoted" else c.text for c in findings)
        lines = (f"[{n}] {' '.join(text.split())}" for n, text in enumerate(said, start=1))
        request = f"Brief: {self.brief.question}\nSummarise it, in {self.brief.language}."
        claims: Paragraph = []
        rule = sentences_rule(len(findings), most, _CHARACTERS)
        drafts = self._draft("overview", "\n".join(lines), len(findings), request, rule, most)
        for text, numbers in drafts:
            cited = [findings[number] for number in numbers]
            if text.startswith(_INFERENCE):
                claims += self._inferred(text.removeprefix(_INFERENCE).strip(), cited)
            elif _is_new(text, claims):
                claim = self._summarised(text, cited)
                claims += [claim] if claim else [c for c in cited if _is_new(c.text, claims)]
        # The outline puts the main thing first, and a small model may pass over it.
        if claims and not any(c.rests_on(q) for c in claims for q in findings[0].quotes):
            claims.insert(0, findings[0])
        return claims[: most + 1]

    def retold(self, quotes: Sequence[Quote]) -> list[tuple[str, list[Quote]]]:
        evidence = lay_out(quotes, self.view, self.subject)
        request = f"Retell it in {self.brief.language}, in new words."
        rule = sentence_of_all(len(quotes), _CHARACTERS)
        drafts = self._draft("section", evidence.text, len(quotes), request, rule, 1)
        return [(text, [evidence.quotes[line] for line in lines]) for text, lines in drafts]

    def _draft(
        self, task: str, lines: str, count: int, request: str, rule: str, most: int
    ) -> list[tuple[str, tuple[int, ...]]]:
        chat, tokens = self.models.reading_chat, most * _TOKENS_A_SENTENCE
        messages = with_examples(__package__, task, f"{lines}\n\n{request}")
        if not (chat and count) or chat.room(messages) < tokens:
            return []
        reply = chat.complete(messages, max_tokens=tokens, grammar=f"root ::= sentences{rule}")
        # Half a line could say something else than the whole.
        lines = reply.text if reply.finished else reply.text.rpartition("\n")[0]
        return [each for each in cited_sentences(lines, count) if len(each[0]) < _CHARACTERS]

    def _checker(self, shown: Sequence[Quote]) -> Checker:
        return Checker(
            intent=replace(self.brief, form="summary"),
            asking="",
            subject=self.subject,
            shown=shown,
            links=(),
            view=self.view,
            models=self.models,
            chat=self.models.reading_chat,
            is_rejected=lambda answer, quotes: False,
        )

    def _checked(self, text: str, cited: Sequence[Quote], shown: Sequence[Quote]) -> Claim | None:
        checker = self._checker(shown)
        fact = checker.sentence(Fact(tuple(cited), text))
        if not fact or fact.support < SUPPORTED:
            return None
        prose = [quote.text for quote in fact.quotes if quote.passage.kind == "text"]
        is_merged = len(prose) > 1 and checker.is_english(fact.quotes)
        if is_merged and moves_a_figure(text, prose, self.models.verifier):
            return None
        return written(text, fact.quotes, fact.support)

    def _summarised(self, text: str, cited: Sequence[Claim]) -> Claim | None:
        """What code computed stands in no quote, so its own sentence is a premise too."""
        quotes = _quotes_of(cited)
        if not (computed := [claim.text for claim in cited if claim.origin == "computed"]):
            return self._checked(text, quotes, quotes)
        stated = [self._checker(quotes).premise(quote) for quote in quotes]
        score = support(text, [*computed, *stated], self.models.verifier)
        prose = [quote.text for quote in quotes if quote.passage.kind == "text"]
        is_moved = len(cited) > 1 and moves_a_figure(text, prose, self.models.verifier)
        if score < SUPPORTED or is_moved:
            return None
        return Claim(text=text, quotes=quotes, support=round(score, 3), origin="inferred")

    def _inferred(self, text: str, cited: Sequence[Claim]) -> Iterator[Claim]:
        """It may bring no figure or name of its own."""
        chat, facts = self.models.reading_chat, [claim.shown for claim in cited]
        english = self.brief.language == "English"
        if not chat or text[-1:].isalnum() or not key_terms(text):
            return
        if ungrounded(text, [*facts, self.brief.question], in_english=english, translated=False):
            return
        request = "\n".join([*facts, f"Conclusion: {text}", "Does it follow?"])
        messages = with_examples(__package__, "follows", request)
        if chat.room(messages) > 0 and (chance := chat.chance_of_yes(messages)) >= _SOUND:
            quotes = _quotes_of(cited)
            yield Claim(text=text, quotes=quotes, support=round(chance, 3), origin="inferred")


def _groups(quotes: Sequence[Quote]) -> list[list[Quote]]:
    """A short statement goes with the next of its passage, unless that has an amount.

    Joined, "Each has a winch" would take the figure of "Together they lift 400 tonnes".
    """
    groups: list[list[Quote]] = []
    for quote in quotes:
        last = groups[-1] if groups else []
        is_near = len(last) == 1 and last[0].passage == quote.passage
        if is_near and not has_amount(quote) and size(last[0]) + size(quote) <= _JOINED_TOKENS:
            last.append(quote)
        else:
            groups.append([quote])
    return groups


def retellings(quotes: Sequence[Quote], view: View) -> Iterator[list[Quote]]:
    """The lines of each call that a paragraph makes."""
    return filter(None, (_to_retell(group, view) for group in _groups(quotes)))


def _to_retell(group: Sequence[Quote], view: View) -> list[Quote]:
    return [] if is_lead_in(group[-1]) else [*lead_in(group[0], view), *group]


def is_a_retelling(text: str, quotes: Sequence[Quote]) -> bool:
    """It keeps their figures, and does not run on."""
    is_brief = len(list(sentence_spans(text))) <= len(quotes)
    return is_brief and not any(_drops_figures(text, quote) for quote in quotes)


def _drops_figures(text: str, quote: Quote) -> bool:
    """A retelling with none of its amounts or shares may be true, but has lost the finding."""
    own = {number.value for number in find_numbers(quote.text) if number.unit}
    return bool(own) and own.isdisjoint(number.value for number in find_numbers(text))


def _quotes_of(claims: Sequence[Claim]) -> tuple[Quote, ...]:
    return tuple(dict.fromkeys(quote for claim in claims for quote in claim.quotes))


def _is_new(text: str, said: Sequence[Claim]) -> bool:
    return bool(key_terms(text) - key_terms(" ".join(claim.text for claim in said)))
