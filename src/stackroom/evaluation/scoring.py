"""From what the engine returned for a question to its metrics."""

from collections.abc import Sequence

from stackroom.core.results import Answer, Hit, Step
from stackroom.evaluation.metrics import exact_match, f1, ndcg, recall
from stackroom.evaluation.question_set import Place, Question

_DEPTHS = (1, 5, 10)


def score_ranking(question: Question, hits: Sequence[Hit]) -> dict[str, float]:
    """Over distinct pages, or distinct documents where the evidence names no page."""
    # Finding the one document that the question is confined to would prove nothing.
    relevant = set(question.evidence) - {(question.doc, None)}
    if not relevant:
        return {}
    ranking = list(dict.fromkeys(_place(hit, relevant) for hit in hits))
    return {f"recall@{k}": recall(ranking, relevant, k) for k in _DEPTHS} | {
        "ndcg@10": ndcg(ranking, relevant, 10)
    }


def score_answer(question: Question, answer: Answer) -> dict[str, float]:
    metrics = score_ranking(question, answer.evidence)
    answered = float(answer.status == "answered")
    if question.answers:
        given = answer.answer or ""
        metrics["em"] = max(exact_match(given, accepted) for accepted in question.answers)
        metrics["f1"] = max(f1(given, accepted) for accepted in question.answers)
        metrics["answered"] = answered
        if answered:
            metrics["f1_when_answered"] = metrics["f1"]
    else:
        metrics["unanswerable_declined"] = 1 - answered
    usage = answer.usage
    return metrics | {
        "searches": usage.searches,
        "prompt_tokens": usage.prompt_tokens,
        "output_tokens": usage.output_tokens,
        "work": usage.work,
        "proposals": usage.proposals,
        **_shape(answer.tree),
    }


def _shape(tree: Sequence[Step]) -> dict[str, float]:
    """A revisit is a later round's passing through a node that stands for some evidence."""
    steps = {step.id: step for step in tree}

    def depth(step: Step) -> int:
        return depth(steps[step.parents[0]]) + (step.found is not None) if step.parents else 0

    found = [step for step in tree if step.found is not None]
    return {
        "nodes": len(found),
        "depth": max(map(depth, tree)),
        "revisits": sum(step.visits - 1 for step in found),
    }


def _place(hit: Hit, relevant: set[Place]) -> Place:
    source = hit.source
    for doc in (source.doc, *source.copies):
        for place in (doc, source.page), (doc, None):
            if place in relevant:
                return place
    return source.doc, source.page
