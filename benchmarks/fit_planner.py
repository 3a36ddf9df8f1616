"""Estimate the planner's reward and sufficiency weights, and write them into the source.

It searches under the priors below, with no early stop and no chat model, so every run makes the
same weights. It labels each chain and passage against the gold evidence, and fits four logistic
models. The first 100 questions of each multi-hop set, and half b of mmlongbench, are never used.
"""

import argparse
import glob
import json
import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from stackroom.planner.desk import Desk
from stackroom.planner.splitting import find_split
from stackroom.planner.wording import part_from_place, without_framing

import stackroom.planner
from benchmarks.common import cached_library, hide
from benchmarks.document_answers import SCORED, is_right
from stackroom.core.progress import ignore_progress
from stackroom.evaluation.metrics import f1
from stackroom.evaluation.question_set import load_set
from stackroom.planner import reward, signals
from stackroom.planner.evidence import passage_signals
from stackroom.planner.inquiry import Inquiry

HELD_OUT = 100
MODELS = ("estimate", "reward", "sufficiency", "evidence")
# Of each set: how many questions, their budget, and how many are asked again with no answer.
MULTI_HOP = {"musique": (96, 24, 48), "hotpotqa": (100, 14, 17), "2wiki": (45, 20, 15)}
DOCUMENTS = "mmlongbench"
PENALTY = 3.0
# The weights under which the examples are gathered.
PRIORS = {
    "bias": -3.3,
    "behind_the_best_hit": -1.2,
    "last_relevance": 0.1,
    "whole_relevance": 1.0,
    "rank": 1.2,
    "coverage": 1.0,
    "focus": 0.3,
    "particulars_missing": -0.4,
    "redundancy": -0.3,
    "alone": 0.5,
    "extra_steps": -0.2,
    "first_named": 0.6,
    "weakest_subject": 0.4,
    "weakest_tie": 0.6,
    "untied": -0.4,
    "open_lead": -0.3,
    "named_throughout": 0.4,
    "still_described": -0.2,
    "step_coverage": 0.3,
    "step_relevance": 0.3,
    "step_answered": 0.3,
    "answer_is_described": -1.5,
    "skimmed": 0.8,
    "confidence": 0.5,
    "answer_is_new": 0.2,
    "answer_is_old": -0.3,
    "answer_leads_on": -0.2,
    "answer_in_point": 0.3,
    "relation_in_point": 0.3,
    "agreement": 1.0,
    "skim_agrees": 0.8,
    "skim_differs": -0.8,
    "support": 1.0,
    "in_good_chains": 3.0,
}

# What the weights are drawn toward. Wikipedia's titles give so much away that a free fit would
# neglect the signs on which contracts, mails and tables depend.
LEANINGS = PRIORS | {
    "behind_the_best_hit": -1.5,
    "last_relevance": 0.4,
    "coverage": 3.0,
    "particulars_missing": -0.6,
    "extra_steps": -0.5,
    "weakest_tie": 0.8,
    "untied": -1.8,
    "open_lead": -0.5,
    "confidence": 1.0,
    "answer_in_point": 0.5,
    "relation_in_point": 1.0,
    "unconfirmed": -1.5,
    "names_scattered": -0.5,
    "answer_has_the_name": 0.5,
    "answer_lacks_the_name": -1.0,
}


def questions(data, name):
    """Each with its budget, and any gold passage to hide so that it has no answer.

    MuSiQue's steps serve as questions that one passage answers.
    """
    question_set = load_set(data / name)
    if name == DOCUMENTS:
        halves = question_set.halves()
        chosen = (q for q in question_set.questions if halves[q.id] == "a" and q.kind in SCORED)
        yield from ((question, 14, None) for question in chosen)
        return
    count, budget, spoiled = MULTI_HOP[name]
    chosen = question_set.questions[HELD_OUT:][:count]
    yield from ((question, budget, None) for question in chosen)
    for number, question in enumerate(chosen[::2][:spoiled]):
        yield question, budget, question.evidence[number % len(question.evidence)][0]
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
        yield hop, 7, hop.evidence[0][0] if number % 3 == 0 else None


def examples(library, question, budget, hidden):
    with library._retriever([glob.escape(question.doc)] if question.doc else []) as retriever:
        view = retriever.view
        if hidden:
            hide(view, hidden)
        text = without_framing(question.text)
        if find_split(part_from_place(text)[0], view):
            return
        desk = Desk(
            retriever, library._models, budget=budget, deadline=None, on_progress=ignore_progress
        )
        inquiry = Inquiry(text, desk, "mcts")
        inquiry.pursue(budget, enough=2)
        gold = set(question.evidence)

        def place(passage):
            return view.names(passage.content)[0].doc, passage.page

        for node in list(inquiry.tree.graph)[1:]:
            chain = node.state
            found = {place(finding.passage) for finding in chain.findings}
            overlap = 2 * len(found & gold) / (len(found) + len(gold))
            yield "estimate", signals.unread_signals(chain, desk), overlap
            if not desk.has_read(chain):
                continue
            yield "reward", signals.reading_signals(chain, desk), overlap
            if node in inquiry.weighed and (answer := desk.answer(chain)):
                # A right answer from part of the evidence is half luck.
                label = answers(question, answer) * (1 if gold <= found else 0.3)
                yield "sufficiency", signals.rereading_signals(chain, desk), label
        # Where only a page is labelled, most of its passages are not evidence.
        if len(gold) > 1 and not hidden and not question.doc:
            for hit, measured in passage_signals(inquiry, desk):
                yield "evidence", measured, place(hit.passage) in gold


def answers(question, answer):
    if question.doc:
        return any(is_right(answer, accepted) for accepted in question.answers)
    return any(f1(answer, accepted) >= 0.5 for accepted in question.answers)


def fit(rows):
    """Logistic regression, drawn toward the leanings and never crossing to the other side of 0."""
    names = ["bias", *rows[0][0]]
    inputs = np.array([[1, *(row[name] for name in names[1:])] for row, _ in rows], float)
    labels = np.array([label for _, label in rows], float)
    priors = np.array([0.0, *(LEANINGS.get(name, 0.0) for name in names[1:])])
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
    rows = {model: [] for model in MODELS}
    with (
        patch.object(reward, "_weights", return_value=dict.fromkeys(MODELS, PRIORS)),
        patch.object(Desk, "propose", return_value=None),
    ):
        for name in (*MULTI_HOP, DOCUMENTS):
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
