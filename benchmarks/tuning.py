"""Tunes compact's chat model on some documents, and compares first drafts on those kept aside.

    stackroom models pull --profile compact --trainable
    python -m benchmarks.tuning CORPUS WORK_FOLDER --minutes 60

Run again, it trains on. With --minutes 0 it only reports. The judge takes no part in tuning.
"""

import argparse
import resource
from collections import Counter
from pathlib import Path
from statistics import fmean

import stackroom
from benchmarks.entailment import is_entailed
from stackroom.core.statistics import paired_interval
from stackroom.tuning.held_out import PLAIN, paired_drafts, task_scores
from stackroom.tuning.records import read_value, stored_pairs

MOST_COPIED = 0.75  # Of a passing draft's words, as in tuning's own score.


def tune(corpus, work, minutes):
    def tell(progress):
        if progress.total is None:
            print(progress.stage, flush=True)

    with stackroom.Library(work, profile="compact") as library:
        library.ingest(corpus, vectors=False)
        print(stackroom.to_json(library.tune(max_minutes=minutes, on_progress=tell)))
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(each.ru_utime + each.ru_stime for each in used)
    peak = used[1].ru_maxrss * 1024 / 1e9
    print(f"Processor time: {seconds:.0f} s. Training's peak: {peak:.1f} GB")


def entailed(draft):
    """The share of its sentences, each with the document's title and the lines it cites."""
    about = draft["request"].partition("\n")[0]
    found = [is_entailed(" ".join([f"{about}.", *q]), text) for text, q in draft["sentences"]]
    return fmean(found) if found else None


def compare(name, values):
    if not (values := [pair for pair in values if None not in pair]):
        return
    low, high = paired_interval([after - before for before, after in values])
    before, after = map(fmean, zip(*values, strict=True))
    print(f"{name:24} n={len(values):<4} {before:.2f} -> {after:.2f}  [{low:+.2f}, {high:+.2f}]")


def report(folder):
    state = read_value(folder / "state.json")
    print("Pairs:", dict(Counter(pair["kind"] for pair in stored_pairs(folder)[: state["pairs"]])))
    excerpts = paired_drafts(folder, PLAIN, state["adapter"])
    scores = [(task_scores(a), task_scores(b)) for a, b in excerpts]
    compare("score", [(a[kind], b[kind]) for a, b in scores for kind in a])
    drafts = [(kind, a[kind], b[kind]) for a, b in excerpts for kind in a]
    compare("drafts that pass", [(a["passes"], b["passes"]) for _, a, b in drafts])
    for kind in ("read", "withheld", "write"):
        compare(f"  {kind}", [(a["passes"], b["passes"]) for k, a, b in drafts if k == kind])
    compare("words copied", [(a["copied"], b["copied"]) for _, a, b in drafts])
    compare("entailed, by the judge", [(entailed(a), entailed(b)) for _, a, b in drafts])

    def passes(draft):
        """A copy is always entailed, so entailment alone would favour copying."""
        return entailed(draft) == 1 and draft["copied"] <= MOST_COPIED

    retold = [(passes(a), passes(b)) for kind, a, b in drafts if kind == "write"]
    compare("write, by the judge", retold)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder or a file to ingest")
    parser.add_argument("work", type=Path, help="the library's folder")
    parser.add_argument("--minutes", type=float, default=60)
    arguments = parser.parse_args()
    if arguments.minutes:
        tune(arguments.corpus, arguments.work, arguments.minutes)
    for folder in (arguments.work / "tuning").iterdir():
        report(folder)


if __name__ == "__main__":
    main()
