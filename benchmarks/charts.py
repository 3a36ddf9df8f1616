"""How many values of drawn charts the readers get right. It needs LibreOffice, and no models."""

import argparse
import time
from collections import Counter, defaultdict
from difflib import get_close_matches
from pathlib import Path

from benchmarks.drawn_charts import STYLES, draw, specs
from stackroom.core.elements import UNREAD_CHART, Element
from stackroom.documents.formats import detect_format, read_document
from stackroom.documents.source import ReadOptions
from stackroom.text.numbers import ABOUT, parse_number

CLOSE = 0.05  # Of the axis's range.


def read_cells(path):
    """Each cell of the rows that follow a figure, and whether a chart was reported as unread."""
    parts = read_document(path, detect_format(path, path.name), ReadOptions(scratch=path.parent))
    cells, is_reported, is_chart = [], False, False
    for part in (part for part in parts if isinstance(part, Element)):
        is_reported |= part.caption == UNREAD_CHART
        is_chart = part.kind == "figure" or (is_chart and part.columns[:1] == ("",))
        if is_chart and part.kind == "table":
            category, *values = part.text.split("\t")
            cells += [(category, s, v) for s, v in zip(part.columns[1:], values, strict=True) if v]
    return cells, is_reported


def judged(spec, category, series, text):
    """A value under a name that the chart does not have is wrong too."""
    category = get_close_matches(category, spec.categories, 1, 0.8 + 0.2 * category.isdigit())
    series = get_close_matches(series, spec.series, 1, 0.8 * (len(spec.series) > 1))
    number = parse_number(text.removeprefix(ABOUT))
    if not (category and series and number):
        return "wrong"
    error = abs(float(number.figure) - spec.series[series[0]][spec.categories.index(category[0])])
    if not text.startswith(ABOUT):
        return "right" if error < 1e-9 and spec.is_printed else "wrong"
    return "close" if error <= CLOSE * spec.span else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="Keeps the drawn charts between runs.")
    parser.add_argument("--styles", choices=list(STYLES), default="held-out")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="Read the files with this in their name.")
    arguments = parser.parse_args()
    charts = list(specs(arguments.styles, arguments.count, arguments.seed))
    paths = draw(charts, arguments.work / f"{arguments.styles}-{arguments.seed}")
    totals = defaultdict(Counter)
    for spec in (spec for spec in charts if arguments.only in paths[spec.name].name):
        start = time.process_time()
        cells, is_reported = read_cells(paths[spec.name])
        verdicts = [judged(spec, *cell) for cell in cells]
        counts = Counter(verdicts, values=len(spec.categories) * len(spec.series), charts=1)
        counts["silent"] = len(cells) < counts["values"] and not is_reported
        counts["seconds"] = time.process_time() - start
        labels = "printed" if spec.is_printed else "unprinted"
        for form in ("raster" if spec.is_raster else "vector", "all"):
            totals[labels, form].update(counts)
        if counts["right" if spec.is_printed else "close"] < counts["values"] or counts["wrong"]:
            wrong = [cell for cell, said in zip(cells, verdicts, strict=True) if said == "wrong"]
            got = f"{dict(Counter(verdicts))} of {counts['values']}"
            got += ", unreported" * counts["silent"]
            print(paths[spec.name].name, spec.style.sheet, labels, got, *wrong[:3], flush=True)
    print(
        "| Values | Form | Charts | Values | Exact | About, and close | Wrong | Unreported gaps |"
    )
    print("|---" * 8 + "|")
    for (labels, form), n in sorted(totals.items()):
        shares = " | ".join(f"{n[each] / n['values']:.1%}" for each in ("right", "close", "wrong"))
        print(f"| {labels} | {form} | {n['charts']} | {n['values']} | {shares} | {n['silent']} |")
    print(
        f"{sum(n['seconds'] for (_, form), n in totals.items() if form == 'all'):.0f} CPU-seconds"
    )


if __name__ == "__main__":
    main()
