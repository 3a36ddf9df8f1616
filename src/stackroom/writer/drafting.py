"""The model writes from numbered lines. A sentence that fails its checks gives way to them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from stackroom.checks.grounding import ungrounded
from stackroom.checks.merging import moves_a_figure
from stackroom.checks.support import SUPPORTED, support
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Models
from stackroom.reader.checking import Checker
from stackroom.reader.evidence import lay_out
from stackroom.reader.intent import Intent
from stackroom.reader.lines import cited_sentences, sentences_rule
from stackroom.reader.reading import Fact
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms
from stackroom.writer.claims import Claim, Paragraph, written
from stackroom.writer.quoting import quoting

_SENTENCES = 6  # Of a paragraph.
_SENTENCES_A_QUOTE = 0.6
_CHARACTERS = 320
_TOKENS_A_SENTENCE = 60
_INFERENCE = "Inference:"
_SOUND = 0.7  # The model's own chance that an inference follows.


@dataclass(frozen=True, slots=True, kw_only=True)
class Drafter:
    brief: Intent
    subject: Subject
    view: View
    models: Models

    def paragraph(
        self, heading: str, quotes: Sequence[Quote], answers: Mapping[Quote, Claim]
    ) -> Paragraph:
        """`answers` has the research's own sentence for each quote that must not be left out."""
        evidence = lay_out(quotes, self.view, self.subject)
        # Allowed a sentence for each line, a small model copies them out.
        most = min(math.ceil(_SENTENCES_A_QUOTE * len(quotes)), _SENTENCES)
        request = (
            f"Section: {heading}\nRetell the main facts in {self.brief.language}, in new words "
            f"and at most {most} short sentences."
        )
        allowed = min(most + 1, _SENTENCES)
        drafts = self._draft("section", evidence.text, len(quotes), request, allowed)
        passed: Paragraph = []
        owed = [] if drafts else list(quotes)
        order: list[Claim | Quote] = []
        for text, lines in drafts:
            cited = tuple(evidence.quotes[line] for line in lines)
            if not _is_new(text, passed):
                continue
            claim = self._checked(text, cited, quotes)
            passed += [claim] if claim else []
            order += [claim] if claim else cited
        claims: Paragraph = []
        for each in dict.fromkeys([*order, *owed, *(q for q in quotes if q in answers)]):
            if isinstance(each, Claim):
                claims.append(each)
            elif not any(claim.rests_on(each) for claim in (*passed, *claims)):
                is_written = each in answers and answers[each].origin == "written"
                claims += [answers[each]] if is_written else self.quoted([each], claims)
        return claims

    def quoted(self, quotes: Sequence[Quote], said: Sequence[Claim] = ()) -> Paragraph:
        return quoting(quotes, said, self.view, self.models)

    def summary(self, findings: Sequence[Claim], most: int) -> Paragraph:
        # A quote's "we" means nothing without its source.
        premise = self._checker(()).premise
        said = (premise(c.quotes[0]) if c.origin == "quoted" else c.text for c in findings)
        lines = (f"[{n}] {' '.join(text.split())}" for n, text in enumerate(said, start=1))
        request = f"Summarise it, in {self.brief.language}."
        claims: Paragraph = []
        for text, numbers in self._draft(
            "overview", "\n".join(lines), len(findings), request, most
        ):
            cited = [findings[number] for number in numbers]
            if text.startswith(_INFERENCE):
                claims += self._inferred(text.removeprefix(_INFERENCE).strip(), cited)
            elif _is_new(text, claims):
                claim = self._summarised(text, cited)
                claims += [claim] if claim else [c for c in cited if _is_new(c.text, claims)]
        return claims[: most + 1]

    def _draft(
        self, task: str, lines: str, count: int, request: str, most: int
    ) -> list[tuple[str, tuple[int, ...]]]:
        chat, tokens = self.models.reading_chat, most * _TOKENS_A_SENTENCE
        asked = f"{lines}\n\nBrief: {self.brief.question}\n{request}"
        messages = with_examples(__package__, task, asked)
        if not (chat and count) or chat.room(messages) < tokens:
            return []
        grammar = f"root ::= sentences{sentences_rule(count, most, _CHARACTERS)}"
        reply = chat.complete(messages, max_tokens=tokens, grammar=grammar)
        # Half a line could say something else than the whole.
        return cited_sentences(
            reply.text if reply.finished else reply.text.rpartition("\n")[0], count
        )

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
        if score < SUPPORTED:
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


def _quotes_of(claims: Sequence[Claim]) -> tuple[Quote, ...]:
    return tuple(dict.fromkeys(quote for claim in claims for quote in claim.quotes))


def _is_new(text: str, said: Sequence[Claim]) -> bool:
    return bool(key_terms(text) - key_terms(" ".join(claim.text for claim in said)))
