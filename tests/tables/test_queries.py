"""Tables as data, with no model."""

import re

import pytest

from stackroom.core.elements import Element
from stackroom.documents.cells import Cell
from stackroom.documents.sheets import cell_name, sheet_elements
from stackroom.models.prompts import with_examples
from stackroom.models.runtimes.gbnf import follows
from stackroom.reader.table_prompt import grammar
from stackroom.tables.columns import Column
from stackroom.tables.database import Database, QueryError
from stackroom.tables.plain_words import in_plain_words
from stackroom.tables.query import parse, respelt
from stackroom.tables.result import run
from stackroom.tables.table import tables_in

FEES = """Pupil|School|Fee|Paid on|State
Ada|Leith High|£1,200|3 May 2024|paid
Ben|Tarvin|£300|14 May 2024|unpaid
Cai|Leith High|£450.50|2 June 2024|Paid
Dot|Marl||9 June 2024|
Eve|Tarvin|£1,200|1 July 2024|paid
Total||£3,150.50||"""


def sheet(text):
    rows = (
        [Cell(cell, anchor=cell_name("S", r, c)) for c, cell in enumerate(line.split("|"))]
        for r, line in enumerate(text.split("\n"))
    )
    return tables_in(enumerate(sheet_elements(rows)))


def values(sql, text=FEES):
    (table,) = sheet(text)
    result = run(respelt(parse(sql, table), table), table)
    return result and "; ".join(result.values)


QUERIES = [
    ('SELECT SUM("Fee") FROM t', "£3,150.5"),
    ("SELECT COUNT(*) FROM t", "5"),
    ('SELECT AVG("Fee") FROM t WHERE "School" = \'tarvin\'', "£750"),
    ('SELECT SUM("Fee") FROM t WHERE "School" = \'Leith\'', "£1,650.5"),
    ("SELECT COUNT(*) FROM t WHERE \"State\" LIKE '%paid%'", "3"),
    ("SELECT COUNT(*) FROM t WHERE \"State\" != 'paid'", "2"),
    ("SELECT COUNT(*) FROM t WHERE \"Paid on\" LIKE '2024-05%'", "2"),
    ("SELECT COUNT(*) FROM t WHERE \"Paid on\" BETWEEN '2024-05-10' AND '2024-06-02'", "2"),
    ('SELECT "Pupil" FROM t ORDER BY "Fee" ASC LIMIT 1', "Ben"),
    ('SELECT "Pupil" FROM t ORDER BY "Fee" DESC LIMIT 1', "Ada; Eve"),
    (
        'SELECT "School", SUM("Fee") FROM t GROUP BY "School" ORDER BY SUM("Fee") DESC LIMIT 1',
        "Leith High",
    ),
    ('SELECT MAX("Paid on") FROM t', "1 July 2024"),
    ('SELECT DISTINCT "School" FROM t WHERE "Fee" > 400', "Leith High; Tarvin"),
    (
        'SELECT "Pupil" FROM t WHERE rowid = (SELECT rowid FROM t WHERE "Pupil" = \'Cai\') - 1',
        "Ben",
    ),
    ('SELECT "Fee" FROM t WHERE "Pupil" = \'Marl\'', None),
    ('SELECT COUNT(*) FROM t WHERE "Fee" > 5000', None),
    (
        'SELECT (SELECT "Fee" FROM t WHERE "Pupil" = \'Ada\') - '
        '(SELECT "Fee" FROM t WHERE "Pupil" = \'Ben\')',
        "£900",
    ),
]


@pytest.mark.parametrize(("sql", "expected"), QUERIES)
def test_a_query_gives_its_value(sql, expected):
    assert values(sql) == expected


def test_the_grammar_has_only_real_columns_and_no_writing():
    rules = grammar(sheet(FEES)[0].columns)
    assert follows('SELECT SUM("Fee") FROM t', rules)
    for reply in 'SELECT SUM("Cost") FROM t', 'SELECT SUM("School") FROM t', "DELETE FROM t":
        assert not follows(reply, rules)


