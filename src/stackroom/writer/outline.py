"""A report's plan: the questions that its reader would ask, grouped under headings."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat, ScoringChat
from stackroom.text.terms import key_terms, words

Genre = Literal["explanation", "chronology", "review", "comparison"]

_AT_ONCE = 6  # Of the user's headings.
_MOST_OPTIONS = 6
_EXTRACTS_A_SECTION = 4
_TOKENS_A_LINE, _TOKENS_A_QUESTION = 24, 28
_FINDING_CHARACTERS = 400
_MAY_BELONG = 0.3
_NO_GAPS = "nothing more"
_SUMMARIES = key_terms("summary executive abstract")
_RULES = rf"""
heading ::= [^\n|# ] [^\n|#?]{{1,50}}
question ::= " | " [^\n|# ] [^\n|#?]{{3,130}} [?？؟]
option ::= [^\n|; ] [^\n|;]{{0,60}}
options ::= "comparison | " option ("; " option){{1,{_MOST_OPTIONS - 1}}}
"""


@dataclass(frozen=True, slots=True)
class Part:
    heading: str
    questions: tuple[str, ...] = ()  # In a comparison, a heading with none is a criterion.
    is_given: bool = False  # By the user.
    is_rest: bool = False  # It tells the clauses of one document that no question reached.


@dataclass(frozen=True, slots=True)
class Outline:
    parts: tuple[Part, ...]
    genre: Genre = "explanation"
    options: tuple[str, ...] = ()


def is_summary(heading: str) -> bool:
    return bool(key_terms(heading)) and key_terms(heading) <= _SUMMARIES


def is_question(heading: str) -> bool:
    return heading.endswith(("?", "？", "؟"))


def belongs(finding: str, brief: str, chat: ScoringChat) -> bool:
    request = f"Brief: {brief}\nFinding: {finding[:_FINDING_CHARACTERS]}\nDoes it belong?"
    messages = with_examples(__package__, "on_brief", request)
    return chat.room(messages) <= 0 or chat.chance_of_yes(messages) >= _MAY_BELONG


@dataclass(frozen=True, slots=True, kw_only=True)
class Outliner:
    brief: str
    language: str
    extracts: str
    chat: Chat

    def drafted(self, sections: int, questions: int) -> Outline:
        """It has no parts if the model gave no usable reply."""
        # Left to itself, it writes as many sections as its examples have, whatever the length.
        least = max(min(sections // 2, self.extracts.count("\n") // _EXTRACTS_A_SECTION), 1)
        plain = rf'("\n" heading question{{1,{questions}}}){{{least},{sections}}}'
        # Asked for a question on each criterion, a small model asks which option is the best.
        grammar = _grammar(plain, rf'("\n" heading){{2,{sections}}}')
        request = self._request() + f" Write at least {least} sections." * (least > 1)
        return _parsed(self._ask("outline", request, grammar, sections, questions))

    def under(self, headings: Sequence[str], questions: int) -> Outline:
        """A heading that asks is its own question."""
        wanted = [heading for heading in headings if not is_question(heading)]
        outlines: list[Outline] = []
        for start in range(0, len(wanted), _AT_ONCE):
            batch = [each.replace("|", "/") for each in wanted[start : start + _AT_ONCE]]
            lines = [json.dumps(f"\n{heading}", ensure_ascii=False) for heading in batch]
            plain = " ".join(f"{line} question{{1,{questions}}}" for line in lines)
            compared = " ".join(f"{line} question?" for line in lines)
            request = self._request(f", under these headings: {'; '.join(batch)}")
            grammar = _grammar(plain, compared if not outlines or outlines[0].options else None)
            outlines.append(_parsed(self._ask("outline", request, grammar, len(batch), questions)))
        asked = {tuple(words(p.heading)): p.questions for each in outlines for p in each.parts}
        parts = tuple(
            Part(each, (each,) if is_question(each) else asked.get(tuple(words(each)), ()), True)
            for each in headings
        )
        return replace(outlines[0], parts=parts) if outlines else Outline(parts)

    def gaps(self, found: Mapping[str, Mapping[str, str | None]], most: int) -> list[Part]:
        """Further questions. `found` has the answers so far, by heading and question."""
        lines = [
            f"{heading} | {question} {(answer or 'Not found.')[:100]}"
            for heading, answers in found.items()
            for question, answer in answers.items()
        ]
        request = "\n".join(
            [f"Brief: {self.brief}", *lines, f"What is missing, in {self.language}?"]
        )
        known = " | ".join(json.dumps(heading, ensure_ascii=False) for heading in found)
        grammar = rf"""root ::= "{_NO_GAPS}" | gap ("\n" gap){{0,{most - 1}}}
gap ::= ({known}) question{_RULES}"""
        asked = {frozenset(key_terms(question)) for each in found.values() for question in each}
        gaps = []
        for part in _parts(self._ask("gaps", request, grammar, most, 1)):
            if part.heading in found and frozenset(key_terms(part.questions[0])) not in asked:
                asked.add(frozenset(key_terms(part.questions[0])))
                gaps.append(Part(part.heading, part.questions[:1]))
        return gaps[:most]

    def _request(self, headings: str = "") -> str:
        asked = headings or ". Cover what happened or holds, why, and with what result."
        return f"Brief: {self.brief}\nPlan it, in {self.language}{asked}"

    def _ask(self, task: str, request: str, grammar: str, lines: int, questions: int) -> list[str]:
        messages = with_examples(__package__, task, f"{self.extracts}\n\n{request}")
        tokens = (lines + 1) * _TOKENS_A_LINE + lines * questions * _TOKENS_A_QUESTION
        if (tokens := min(tokens, self.chat.room(messages))) < _TOKENS_A_LINE:
            return []
        reply = self.chat.complete(messages, max_tokens=tokens, grammar=grammar)
        return reply.text.splitlines()[: None if reply.finished else -1]


def _grammar(plain: str, compared: str | None) -> str:
    genres = " | ".join(f'"{genre}"' for genre in get_args(Genre) if genre != "comparison")
    return f"root ::= ({genres}) {plain}" + f" | options {compared}" * bool(compared) + _RULES


def _parsed(lines: Sequence[str]) -> Outline:
    genre, _, listed = (part.strip() for part in next(iter(lines), "").partition("|"))
    options = tuple(dict.fromkeys(filter(words, map(str.strip, listed.split(";")))))
    parts = tuple(_parts(lines[1:]))
    if genre == "comparison" and len(options) > 1:
        criteria = dict.fromkeys(line.strip() for line in lines[1:] if "|" not in line)
        parts = (*map(Part, filter(words, criteria)), *parts)
        return Outline(parts, "comparison", options[:_MOST_OPTIONS])
    is_known = genre in get_args(Genre) and genre != "comparison"
    return Outline(parts, cast(Genre, genre) if is_known else "explanation")


def _parts(lines: Sequence[str]) -> list[Part]:
    """Without what a small model says twice."""
    questions: dict[str, list[str]] = {}
    seen: set[frozenset[str]] = set()
    for line in lines:
        heading, *asked = (field.strip() for field in line.split("|"))
        for question in asked:
            if words(heading) and words(question) and frozenset(words(question)) not in seen:
                seen.add(frozenset(words(question)))
                questions.setdefault(heading, []).append(question)
    return [Part(heading, tuple(asked)) for heading, asked in questions.items()]
