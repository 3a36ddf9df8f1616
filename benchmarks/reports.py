"""Reports on ten briefs: the facts that they hold, and whether their sentences are supported.

briefs.jsonl is model-labelled. Each fact is a pattern that its statement must match, and the first
is the main one. The judge of support is a model that the product does not use.
"""

import argparse
import json
import re
from pathlib import Path

import stackroom
from benchmarks.entailment import is_entailed
from stackroom.core.passages import labelled
from stackroom.evaluation.workspace import remembering

FILES = {"financebench": ("*EARNINGS*", "*8K*")}  # The annual reports take long to ingest.


def briefs(half):
    lines = Path(__file__).with_name("briefs.jsonl").read_text("utf-8").splitlines()
    return [each for each in map(json.loads, lines) if each["half"] == half]


def write(brief, folder, work, length):
    corpus = folder / "corpus"
    files = [file for pattern in FILES.get(brief["set"], ()) for file in corpus.glob(pattern)]
    with stackroom.Library(work / brief["set"] / "library", profile="standard") as library:
        library.ingest(files or corpus)
        with remembering(library, work / brief["set"]) as cached:
            return cached.report(brief["brief"], length=length, memory=False)


def text_of(sections):
    """Of the tables, only those that the report put together count."""
    said = [sentence.text for section in sections for sentence in section.sentences]
    tables = (each for section in sections for each in section.exhibits if each.cell_citations)
    return "\n".join(said + [" ".join(row) for table in tables for row in table.rows])


def held(facts, sections):
    return [bool(re.search(fact, text_of(sections), re.IGNORECASE)) for fact in facts]


def cell(citation):
    label = citation.before.partition("\t")[0]
    return f"{citation.caption} {label} {labelled(citation.quote, citation.columns, '; ')}"


def premise(sentence, report):
    cited = (report.citations[number - 1] for number in sentence.citations)
    return " ".join(cell(each) if each.kind == "table" else each.quote for each in cited)


def judge(reports):
    every = [(s, r) for r in reports for section in r.sections for s in section.sentences]
    supported = 0
    for sentence, report in every:
        quoted = premise(sentence, report)
        if is_entailed(quoted, sentence.text):
            supported += 1
        else:
            print(f"Not supported ({sentence.origin}): {sentence.text}\n    {quoted}")
    written = sum(sentence.origin != "quoted" for sentence, _ in every)
    print(f"Of {len(every)} sentences, {supported} are supported, and {written} are not quotes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="Keeps libraries, model calls and the reports.")
    parser.add_argument("sets", type=Path, nargs="+", help="The folders of the briefs' sets.")
    parser.add_argument("--half", choices=("tune", "held out"), default="held out")
    parser.add_argument("--length", default="short")
    options = parser.parse_args()
    folders = {each.name.removesuffix("_corpus"): each for each in options.sets}
    reports = []
    for brief in (each for each in briefs(options.half) if each["set"] in folders):
        report = write(brief, folders[brief["set"]], options.work, options.length)
        stackroom.save(report, options.work / brief["set"] / f"{options.half}.html")
        facts, (main_fact, *_) = (
            held(brief["facts"], sections) for sections in (report.sections, report.sections[:1])
        )
        print(
            f"{brief['brief']}: {sum(facts)} of {len(facts)} facts; the main one is "
            f"{'in' if main_fact else 'not in'} the summary; {report.usage.seconds:.0f} s",
            flush=True,
        )
        reports.append(report)
    judge(reports)


if __name__ == "__main__":
    main()
