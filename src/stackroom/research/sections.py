"""Researching one section of a report with the planner."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.results import Step
from stackroom.core.terms import key_terms
from stackroom.planner.plan import Plan, plan
from stackroom.planner.searcher import Searcher
from stackroom.research.run import Run
from stackroom.research.survey import Standings, Survey
from stackroom.retrieval.compression import covered, term_weights
from stackroom.retrieval.ranked import Ranked
from stackroom.writer.outline import Part, is_question
from stackroom.writer.selection import Brief

_DEPTH = 12
_HEAD_START = 3.0  # Of the passages that a section was drawn from, over those found for it since.
# Logits for the heading alone. A user's heading need not be in the documents' words.
_BEARS_ON_GIVEN = -7.0
_BEARS_ON_DRAFTED = 2.0
_BEYOND_THE_SURVEY = -1.0  # A passage that the survey passed over needs a better case.


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    heading: str
    brief: Brief
    tree: tuple[Step, ...]
    answer: Plan | None  # Where the heading is a question.


def research_answer(question: str, run: Run) -> Dossier:
    """A section that holds the answer alone, for a topic that is a question."""
    found = _plan(question, run.searcher(), run)
    return Dossier(heading="Answer", brief=Brief(question, {}), tree=found.steps, answer=found)


def research_section(part: Part, survey: Survey, others: Collection[Passage], run: Run) -> Dossier:
    """`others` are the passages that the outline has given to any section."""
    heading = part.heading
    if part.is_whole_topic:
        brief = Brief(
            survey.topic, survey.passages, survey.wholly_on(survey.topic, survey.passages)
        )
        return Dossier(heading=heading, brief=brief, tree=(), answer=None)
    query = heading if is_question(heading) else f"{heading}: {survey.topic}"
    searcher = run.searcher(is_question=is_question(heading))
    found = _plan(query, searcher, run)
    hits = [hit for hit in found.evidence if hit.passage not in others]
    if not part.passages:
        hits += survey.search(query, _DEPTH, "text") + survey.search(heading, _DEPTH, "text")
    reached = survey.within_reach(query, _bearing_on(part, survey.topic, hits, searcher))
    passages: Standings = {passage: survey.passages[passage] for passage in part.passages}
    for passage, standing in reached.items():
        if passage in survey.passages or (survey.passages and standing >= _BEYOND_THE_SURVEY):
            passages[passage] = standing - _HEAD_START * bool(part.passages)
    whole = set() if is_question(heading) else survey.wholly_on(survey.topic, passages)
    own = key_terms(heading) - key_terms(survey.topic)
    # A passage that only mentions a drafted section's subject lends it just that sentence.
    guests = [p for p in passages if part.passages and p not in part.passages and p not in whole]
    return Dossier(
        heading=heading,
        # A drafted heading came from its passages, so to match it says nothing for a sentence.
        brief=Brief(
            survey.topic if part.passages else query, passages, whole, dict.fromkeys(guests, own)
        ),
        tree=found.steps,
        answer=found if is_question(heading) else None,
    )


def _plan(query: str, searcher: Searcher, run: Run) -> Plan:
    found = plan(query, searcher, run.options.effort, run.options.planner)
    if found.interrupted:  # An answer stops at its best so far; a report is resumed.
        raise KeyboardInterrupt
    return found


def _bearing_on(part: Part, topic: str, hits: Sequence[Ranked], searcher: Searcher) -> list[Ranked]:
    """The topic's words alone must not carry a passage in."""
    heading = part.heading
    weights = term_weights(
        searcher.view, key_terms(heading) - key_terms(topic) or key_terms(heading)
    )
    least = _BEARS_ON_DRAFTED if part.passages else _BEARS_ON_GIVEN
    return [
        hit
        for hit in {hit.passage: hit for hit in reversed(hits)}.values()
        if covered(weights, hit.passage.body) >= 0.6
        or searcher.relevance(heading, hit.passage.indexed) >= least
    ]
