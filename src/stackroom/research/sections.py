"""Researching a report's sections: each question goes through the planner and the reading step."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.results import Effort, Step
from stackroom.planner.plan import Plan, follow
from stackroom.planner.searcher import Searcher
from stackroom.reader.checked import deciding
from stackroom.reader.evidence import setting
from stackroom.reader.intent import Intent, interpret
from stackroom.research.citing import claims_for
from stackroom.research.run import Run
from stackroom.research.survey import LONG, Survey, heading_of, length_of
from stackroom.text.terms import holds_phrase, key_terms, related
from stackroom.writer.claims import Claim
from stackroom.writer.clauses import (
    Clause,
    clauses,
    has_amount,
    is_numbered_heading,
    main_points,
    statements_in,
    under_heading,
)
from stackroom.writer.outline import Part, belongs
from stackroom.writer.selection import Material

_HITS = 3  # Of each question, from which the section may take more than the answer.
_MOST_OF_THE_OPENING = 6  # Statements.
_ROOM_FOR_THE_REST = 7  # Sections.


@dataclass(frozen=True, slots=True)
class Task:
    question: str
    option: str = ""  # Of a comparison.


@dataclass(slots=True)
class Research:
    """What has been found for one section."""

    part: Part
    plans: dict[Task, Plan] = field(default_factory=dict)

    @property
    def answers(self) -> dict[Task, Plan]:
        return {task: plan for task, plan in self.plans.items() if plan.answer}

    @property
    def is_comparison(self) -> bool:
        return any(task.option for task in self.plans)

    @property
    def quotes(self) -> list[Quote]:
        return [quote for plan in self.answers.values() for quote in plan.quotes]

    @property
    def outdated(self) -> set[Quote]:
        sure = (plan for plan in self.plans.values() if plan.status == "answered")
        return {quote for plan in sure for quote in plan.outdated}

    @property
    def tree(self) -> tuple[Step, ...]:
        """The questions' searches, under a root of the heading."""
        root = Step(
            id=0,
            parents=(),
            origin="question",
            query=self.part.heading,
            found=None,
            visits=len(self.plans),
            reward=0.0,
            value=max((round(plan.certainty, 3) for plan in self.plans.values()), default=0.0),
            chosen=True,
        )
        steps = [root]
        for plan in self.plans.values():
            first = len(steps)
            for step in plan.steps:
                parents = tuple(first + parent for parent in step.parents) or (0,)
                origin = step.origin if step.parents else "split"
                steps.append(replace(step, id=first + step.id, parents=parents, origin=origin))
        return tuple(steps) if self.plans else ()

    def claims(self, *, write: bool) -> Iterator[Claim]:
        """Those of the sure answers. A value that was revised is left to the conflicts."""
        for plan in self.answers.values():
            if plan.status == "answered":
                yield from claims_for(_current(plan), write=write)


def tasks_of(part: Part, options: tuple[str, ...]) -> list[Task]:
    if part.questions:
        return list(map(Task, part.questions))
    return [Task(f"{option}: {part.heading}?", option) for option in options]


def research(task: Task, survey: Survey, run: Run, effort: Effort) -> Plan:
    """A question that names none of the brief's subjects is still about them."""
    brief, searcher = survey.brief, run.searcher(task.question)
    if task.option:
        intent = Intent(question=task.question, language=brief.language, names=(task.option,))
    else:
        intent = interpret(task.question, searcher.chat)
        inherited = list(survey.subject.holders)
        if not any(holds_phrase(task.question, name) for name in inherited[:1]):
            intent = replace(intent, names=tuple(dict.fromkeys([*inherited, *intent.names])))
        if intent.form in ("summary", "contents"):
            intent = replace(intent, form="explain")
        if intent.form == "many" and survey.action.within:
            searcher = run.searcher(task.question, survey.action.within)
    found = follow(intent, searcher, effort, run.options.planner)
    if found.interrupted:  # An answer stops at its best so far; a report is resumed.
        raise KeyboardInterrupt
    if task.option or _is_on_brief(found, survey, searcher):
        return found
    return replace(found, status="not_found", answer=None, facts=(), calculation=None, evidence=())


def _is_on_brief(found: Plan, survey: Survey, searcher: Searcher) -> bool:
    """A question such as "What was the total cost?" may be answered of something else."""
    if not (found.quotes and searcher.chat):
        return True
    quote = deciding(found.answer or "", found.quotes)
    if found.calculation:
        return _belongs(quote.passage, found.calculation.sentence, survey, searcher)
    return quote.passage in survey.passages or (
        _shares_a_word(quote.passage, survey, searcher)
        and _belongs(quote.passage, quote.body, survey, searcher)
    )


def _belongs(passage: Passage, said: str, survey: Survey, searcher: Searcher) -> bool:
    finding, chat = f"{setting(passage, searcher.view)}: {said}", searcher.chat
    return not chat or belongs(finding, survey.brief.question, chat)


