"""From a question to its evidence and a checked answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from stackroom.core.names import names_within
from stackroom.core.quotes import Quote
from stackroom.core.results import Effort, Outcome, Planner, Step
from stackroom.core.terms import key_terms, related
from stackroom.planner.evidence import evidence_of
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.searcher import Searcher
from stackroom.planner.summarising import summarise
from stackroom.planner.trace import steps_of
from stackroom.reader.amounts import Stated, with_scale
from stackroom.reader.calculation import Calculation, calculate, supersession
from stackroom.reader.certainty import DOUBTFUL, GUESS, SURE
from stackroom.reader.checking import Checked
from stackroom.reader.extremes import asks_for_extreme, find_extreme
from stackroom.reader.intent import BLANK, Comparison, Intent, interpret
from stackroom.reader.reading import Fact
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.subject import with_uncapitalised

# In units of work; and the certainty at which a search stops early.
BUDGETS: dict[Effort, int] = {"quick": 3, "standard": 24, "deep": 80}
_ENOUGH: dict[Effort, float] = {"quick": GUESS, "standard": DOUBTFUL, "deep": 0.9}


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    status: Outcome
    answer: str | None
    certainty: float
    facts: tuple[Fact, ...]
    calculation: Calculation | None = None
    missing: tuple[str, ...]
    evidence: tuple[Ranked, ...]
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    interrupted: bool = False

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return Checked(facts=self.facts).quotes


@dataclass(frozen=True, slots=True)
class _Result:
    checked: Checked
    calculation: Calculation | None = None
    notes: tuple[str, ...] = ()


def plan(question: str, searcher: Searcher, effort: Effort, planner: Planner) -> Plan:
    whole, parts = Inquiry(Intent(question=question), searcher), list[Inquiry]()
    result, interrupted = None, True
    # Another reading seldom settles the chat model's doubt, but the small reader's are cheap.
    enough = _ENOUGH[effort] if searcher.chat or effort == "quick" else max(_ENOUGH[effort], SURE)
    with suppress(KeyboardInterrupt):
        intent = interpret(question, searcher.chat)
        intent = replace(intent, names=with_uncapitalised(intent.names, question, searcher.view))
        whole = Inquiry(intent, searcher)
        if (comparison := intent.comparison) and planner != "none":
            each = (_about(subject, comparison, intent) for subject in comparison.subjects)
            parts = [Inquiry(part, searcher) for part in each]
        for part in parts:
            part.pursue(planner, searcher.budget // 2, enough)
        if intent.form == "summary":
            summary = summarise(intent, searcher)
            result = _Result(summary.checked, notes=summary.notes)
        elif comparison and parts:
            result = _calculated(comparison, parts)
        elif planner != "none":
            result = _from_table(question, searcher)
        if not result:
            whole.pursue(planner, BUDGETS["quick"] if parts else searcher.budget, enough)
        interrupted = False
    used = parts if result and parts else [whole, *parts]
    result = result or _read(whole, parts)
    # A reading is checked for this too, but a result that code made of several is not.
    if result.checked.answer and searcher.is_rejected(result.checked.answer, result.checked.quotes):
        result = _Result(Checked())
    checked = result.checked
    status: Outcome = "partial" if checked.facts else "not_found"
    if checked.answer and checked.certainty >= SURE:
        status = "answered"
    evidence = evidence_of(question, used, searcher, checked.quotes)
    return Plan(
        status=status,
        answer=checked.answer,
        certainty=checked.certainty,
        facts=checked.facts,
        calculation=result.calculation,
        missing=()
        if status == "answered"
        else checked.missing or _unmet(question, checked, evidence),
        evidence=evidence,
        steps=steps_of(whole, parts, used),
        notes=result.notes,
        interrupted=interrupted,
    )


def _about(subject: str, comparison: Comparison, whole: Intent) -> Intent:
    names = dict.fromkeys([subject, *names_within(comparison.question)])
    question = comparison.question.replace(BLANK, subject)
    return Intent(question=question, language=whole.language, names=tuple(names))


def _calculated(comparison: Comparison, parts: Sequence[Inquiry]) -> _Result | None:
    found = [part.current.holds for part in parts]
    if (certainty := min(checked.certainty for checked in found)) < GUESS:
        return None
    calculation = calculate(comparison.operation, comparison.subjects, list(map(_stated, found)))
    facts = tuple(fact for checked in found for fact in checked.facts)
    if not calculation:
        return None
    return _Result(
        Checked(answer=calculation.answer, facts=facts, certainty=certainty), calculation
    )


def _from_table(question: str, searcher: Searcher) -> _Result | None:
    if not asks_for_extreme(question) or not searcher.view.store.passages.exist("table"):
        return None
    rows = [hit.passage for hit in searcher.search(question, kind="table")]
    if not (extreme := find_extreme(question, rows, searcher.view)):
        return None
    calculation = extreme.calculation
    facts = tuple(dict.fromkeys(Fact((operand.quote,)) for operand in calculation.operands))
    checked = Checked(answer=calculation.answer, facts=facts, certainty=extreme.certainty)
    return _Result(checked, calculation)


def _read(whole: Inquiry, parts: Sequence[Inquiry]) -> _Result:
    """The question's own reading; failing that, such of its parts as were found."""
    checked, replaced = whole.current.holds, whole.current.replaced
    if checked.certainty < GUESS:
        found = [part.current.holds for part in parts if part.current.holds.certainty >= SURE]
        lacking = (p for p in parts if p.current.holds.certainty < SURE)
        missing = tuple(part.best.state.question for part in lacking)
        facts = tuple(fact for each in found for fact in each.facts)
        return _Result(Checked(facts=facts, missing=missing))
    if replaced:
        calculation = supersession(_stated(replaced), _stated(checked))
        facts = (Fact((replaced.deciding,)), *(Fact(fact.quotes) for fact in checked.facts))
        return _Result(replace(checked, answer=calculation.answer, facts=facts), calculation)
    if parts:  # Code could not compute it, and this may be one operand, or a guess between two.
        checked = replace(checked, certainty=min(checked.certainty, DOUBTFUL))
    if whole.intent.form == "explain":
        return _Result(checked)
    return _Result(replace(checked, answer=with_scale(_stated(checked))))


def _stated(checked: Checked) -> Stated:
    return Stated(text=checked.answer or "", quote=checked.deciding)


def _unmet(question: str, checked: Checked, evidence: Sequence[Ranked]) -> tuple[str, ...]:
    """The question's words that neither its quotes nor, without any, its best hit has."""
    texts = [q.passage.indexed for q in checked.quotes] or [h.passage.indexed for h in evidence[:1]]
    held = key_terms(" ".join(texts))
    typed = (word.strip('?,.;:"“”') for word in question.split())
    return tuple(w for w in typed if len(related(key_terms(w), held)) < len(key_terms(w)))
