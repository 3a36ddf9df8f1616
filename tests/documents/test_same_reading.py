"""Random content, written in each format and in each way, must give one reading."""

import random
from functools import partial
from itertools import groupby, product

import pytest

from stackroom.core.elements import Gap
from tests.documents import writing
from tests.documents.reading import only, records, text_of
from tests.documents.writing import Run, Span

WORDS = ("berth", "cargo", "crane", "ferry", "pilot", "quay", "tariff", "tonnage", "winch")
# Each with the looks that its format cannot give part of a paragraph, or that are not read there.
PROSE = {
    "direct.docx": (writing.write_docx, ()),
    "styled.docx": (partial(writing.write_docx, by_style=True), ()),
    "a.odt": (writing.write_odt, ()),
    "a.rtf": (writing.write_rtf, ()),
    "tags.html": (writing.write_html, ()),
    "inline.html": (partial(writing.write_html, way="inline"), ()),
    "classes.html": (partial(writing.write_html, way="classes"), ()),
    "a.epub": (writing.write_epub, ()),
    "a.eml": (writing.write_mail, ()),
    "a.md": (writing.write_markdown, ("white",)),
    "a.ods": (writing.write_ods, ()),
    "a.pptx": (writing.write_pptx, ("hidden",)),
    "a.xlsx": (writing.write_xlsx, ("hidden",)),
    "a.xls": (writing.write_xls, ("hidden",)),
    "lines.pdf": (writing.write_pdf, ()),
    "marks.pdf": (partial(writing.write_pdf, by_annotation=True), ()),
    "turned.pdf": (partial(writing.write_pdf, turned=True), ()),
}
TABLES = {
    "a.docx": writing.table_docx,
    "a.pptx": writing.table_pptx,
    "a.html": writing.table_html,
    "a.md": writing.table_html,
    "a.odt": partial(writing.table_open, kind="text"),
    "a.ods": partial(writing.table_open, kind="spreadsheet"),
    "a.rtf": writing.table_rtf,
    "a.xlsx": writing.table_xlsx,
    "a.xls": writing.table_xls,
    "a.csv": writing.table_csv,
    "a.pdf": writing.table_pdf,
}


def phrases(choose):
    """Runs, and what a reader takes them to say."""
    old, new, power = (str(choose.randrange(10, 999)) for _ in range(3))
    word = choose.choice(WORDS)
    return [
        ([Run(old, "struck"), Run(new)], new),
        ([Run("$"), Run(old, "struck"), Run(new)], f"${new}"),
        ([Run(f"{word} {old} ", "struck"), Run(new)], new),
        ([Run(new), Run(f" not {old}", "hidden")], new),
        ([Run(new), Run(old, "white")], new),
        ([Run("10"), Run(power, "raised")], f"10^{power}"),
        ([Run("10"), Run("-", "raised"), Run(power, "raised")], f"10^-{power}"),
        ([Run(f"${new}"), Run("2", "raised")], f"${new}^2"),
        ([Run(new), Run("m", "raised")], f"{new}^m"),
        ([Run(new), Run("1", "raised"), Run("/"), Run("2", "lowered")], f"{new} 1/2"),
        ([Run("4"), Run("th", "raised")], "4th"),
        ([Run("H"), Run("2", "lowered"), Run("O")], "H2O"),
        ([Run("101"), Run("2", "lowered")], "101_2"),
        ([Run(f"{new} "), Run("m", "symbol"), Run("g")], f"{new} μg"),
        ([Run(new[0], "bold"), Run(new[1:])], new),
    ]


def paragraphs(choose, lacking):
    usable = [p for p in phrases(choose) if not any(run.look in lacking for run in p[0])]
    choose.shuffle(usable)
    for _, group in groupby(enumerate(usable), lambda each: each[0] // 4):
        runs, text = [Run("The")], "The"
        for _, (own, said) in group:
            word = f" {choose.choice(WORDS)} "
            runs, text = [*runs, Run(word), *own], text + word + said
        yield [*runs, Run(" in all.")], f"{text} in all."


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", PROSE)
def test_formatted_prose(read, name, seed):
    write, lacking = PROSE[name]
    written, said = zip(*paragraphs(random.Random(seed), lacking), strict=True)
    parts = read(name, write(written))
    assert text_of(parts).replace("\xb5", "μ").split("\n") == list(said)
    assert only(Gap, parts) == []


def table(choose):
    """Up to four rows of headers, over values of which some are merged across or downwards."""
    names = [("Imports", "Exports"), ("Grain", "Salt"), ("Plan", "Actual")][-choose.randint(1, 3) :]
    columns = [list(labels) for labels in product(*names)]
    if choose.random() < 0.5:
        columns = [[*labels, choose.choice(("tonnes", "sacks"))] for labels in columns]
    depth = len(columns[0])
    cells = [Span(0, 0, "Depot", down=depth)]
    for row in range(depth):
        for _, group in groupby(enumerate(columns, 1), lambda each, n=row: each[1][: n + 1]):
            (first, labels), *rest = group
            cells.append(Span(row, first, labels[row], across=1 + len(rest)))
    expected = []
    for number, depot in enumerate(("Leith", "Leith", "Oban", "Wick")):
        values = [str(choose.randrange(10, 999)) for _ in columns]
        own = [Span(depth + number, n, value) for n, value in enumerate(values, 1)]
        if depot == "Oban":
            at = choose.randrange(len(values) - 1)
            values[at + 1] = values[at]
            own[at : at + 2] = [Span(depth + number, at + 1, values[at], across=2)]
        if number != 1:
            cells.append(Span(depth + number, 0, depot, down=2 if number == 0 else 1))
        cells += own
        expected.append({"Depot": depot} | dict(zip(map(" ".join, columns), values, strict=True)))
    return cells, expected


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", TABLES)
def test_tables_with_merged_cells(read, name, seed):
    cells, expected = table(random.Random(seed))
    assert records(read(name, TABLES[name](cells))) == expected