def _shares_a_word(passage: Passage, survey: Survey, searcher: Searcher) -> bool:
    """In a long filing, the model lets in anything under the right firm's title."""
    if length_of(passage.content, searcher.view) <= LONG:
        return True
    own = key_terms(f"{heading_of(passage, searcher.view)} {passage.body}")
    return bool(related(key_terms(f"{survey.brief.question} {survey.action.query}"), own))


def on_the_brief(
    quotes: list[Quote], section: Research, survey: Survey, searcher: Searcher
) -> list[Quote]:
    """In a long document, "When was the plan announced?" also finds other plans."""
    if not searcher.chat or section.part.is_given or searcher.out_of_time:
        return quotes
    found = () if section.part.is_rest else survey.passages
    known = {*found, *(quote.passage for quote in section.quotes)}
    strange = {quote.passage: quote for quote in reversed(quotes) if quote.passage not in known}
    off = {
        passage
        for passage, first in strange.items()
        if not (section.part.is_rest or _shares_a_word(passage, survey, searcher))
        or not _belongs(passage, first.body, survey, searcher)
    }
    return [quote for quote in quotes if quote.passage not in off]


def materials(sections: list[Research], survey: Survey, searcher: Searcher) -> list[Material]:
    """Under a drafted outline, each passage of the survey is offered to the section it fits."""
    found = [dict(_found(each, survey)) for each in sections]
    is_open = [at for at, each in enumerate(sections) if _takes_more(each)]
    for passage in survey.passages if is_open else ():
        at = max(is_open, key=lambda at: _fit(sections[at], passage, searcher))
        found[at].setdefault(survey.action.query, []).append(passage)
    every = clauses(survey.passages, searcher.view) if survey.is_whole else []
    on_topic = survey.passages if survey.is_whole else survey.notes
    return [
        Material((), {}, _unreached(every, sections, searcher), room=_ROOM_FOR_THE_REST)
        if each.part.is_rest
        else Material(
            _cited(each), own, _headed(each, every, survey, searcher), each.outdated, on_topic
        )
        for each, own in zip(sections, found, strict=True)
    ]


def _unreached(every: list[Clause], sections: list[Research], searcher: Searcher) -> list[Quote]:
    """The first clause may sum up the rest. Where room runs out, those with fewest amounts go."""
    cited = {quote for each in sections for quote in each.quotes}
    points = sorted(
        (main_points(clause, searcher.models.reranker) for clause in every[1:]),
        key=lambda quotes: -sum(map(has_amount, quotes)),
    )
    opening = [clause.statements[:_MOST_OF_THE_OPENING] for clause in every[:1]]
    return [quote for quotes in (*opening, *points) for quote in quotes if quote not in cited]


def _takes_more(section: Research) -> bool:
    is_drafted = bool(section.plans) and not section.part.is_given
    return is_drafted and not section.is_comparison


def _fit(section: Research, passage: Passage, searcher: Searcher) -> tuple[bool, float]:
    cited = any(quote.passage == passage for quote in _cited(section))
    return cited, max(searcher.relevance(task.question, passage.indexed) for task in section.plans)


def _found(section: Research, survey: Survey) -> Iterator[tuple[str, list[Passage]]]:
    """A question's other hits count only where they are on the brief's topic too."""
    within, known = survey.action.within, {*survey.passages, *(q.passage for q in section.quotes)}
    for task, plan in section.plans.items():
        if not task.option and not (plan.calculation and not plan.calculation.is_revision):
            hits = (hit.passage for hit in plan.evidence[:_HITS])
            yield (
                task.question,
                [hit for hit in hits if (hit.content in within if within else hit in known)],
            )
    if section.part.is_given and not section.plans:
        yield section.part.heading, list(survey.passages)


def _headed(
    section: Research, every: list[Clause], survey: Survey, searcher: Searcher
) -> list[Quote]:
    """A clause under the section's very heading belongs there, whatever the questions found."""
    heading, view = section.part.heading, searcher.view
    if section.plans and not section.part.is_given:
        return [quote for each in every if each.is_under(heading) for quote in each.statements]
    if not section.part.is_given:
        own = (passage for passage in survey.passages if heading_of(passage, view) == heading)
        return [quote for passage in own for quote in statements_in(view, passage)]
    documents = frozenset(passage.content for passage in survey.passages)
    hits = searcher.hits(replace(survey.action, query=heading, within=documents))
    return [quote for hit, _ in hits for quote in under_heading(heading, hit.passage, view)]


def _cited(section: Research) -> list[Quote]:
    """A sure computed answer needs no writing from its rows, but its prose says what they are."""
    return [
        quote
        for plan in map(_current, section.answers.values())
        for quote in plan.quotes
        if quote.passage.kind == "text" or not (plan.calculation and plan.status == "answered")
        if not is_numbered_heading(quote)
    ]


def _current(plan: Plan) -> Plan:
    if not (plan.calculation and plan.calculation.is_revision):
        return plan
    replaced = plan.calculation.operands[0].quote
    facts = tuple(fact for fact in plan.facts if replaced not in fact.quotes)
    return replace(plan, facts=facts, calculation=None)