def test_the_prompts_examples_follow_the_grammar():
    *examples, _ = with_examples("stackroom.reader", "query", "")
    for reply in examples[2::2]:
        names = re.findall(r'"(.*?)"', reply.text) or ["x"]
        columns = [Column(name=name, type="text", values={}) for name in names]
        assert follows(reply.text, grammar(columns, of_neighbour=reply.text.startswith("Row"))), (
            reply.text
        )


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ('SELECT "Cost" FROM t', "no column"),
        ("DROP TABLE t", "one SELECT"),
        ("SELECT 1 FROM sqlite_master", "one SELECT"),
        ("SELECT 1 FROM t; DELETE FROM t", "SELECT"),
        ("SELECT (", "not valid"),
        ('SELECT SUM("School") FROM t', "does not hold numbers"),
        ("SELECT COUNT(*) FROM t WHERE \"School\" = 'Wrenlow'", "No cell"),
        ("SELECT zeroblob(999999) FROM t", "not authorized"),
    ],
)
def test_a_bad_query_says_why(sql, cause):
    with pytest.raises(QueryError, match=cause):
        values(sql)


def test_the_database_itself_only_reads_and_soon_stops():
    database = Database(sheet(FEES)[0])
    with pytest.raises(QueryError, match="not authorized"):
        database.run("DELETE FROM t", 1)
    with pytest.raises(QueryError, match="too many steps"):
        database.run(f"SELECT count(*) FROM {', '.join(['t'] * 12)}", 1)


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("A|1\nB|2\nSubtotal|3\nC|4\nD|5\nSubtotal|9\nGrand total|12", "12"),
        ("Total|3\nA|1\nB|2", "3"),
        ("A|1\nB|2\n|3", "3"),
        ("A|1\nB|2\nGesamt|3", "3"),
        ("A|1\nB|2\nC|3", "6"),
        ("A|1\nTotal Oil|7\nC|3", "11"),
        ("A|1.250,50\nB|3.700", "4,950.5"),
        ("A|$1.2m\nB|$300k", "$1,500,000"),
        ("A|(40)\nB|100\nC|n/a", "60"),
        ("A|4.5 km\nB|2 km", "6.5 km"),
    ],
)
def test_cells_are_typed_and_totals_counted_once(rows, total):
    assert values('SELECT SUM("Sum") FROM t', f"Name|Sum\n{rows}") == total


def test_a_tables_scale_stays_with_its_sum():
    assert values('SELECT SUM("2024") FROM t', "Costs, £m\nItem|2024\nA|1\nB|2.5") == "£3.5 million"


@pytest.mark.parametrize(
    ("rows", "sql", "cause"),
    [
        ("A|£5\nB|$7", 'SELECT SUM("X") FROM t', "mixes units"),
        ("A|01/02/2024\nB|03/04/2024", "SELECT 1 FROM t WHERE \"X\" > '2024-03-01'", "month first"),
    ],
)
def test_what_is_ambiguous_is_not_computed(rows, sql, cause):
    with pytest.raises(QueryError, match=cause):
        values(sql, f"Name|X\n{rows}")


def test_one_date_settles_the_order_of_its_column():
    rows = "Name|X\nA|01/02/2024\nB|25/04/2024"
    assert values('SELECT "Name" FROM t WHERE "X" LIKE \'2024-02%\'', rows) == "A"


def test_tables_side_by_side_are_two():
    tables = sheet("Van|Cost||Van|Cost\nRed|1||Blue|10\nGrey|2||Pink|20")
    assert [[row.cells[1] for row in table.rows] for table in tables] == [["1", "2"], ["10", "20"]]


@pytest.mark.parametrize(
    ("page", "caption", "sizes"),
    [(2, "Table 1 (continued)", [2]), (2, "", [2]), (2, "Table 2", [1, 1]), (1, "", [1, 1])],
)
def test_a_table_that_goes_on_over_a_page_is_one(page, caption, sizes):
    def part(page, caption):
        yield Element(kind="text", text="Annual report", page=page)
        yield Element(kind="table", text="Van\tCost", page=page, caption=caption)
        yield Element(
            kind="table", text="Red\t1", page=page, caption=caption, columns=("Van", "Cost")
        )

    tables = tables_in(enumerate([*part(1, "Table 1"), *part(page, caption)]))
    assert [len(table.rows) for table in tables] == sizes


def test_what_was_computed_is_said_in_plain_words():
    (table,) = sheet(FEES)
    tree = parse('SELECT SUM("Fee") FROM t WHERE "Paid on" LIKE \'2024-06%\'', table)
    assert in_plain_words(tree, run(tree, table), table) == (
        "The sum of Fee where Paid on starts with “2024-06” is £450.5. This uses 2 of the 5 rows "
        "of the table, leaving out 1 total row and 1 row with no number."
    )
