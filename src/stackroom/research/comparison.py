"""Options side by side: a cited cell for each criterion, and the lowest and highest by code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stackroom.planner.plan import Plan
from stackroom.planner.searcher import Searcher
from stackroom.reader.calculation import calculate
from stackroom.reader.checked import Checked
from stackroom.research.citing import claims_for, computed
from stackroom.research.sections import Research
from stackroom.text.terms import holds_phrase
from stackroom.writer.claims import Claim, quoted
from stackroom.writer.made_tables import Entry
from stackroom.writer.table_quotes import narrowed

_UNSTATED = Entry("–")


def rows(sections: Sequence[Research], options: Sequence[str]) -> tuple[tuple[Entry, ...], ...]:
    """One for each criterion that has an answer for any option."""
    return tuple(
        (Entry(section.part.heading), *(_entry(cells.get(option)) for option in options))
        for section in sections
        if (cells := _cells(section))
    )


def ranking(section: Research, searcher: Searcher) -> Iterator[Claim]:
    """Only where every option has a sure amount, and all are in one unit."""
    cells = _cells(section)
    asked = [task for task in section.plans if task.option]
    if len(cells) == len(asked) > 1 and all(plan.status == "answered" for plan in cells.values()):
        stated = [searcher.stated(_checked(plan)) for plan in cells.values()]
        least, greatest = (calculate(how, list(cells), stated) for how in ("least", "greatest"))
        if least and greatest and least.answer != greatest.answer:
            # A draw names several options, which have one figure.
            firsts = (max(filter(e.answer.startswith, cells), key=len) for e in (least, greatest))
            low, high = (cells[option].answer for option in firsts)
            sentence = (
                f"{section.part.heading}: {least.answer} has the lowest figure, {low}, "
                f"and {greatest.answer} the highest, {high}."
            )
            yield computed(replace(least, sentence=sentence))


def statements(section: Research, *, write: bool) -> Iterator[Claim]:
    """Retold, "It takes a week" would not say whose it is. A quote is shown with its source."""
    for option, plan in _cells(section).items():
        claims = claims_for(plan, write=write)
        named = [c for c in claims if c.origin == "written" and holds_phrase(c.text, option)]
        worked = [claim for claim in claims if claim.origin == "computed"]
        yield from worked or named[:1] or [quoted(_checked(plan).deciding)]


def _cells(section: Research) -> dict[str, Plan]:
    return {task.option: plan for task, plan in section.answers.items() if task.option}


def _checked(plan: Plan) -> Checked:
    return Checked(answer=plan.answer, facts=plan.facts, calculation=plan.calculation)


def _entry(plan: Plan | None) -> Entry:
    """A doubtful answer gives way to its quote."""
    if not (plan and plan.answer):
        return _UNSTATED
    quote = _checked(plan).deciding
    if plan.status != "answered":
        return Entry(f"“{quote.body}”", (quote,))
    return Entry(plan.answer, (narrowed(quote, plan.answer),))
