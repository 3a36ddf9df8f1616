"""From a question to its evidence and a short answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from stackroom.core.quotes import Quote
from stackroom.core.results import Effort, Outcome, Planner, Step
from stackroom.core.terms import key_terms
from stackroom.planner.amounts import Stated, with_scale
from stackroom.planner.calculation import Calculation, calculate, supersession
from stackroom.planner.desk import Desk
from stackroom.planner.evidence import evidence_of
from stackroom.planner.extremes import Extreme, find_extreme
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.splitting import CHOICES, Split, find_split
from stackroom.planner.trace import steps_of
from stackroom.planner.wording import part_from_place, without_framing
from stackroom.retrieval.ranked import Ranked

# In units of work; and the certainty at which a search stops early.
BUDGETS: dict[Effort, int] = {"quick": 3, "standard": 32, "deep": 80}
_ENOUGH: dict[Effort, float] = {"quick": 0.35, "standard": 0.35, "deep": 0.8}
_SETTLED = 0.35
_SETTLED_CHAIN = 0.27  # Its certainty was fitted to every link's being the very one expected.
_PARTIAL = 0.07
_FIRST_LOOK = 4  # Work enough to see whether a source states a calculation's result outright.


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    status: Outcome
    answer: str | None
    certainty: float
    quotes: tuple[Quote, ...]
    calculation: Calculation | None = None
    missing: tuple[str, ...]
    evidence: tuple[Ranked, ...]
    steps: tuple[Step, ...]
    interrupted: bool = False


def plan(question: str, desk: Desk, effort: Effort, planner: Planner) -> Plan:
    question = without_framing(question)
    bare, place = part_from_place(question)
    split = find_split(bare, desk.view) if planner != "none" else None
    whole = Inquiry(question, desk, planner)
    asked = split.questions if split else ()
    parts = [Inquiry(f"{part} {place}".strip(), desk, planner) for part in asked]
    interrupted = True
    with suppress(KeyboardInterrupt):
        if split is None and planner != "none" and (top := find_extreme(whole.start, desk)):
            return _from_table(top, whole, desk)
        if split is None or not _search_parts(split, whole, parts, desk, _ENOUGH[effort]):
            whole.pursue(desk.budget, _ENOUGH[effort])
            whole.conclude()
        interrupted = False

    calculation = _calculate(split, parts) if split else None
    used = parts if split and (calculation or _is_for_code_alone(split)) else [whole]
    if used is not parts and whole.revised:
        calculation = supersession(*whole.revised)
    stated = whole.stated
    answer = calculation.answer if calculation else with_scale(stated) if stated else whole.answer
    # One operand of a sum is not the sum.
    in_full = split is None or used is parts or _states_result(split, whole)
    if any(inquiry.certainty < _PARTIAL for inquiry in used):
        answer = calculation = None
    status = _status(answer, used, in_full=in_full)
    quotes = tuple(dict.fromkeys(quote for inquiry in used for quote in inquiry.grounds()))
    doubtful = [part.question for part in parts if not _is_settled(part)]
    missing = doubtful if used is parts else whole.best.state.missing_words()
    return Plan(
        status=status,
        answer=answer,
        certainty=min(inquiry.certainty for inquiry in used),
        quotes=quotes,
        calculation=calculation,
        missing=() if status == "answered" else tuple(missing),
        evidence=evidence_of(used, desk, quotes if status == "answered" else ()),
        steps=steps_of(whole, parts, used),
        interrupted=interrupted,
    )


def _from_table(extreme: Extreme, whole: Inquiry, desk: Desk) -> Plan:
    calculation = extreme.calculation
    quotes = tuple(dict.fromkeys(operand.quote for operand in calculation.operands))
    return Plan(
        status="answered",
        answer=calculation.answer,
        certainty=extreme.certainty,
        quotes=quotes,
        calculation=calculation,
        missing=(),
        evidence=evidence_of([whole], desk, quotes),
        steps=steps_of(whole, (), [whole]),
    )


def _search_parts(
    split: Split, whole: Inquiry, parts: Sequence[Inquiry], desk: Desk, enough: float
) -> bool:
    """Share the budget among the parts. False if the question must be put whole after all."""
    if not _is_for_code_alone(split):
        whole.pursue(_FIRST_LOOK, enough)
        if whole.certainty >= enough and _states_result(split, whole):
            return False
    for done, part in enumerate(parts):
        part.pursue(desk.work + (desk.budget - desk.work) // (len(parts) - done), enough)
        part.conclude()
    return _is_for_code_alone(split) or _calculate(split, parts) is not None


def _states_result(split: Split, whole: Inquiry) -> bool:
    """Whether the source itself speaks of the total, the increase or whatever was asked for."""
    stated = whole.stated
    return bool(stated and key_terms(split.cue) & key_terms(stated.quote.in_context))


def _is_for_code_alone(split: Split) -> bool:
    """A source may state a sum, but a reader that chose between subjects would be guessing."""
    return split.operation in (*CHOICES, "same")


def _calculate(split: Split, parts: Sequence[Inquiry]) -> Calculation | None:
    stated: list[Stated] = [part.stated for part in parts if part.stated]
    return calculate(split, stated) if len(stated) == len(parts) else None


def _is_settled(inquiry: Inquiry) -> bool:
    several = len(inquiry.best.state.findings) > 1
    return inquiry.certainty >= (_SETTLED_CHAIN if several else _SETTLED)


def _status(answer: str | None, used: Sequence[Inquiry], *, in_full: bool) -> Outcome:
    if answer and in_full and all(map(_is_settled, used)):
        return "answered"
    return "partial" if answer or any(map(_is_settled, used)) else "not_found"
