"""Researching one section of a report with the planner."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.results import Effort, Planner, Step
from stackroom.core.terms import key_terms
from stackroom.planner.chain import covered
from stackroom.planner.desk import Desk
from stackroom.planner.plan import Plan, plan
from stackroom.research.survey import Standings, Survey
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.ranked import Ranked
from stackroom.writer.outline import Part, is_general
from stackroom.writer.selection import Brief

_DEPTH = 12
_HEAD_START = 3.0  # Of the passages that a section was drawn from, over those found for it since.
_BEARS = -7.0  # A logit for the heading alone: the topic's words must not carry a passage in.
_BEYOND_THE_SURVEY = -1.0  # A passage that the survey passed over needs a better case.


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    heading: str
    brief: Brief
    tree: tuple[Step, ...]
    answer: Plan | None  # Where the heading is a question.


def research_section(
    part: Part,
    survey: Survey,
    others: Collection[Passage],
    desk: Desk,
    effort: Effort,
    planner: Planner,
) -> Dossier:
    """`others` are the passages that the outline has given to any section."""
    heading = part.heading
    if is_general(heading):
        brief = Brief(
            survey.topic, survey.passages, survey.wholly_on(survey.topic, survey.passages)
        )
        return Dossier(heading=heading, brief=brief, tree=(), answer=None)
    is_question = heading.endswith("?")
    query = heading if is_question else f"{heading}: {survey.topic}"
    found = plan(query, desk, effort, planner)
    hits = [hit for hit in found.evidence if hit.passage not in others]
    if not part.passages:
        hits += survey.search(query, _DEPTH, "text") + survey.search(heading, _DEPTH, "text")
    reached = survey.within_reach(query, _bearing_on(heading, hits, desk))
    passages: Standings = {passage: survey.passages[passage] for passage in part.passages}
    for passage, standing in reached.items():
        if passage in survey.passages or (survey.passages and standing >= _BEYOND_THE_SURVEY):
            passages[passage] = standing - _HEAD_START * bool(part.passages)
    return Dossier(
        heading=heading,
        brief=Brief(
            query,
            passages,
            survey.wholly_on(survey.topic, passages) - set(passages if is_question else ()),
        ),
        tree=found.steps,
        answer=found if is_question else None,
    )


def _bearing_on(heading: str, hits: Sequence[Ranked], desk: Desk) -> list[Ranked]:
    weights = term_weights(desk.view, key_terms(heading))
    return [
        hit
        for hit in {hit.passage: hit for hit in reversed(hits)}.values()
        if covered(weights, hit.passage.body) >= 0.6
        or desk.relevance(heading, hit.passage.indexed) >= _BEARS
    ]
