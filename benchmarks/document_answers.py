"""Answers within real documents: right, wrong and declined; and whether every quote is in place.

Standard effort, without the writer or memory.
"""

import argparse
import glob
import math
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.common import cached_library
from stackroom import to_json, verify
from stackroom.documents.dates import find_date
from stackroom.evaluation.metrics import exact_match, f1
from stackroom.evaluation.question_set import load_set

SAMPLE = Path(__file__).parent.parent / "sample_corpus"
SCORED = ("text", "table", "unanswerable")
COLUMNS = ("right", "wrong", "declined", "unanswerable, declined", "unanswerable, attempted")


def is_right(answer, accepted):
    """Numbers must agree to 1%, and dates, codes and lists exactly. Words must mostly be shared."""
    if number := re.fullmatch(r"(\d+(?:\.\d+)?)%?", accepted):
        given = re.findall(r"\d+(?:\.\d+)?", answer.replace(",", ""))
        tolerance = 0.01 * ("." in accepted)
        return len(given) == 1 and math.isclose(
            float(given[0]), float(number[1]), rel_tol=tolerance
        )
    if re.fullmatch(r"\d{4}-\d\d-\d\d", accepted):
        return str(find_date(answer)) == accepted
    if re.fullmatch(r"\[.*\]|\S*[\d@]\S*", accepted):
        return bool(exact_match(answer, accepted))
    return f1(answer, accepted) > 0.5


def answers(set_dir, work):
    with cached_library(set_dir, work) as library:
        for question in load_set(set_dir).questions:
            doc = [glob.escape(question.doc)] if question.doc else []
            yield question, library.ask(question.text, doc=doc, write=False, memory=False)


def tally(results, attempts):
    """An answer whose status is not among `attempts` counts as declined."""
    counts = Counter()
    for question, answer in results:
        attempted = answer.answer is not None and answer.status in attempts
        if not question.answers:
            counts["unanswerable, " + ("attempted" if attempted else "declined")] += 1
        elif not attempted:
            counts["declined"] += 1
        else:
            right = any(is_right(answer.answer, accepted) for accepted in question.answers)
            counts["right" if right else "wrong"] += 1
    return [counts[column] for column in COLUMNS]


def show_scores(results, halves):
    print("| An attempt is | Half |", *(f"{column} |" for column in COLUMNS))
    for attempts in ("answered", "partial"), ("answered",):
        for half in "ab", "a", "b":
            chosen = [(q, a) for q, a in results if q.kind in SCORED and halves[q.id] in half]
            cells = " or ".join(attempts), half, *tally(chosen, attempts)
            print("|", *(f"{cell} |" for cell in cells), flush=True)


def check_quotes(name, results, work):
    """`verify` parses the original files again, so the library has no say in it."""
    cited = (citation for _, answer in results for citation in answer.citations)
    citations = tuple(replace(citation, id=id) for id, citation in enumerate(cited, start=1))
    saved = work / f"{name}-citations.json"
    together = replace(results[0][1], citations=citations, sentences=(), conflicts=())
    saved.write_text(to_json(together), encoding="utf-8")
    faulty = [check for check in verify(saved).citations if check.status != "intact"]
    print(f"{name}: {len(citations) - len(faulty)} of {len(citations)} quotes are in place")
    for check in faulty:
        print(f"  [{check.id}] {check.doc}: {check.reason}")
    return not faulty


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the question sets.")
    parser.add_argument("work", type=Path, help="Keeps libraries and model calls between runs.")
    arguments = parser.parse_args()
    documents = arguments.data / "mmlongbench"
    results = {folder.name: list(answers(folder, arguments.work)) for folder in (SAMPLE, documents)}
    show_scores(results[documents.name], load_set(documents).halves())
    intact = [check_quotes(name, each, arguments.work) for name, each in results.items()]
    raise SystemExit(not all(intact))


if __name__ == "__main__":
    main()
