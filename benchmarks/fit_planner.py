"""Estimate the planner's reward and sufficiency weights, and write them into the source.

It searches with the current weights and no early stop, labels each chain against the gold
evidence, and fits three logistic models. The first 100 questions of each set are never used.
"""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

import stackroom.planner
from benchmarks.common import cached_library, hide
from stackroom.core.progress import ignore_progress
from stackroom.evaluation.metrics import f1
from stackroom.evaluation.question_set import load_set
from stackroom.planner import signals
from stackroom.planner.desk import Desk
from stackroom.planner.inquiry import Inquiry
from stackroom.planner.splitting import find_split

HELD_OUT = 100
QUESTIONS = {"musique": 96, "hotpotqa": 50, "2wiki": 45}
PENALTY = 3.0
PRIORS = {
    "behind_the_best_hit": -1.5,
    "last_relevance": 0.4,
    "whole_relevance": 1.0,
    "rank": 1.0,
    "coverage": 2.0,
    "focus": 0.3,
    "particulars_missing": -0.6,
    "redundancy": -0.3,
    "extra_steps": -0.5,
    "first_named": 0.3,
    "weakest_subject": 0.3,
    "weakest_tie": 0.8,
    "untied": -0.8,
    "open_lead": -0.5,
    "confidence": 1.0,
    "answer_is_new": 0.4,
    "answer_is_old": -0.4,
    "answer_leads_on": -0.5,
    "answer_in_point": 0.5,
    "relation_in_point": 1.0,
    "agreement": 1.0,
    "support": 1.0,
}


def questions(data, name):
    """Each with its budget, and whether to hide a gold passage so that it has no answer.

    MuSiQue's steps serve as questions that one passage answers.
    """
    chosen = load_set(data / name).questions[HELD_OUT:][: QUESTIONS[name]]
    yield from ((question, 20, False) for question in chosen)
    yield from ((question, 12, True) for question in chosen[::3])
    if name != "musique":
        return
    lines = (data / name / "questions.jsonl").read_text(encoding="utf-8").splitlines()[HELD_OUT:]
    hops = {}
    for question, line in zip(chosen, lines, strict=False):
        steps = json.loads(line)["decomposition"]
        for step in steps:
            text = re.sub(r"#(\d)", lambda m, s=steps: s[int(m[1]) - 1]["answer"], step["question"])
            if ">>" not in text:
                gold = ((step["doc"], None),)
                hops[text] = replace(question, text=text, answers=(step["answer"],), evidence=gold)
    for number, hop in enumerate(hops.values()):
        yield hop, 7, number % 3 == 0


def examples(library, question, budget, spoiled):
    with library._retriever((), None) as retriever:
        view = retriever.view
        if spoiled:
            hide(view, question.evidence[-1][0])
        if find_split(question.text, view):
            return
        desk = Desk(
            retriever, library._models, budget=budget, deadline=None, on_progress=ignore_progress
        )
        inquiry = Inquiry(question.text, desk, "mcts")
        inquiry.pursue(budget, enough=2)
        gold = {doc for doc, _ in question.evidence}
        for node in list(inquiry.tree.graph)[1:]:
            chain = node.state
            found = {view.names(finding.passage.content)[0].doc for finding in chain.findings}
            overlap = 2 * len(found & gold) / (len(found) + len(gold))
            yield "estimate", signals.unread_signals(chain, desk), overlap
            if not desk.has_read(chain):
                continue
            yield "reward", signals.reading_signals(chain, desk), overlap
            if node in inquiry.weighed and (answer := desk.answer(chain)):
                right = max(f1(answer, accepted) for accepted in question.answers) >= 0.5
                # A right answer from part of the evidence is half luck.
                label = right * (1 if gold <= found else 0.3)
                yield "sufficiency", signals.rereading_signals(chain, desk), label


def fit(rows):
    """Logistic regression, drawn toward the priors and never crossing to the other side of zero.

    The sets are all Wikipedia, and the priors keep the fit from learning its quirks.
    """
    names = ["bias", *rows[0][0]]
    inputs = np.array([[1, *(row[name] for name in names[1:])] for row, _ in rows], float)
    labels = np.array([label for _, label in rows])
    priors = np.array([PRIORS.get(name, 0.0) for name in names])
    weights = priors.copy()
    for _ in range(400):
        for index, column in enumerate(inputs.T):
            pull = PENALTY * (index > 0)
            chance = 1 / (1 + np.exp(-inputs @ weights))
            slope = column @ (chance - labels) + pull * (weights[index] - priors[index])
            weights[index] -= slope / (column**2 @ (chance * (1 - chance)) + pull)
            if weights[index] * priors[index] < 0.2 * priors[index] ** 2:
                weights[index] = 0.2 * priors[index]
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the question sets.")
    parser.add_argument("work", type=Path, help="Keeps libraries and model calls between runs.")
    arguments = parser.parse_args()
    rows = {"estimate": [], "reward": [], "sufficiency": []}
    for name in QUESTIONS:
        with cached_library(arguments.data / name, arguments.work) as library:
            for case in questions(arguments.data, name):
                for model, measured, label in examples(library, *case):
                    rows[model].append((measured, label))
    weights = {model: fit(each) for model, each in rows.items()}
    path = Path(stackroom.planner.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    print({model: len(each) for model, each in rows.items()}, "chains; wrote", path)


if __name__ == "__main__":
    main()
