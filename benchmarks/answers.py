"""Right and wrong answers on question sets, how far `answered` can be trusted, and the cost.

Each set is sampled at even steps. Standard effort, without memory.
"""

import argparse
import glob
import json
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

from benchmarks.matching import is_right
from stackroom import Conversation, Library
from stackroom.evaluation.metrics import f1
from stackroom.evaluation.workspace import remembering
from stackroom.library import engine_of
from stackroom.models.roles import Message

BANDS = (0.2, 0.4, 0.6, 0.8, 0.9, 1.01)


@dataclass(frozen=True)
class Outcome:
    question: dict
    status: str
    answer: str | None
    sentences: list[str]
    certainty: float
    docs: list[str]  # Of the evidence, best first.
    cited: list[str]

    @property
    def right(self):
        is_given = self.question["answers"] and self.status != "not_found"
        return bool(is_given) and is_right(self.question, self.answer, self.sentences)


def questions_of(folder, most):
    """A set of contracts has labels, and is asked for each one's governing law."""
    file = next(each for each in ("questions.jsonl", "expected.jsonl") if (folder / each).exists())
    lines = [json.loads(line) for line in (folder / file).read_text("utf-8").splitlines()]
    if file == "expected.jsonl":
        lines = [
            {
                "question": f"Which state's law governs the NDA with {line['party'][0]}?",
                "answers": line["jurisdiction"],
                "evidence": [{"doc": line["doc"]}],
            }
            for line in lines
            if line["jurisdiction"]
        ]
    return lines[:: max(len(lines) // most, 1)][:most]


def ask(library, question, planner):
    doc = [glob.escape(question["doc"])] if "doc" in question else []
    conversation = Conversation(library, doc=doc, planner=planner, memory=False)
    *_, answer = map(conversation.ask, [*question.get("earlier", ()), question["question"]])
    return Outcome(
        question,
        answer.status,
        answer.answer,
        [sentence.text for sentence in answer.sentences],
        answer.certainty,
        list(dict.fromkeys(hit.source.doc for hit in answer.evidence)),
        [citation.source.doc for citation in answer.citations],
    )


def plain_call(library, question):
    """What a simple tool does: five passages, one call, and no checks."""
    doc = [glob.escape(question["doc"])] if "doc" in question else []
    asked = " ".join([*question.get("earlier", ()), question["question"]])
    hits = library.search(asked, k=5, doc=doc).hits
    passages = "\n\n".join(f"{hit.source.doc} {hit.title}\n{hit.text}" for hit in hits)
    request = 'Answer briefly from the text above, or say "not stated"'
    prompt = Message("user", f"{passages}\n\n{request}: {asked}")
    text = engine_of(library).models.chat.complete([prompt], max_tokens=96).text
    status = "not_found" if "not stated" in text.lower() else "answered"
    return Outcome(question, status, text, [text], 0.0, [hit.source.doc for hit in hits], [])


def show(name, outcomes):
    answerable = [each for each in outcomes if each.question["answers"]]
    wrong = sum(each.status == "answered" and not each.right for each in outcomes)
    best = (max(f1(e.answer or "", a) for a in e.question["answers"]) for e in answerable)
    gold = [(each, {place["doc"] for place in each.question["evidence"]}) for each in answerable]
    recall = [len(docs & set(each.docs[:5])) / len(docs) for each, docs in gold if docs]
    strays = sum(not docs.issuperset(each.cited) for each, docs in gold if docs)
    print(
        f"{name}: {sum(each.right for each in answerable)} of {len(answerable)} right, "
        f"{wrong} of {len(outcomes)} wrong; F1 {100 * fmean(best):.0f}, "
        f"recall@5 {100 * fmean(recall or [0]):.0f}; {strays} cite another document",
        flush=True,
    )


def show_calibration(outcomes):
    answered = [each.right for each in outcomes if each.status == "answered"]
    print(f"answered: {sum(answered)} of {len(answered)} right")
    for low, high in pairwise(BANDS):
        band = [each.right for each in outcomes if each.answer and low <= each.certainty < high]
        print(f"certainty from {low}: {sum(band)} of {len(band)} right")


def timed(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="Keeps libraries and model calls between runs.")
    parser.add_argument("sets", type=Path, nargs="+", help="The folders of the question sets.")
    parser.add_argument("--most", type=int, default=50, help="Questions of each set.")
    parser.add_argument("--profile", default="standard")
    parser.add_argument("--planner", default="mcts")
    parser.add_argument("--plain", action="store_true", help="Score the plain call instead.")
    parser.add_argument("--cost", action="store_true", help="Time both, remembering nothing.")
    options = parser.parse_args()
    pooled = []
    for folder in options.sets:
        questions = questions_of(folder, options.most)
        with Library(options.work / folder.name / "library", profile=options.profile) as library:
            library.ingest(next(folder.glob("corpus*")))
            if options.cost:
                ask(library, questions[0], options.planner)  # Loads the models.
                ours = median(timed(ask, library, each, options.planner) for each in questions)
                plain = median(timed(plain_call, library, each) for each in questions)
                print(f"{folder.name}: {ours:.1f} s, against {plain:.1f} s for the plain call")
                continue
            with remembering(library, options.work / folder.name) as cached:
                outcomes = [
                    plain_call(cached, each)
                    if options.plain
                    else ask(cached, each, options.planner)
                    for each in questions
                ]
        show(folder.name, outcomes)
        pooled += outcomes
    if pooled and not options.plain:
        show_calibration(pooled)


if __name__ == "__main__":
    main()
