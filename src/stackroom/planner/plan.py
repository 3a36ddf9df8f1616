"""From a question to its evidence and a checked answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from stackroom.core.quotes import Quote
from stackroom.core.results import Effort, Outcome, Planner, Step
from stackroom.planner.across import across, is_spread
from stackroom.planner.evidence import evidence_of
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.overview import overview
from stackroom.planner.pictures import find_pictures
from stackroom.planner.restating import in_the_questions_language
from stackroom.planner.searcher import Searcher
from stackroom.planner.summarising import summarise
from stackroom.planner.trace import steps_of
from stackroom.reader.amounts import with_scale
from stackroom.reader.calculation import Calculation, calculate, sameness, supersession
from stackroom.reader.certainty import DOUBTFUL, GUESS, SURE
from stackroom.reader.checked import Checked
from stackroom.reader.estimates import hedged
from stackroom.reader.intent import BLANK, Intent, Parts, interpret
from stackroom.reader.reading import Fact
from stackroom.reader.sameness import chance_of_same
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.subject import with_uncapitalised
from stackroom.text.names import names_within
from stackroom.text.numbers import find_numbers
from stackroom.text.terms import agree, key_terms, related

# In units of work; and the certainty at which a search stops early.
BUDGETS: dict[Effort, int] = {"quick": 3, "standard": 24, "deep": 80}
_ENOUGH: dict[Effort, float] = {"quick": GUESS, "standard": DOUBTFUL, "deep": 0.9}
_PLAINLY_STATED = 0.9


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    intent: Intent
    status: Outcome
    answer: str | None
    certainty: float
    facts: tuple[Fact, ...]
    calculation: Calculation | None = None
    missing: tuple[str, ...]
    evidence: tuple[Ranked, ...]
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    outdated: frozenset[Quote] = frozenset()
    interrupted: bool = False
    is_of_library: bool = False  # It rests on documents that it does not cite, too.

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return Checked(facts=self.facts, calculation=self.calculation).quotes


def plan(question: str, searcher: Searcher, effort: Effort, planner: Planner) -> Plan:
    try:
        intent = interpret(question, searcher.chat)
    except KeyboardInterrupt:
        return _plan(
            Checked(), Inquiry(Intent(question=question), searcher), [], searcher, stopped=True
        )
    return follow(intent, searcher, effort, planner)


def follow(intent: Intent, searcher: Searcher, effort: Effort, planner: Planner) -> Plan:
    """Plan a question that has been interpreted."""
    names = with_uncapitalised(intent.names, intent.question, searcher.view)
    intent = replace(intent, names=names)
    whole, parts = Inquiry(intent, searcher), list[Inquiry]()
    stated: Inquiry | None = None
    found, stopped, is_of_library = None, True, False
    # Another reading seldom settles the chat model's doubt, but the small reader's are cheap.
    enough = _ENOUGH[effort] if searcher.chat or effort == "quick" else max(_ENOUGH[effort], SURE)
    with suppress(KeyboardInterrupt):
        if intent.form == "summary":
            found = summarise(intent, searcher, BUDGETS[effort])
        elif intent.form == "contents":
            found, is_of_library = overview(searcher.view), True
        elif intent.form == "picture" and intent.operands:
            found = find_pictures(" and ".join(intent.operands), searcher)
            is_of_library = found is not None
        elif (intent.form == "many" or intent.parts) and whole.query():
            found = whole.best.state.checked
        elif intent.parts and planner != "none":
            parts = [Inquiry(part, searcher) for part in _parts(intent.parts, intent.language)]
            for part in parts:
                part.pursue(planner, BUDGETS[effort] // 2, enough)
            found = _compared(intent.question, intent.parts, parts, searcher)
        elif planner != "none" and not searcher.found_no_rows and is_spread(intent, searcher):
            found = across(intent, searcher, effort)
            is_of_library = found is not None
        elif intent.form == "calculate" and len(intent.operands) < 2 and searcher.chat:
            # One figure is more often wanted as it stands than times a period, and a model that is
            # asked for a formula makes one up.
            stated = Inquiry(replace(intent, form="value", operands=()), searcher)
            stated.pursue(planner, BUDGETS["quick"], enough)
            first = stated.best.state.checked
            is_no_figure = first.certainty >= DOUBTFUL and not find_numbers(first.answer or "")
            if first.certainty >= _PLAINLY_STATED or is_no_figure:
                whole, found = stated, _read(stated, (), searcher)
        if found is None:
            work = BUDGETS["quick"] if parts else BUDGETS[effort] // (2 if stated else 1)
            whole.pursue(planner, work, enough)
        stopped = False
    checked = _read(whole, parts, searcher) if found is None else found
    if stated and found is None:
        checked = _stated_or_computed(_read(stated, (), searcher), checked)
    planned = _plan(hedged(checked), whole, parts, searcher, stopped=stopped)
    return replace(planned, is_of_library=is_of_library)


def _stated_or_computed(stated: Checked, computed: Checked) -> Checked:
    """Where one figure was wanted, a stated one goes before a formula over several, in doubt."""
    calculation = computed.calculation
    if not calculation and agree(stated.answer, computed.answer):
        return max(computed, stated, key=lambda each: each.certainty)
    if stated.certainty < DOUBTFUL or not calculation or len(calculation.operands) < 2:
        return computed
    if calculation.is_revision or agree(stated.answer, computed.answer):
        return computed
    return replace(stated, certainty=DOUBTFUL)


def _plan(
    checked: Checked, whole: Inquiry, parts: Sequence[Inquiry], searcher: Searcher, *, stopped: bool
) -> Plan:
    question = whole.intent.question
    # A reading is checked for this too, but a result that code made of several is not.
    if checked.answer and searcher.is_rejected(checked.answer, checked.quotes):
        checked = Checked()
    status: Outcome = "partial" if checked.quotes else "not_found"
    if checked.answer and checked.certainty >= SURE:
        status = "answered"
    used = parts if parts and not whole.tree.root.visits else [whole, *parts]
    evidence = evidence_of(question, used, searcher, checked.quotes)
    missing = checked.missing or _unmet(question, checked, evidence) * (not checked.calculation)
    notes = [*(checked.calculation.notes if checked.calculation else ()), *searcher.notes]
    return Plan(
        intent=whole.intent,
        status=status,
        answer=checked.answer,
        certainty=checked.certainty,
        facts=checked.facts,
        calculation=checked.calculation,
        missing=() if status == "answered" else missing,
        evidence=evidence,
        steps=steps_of(whole, parts, used),
        notes=tuple(dict.fromkeys(notes)),
        outdated=frozenset(searcher.outdated),
        interrupted=stopped,
    )


def _parts(parts: Parts, language: str) -> list[Intent]:
    return [
        Intent(
            question=parts.question.replace(BLANK, subject),
            language=language,
            names=tuple(dict.fromkeys([subject, *names_within(parts.question)])),
        )
        for subject in parts.subjects
    ]


def _compared(
    question: str, asked: Parts, parts: Sequence[Inquiry], searcher: Searcher
) -> Checked | None:
    found = [part.current.holds for part in parts]
    if (certainty := min(checked.certainty for checked in found)) < GUESS:
        return None
    stated, calculation = list(map(searcher.stated, found)), None
    if asked.comparison != "same":
        calculation = calculate(asked.comparison, asked.subjects, stated)
    elif searcher.chat and (chance := chance_of_same(question, stated, searcher.chat)) is not None:
        calculation = sameness(asked.subjects, stated, is_same=chance > 0.5)
        certainty = max(min(certainty, abs(2 * chance - 1)), GUESS)
    facts = tuple(fact for checked in found for fact in checked.facts)
    if not calculation:
        return None
    return Checked(
        answer=calculation.answer, facts=facts, calculation=calculation, certainty=certainty
    )


def _read(whole: Inquiry, parts: Sequence[Inquiry], searcher: Searcher) -> Checked:
    """The question's own reading; failing that, such of its parts as were found."""
    checked, replaced = whole.current.holds, whole.current.replaced
    if checked.certainty < GUESS:
        found = [part.current.holds for part in parts if part.current.holds.certainty >= SURE]
        lacking = (p for p in parts if p.current.holds.certainty < SURE)
        missing = tuple(part.best.state.question for part in lacking)
        return Checked(facts=tuple(fact for each in found for fact in each.facts), missing=missing)
    if replaced:
        calculation = supersession(searcher.stated(replaced), searcher.stated(checked))
        facts = (Fact((replaced.deciding,)), *(Fact(fact.quotes) for fact in checked.facts))
        return replace(checked, answer=calculation.answer, facts=facts, calculation=calculation)
    # Code could not compute it, so this may be one operand, or a guess between several.
    if parts or (searcher.found_no_rows and checked.deciding.passage.kind == "table"):
        checked = replace(checked, certainty=min(checked.certainty, DOUBTFUL))
    if whole.intent.form == "picture":  # None was found, and words that name a thing show none.
        checked = replace(checked, certainty=min(checked.certainty, DOUBTFUL))
    if whole.intent.form == "explain" or checked.calculation:
        return checked
    checked = replace(checked, answer=with_scale(searcher.stated(checked)))
    return replace(
        checked, answer=in_the_questions_language(checked, whole.intent.language, searcher)
    )


def _unmet(question: str, checked: Checked, evidence: Sequence[Ranked]) -> tuple[str, ...]:
    """The question's words that neither its quotes nor, without any, its best hit has."""
    texts = [q.passage.indexed for q in checked.quotes] or [h.passage.indexed for h in evidence[:1]]
    held = key_terms(" ".join(texts))
    typed = (word.strip('?,.;:"“”') for word in question.split())
    return tuple(w for w in typed if len(related(key_terms(w), held)) < len(key_terms(w)))
