"""Tables as data, with no model."""

import re

import pytest

from stackroom.core.elements import Element
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.sheets import cell_name, sheet_elements
from stackroom.models.prompts import with_examples
from stackroom.models.runtimes.gbnf import follows
from stackroom.reader.table_prompt import grammar
from stackroom.tables.columns import Column
from stackroom.tables.computing import run
from stackroom.tables.database import Database, QueryError
from stackroom.tables.plain_words import in_plain_words
from stackroom.tables.respelling import respelt
from stackroom.tables.syntax import parse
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
    ('SELECT SUM("Fee") FROM t', "£3,150.50"),
    ("SELECT COUNT(*) FROM t", "5"),
    ('SELECT AVG("Fee") FROM t WHERE "School" = \'tarvin\'', "£750"),
    ('SELECT SUM("Fee") FROM t WHERE "School" = \'Leith\'', "£1,650.50"),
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
    ('SELECT "Pupil" FROM t ORDER BY "Fee" DESC LIMIT 1 OFFSET 1', "Ada; Eve"),
    ('SELECT "Pupil" FROM t ORDER BY "Fee" DESC LIMIT 1 OFFSET 2', "Cai"),
    ('SELECT "School" FROM t GROUP BY "School" HAVING COUNT(*) > 1', "Leith High; Tarvin"),
    ('SELECT "State", COUNT(*) FROM t GROUP BY "State"', "paid, 3; unpaid, 1"),
    ("SELECT COUNT(*) FROM t WHERE \"State\" NOT IN ('paid')", "2"),
    ("SELECT COUNT(*) FROM t WHERE \"Fee\" NOT LIKE '300'", "3"),
    ("SELECT COUNT(*) FROM t WHERE \"Paid on\" = 'June 2024'", "2"),
    ("SELECT COUNT(*) FROM t WHERE strftime('%m', \"Paid on\") > 5", "3"),
    ("SELECT COUNT(*) FROM t WHERE strftime('%Y', \"Paid on\") = 2024", "5"),
    ('SELECT (SELECT COUNT(*) FROM t WHERE "Fee" > 400) * 100.0 / (SELECT COUNT(*) FROM t)', "60%"),
    ('SELECT (SELECT COUNT(*) FROM t WHERE "Fee" > 400) / (SELECT COUNT(*) FROM t)', "0.6"),
    ('SELECT AVG("Fee") AS mean FROM t', "£787.63"),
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
        ("SELECT zeroblob(999999) FROM t", "no ZEROBLOB"),
        ("SELECT * FROM t", "Name the column"),
        ('SELECT "Pupil" FROM t ORDER BY 1 LIMIT 1', "Name the column"),
        ('SELECT "Pupil" FROM t ORDER BY "Fee" LIMIT -1', "whole number"),
        ('SELECT "Fee" FROM (SELECT "Fee" FROM t LIMIT 1)', "one SELECT"),
        ('SELECT "Pupil", SUM("Fee") FROM t', "not both"),
        ('SELECT SUM("Fee") * 1e999 FROM t', "no number"),
        (f"SELECT {'1 + ' * 900} 1 FROM t", "simpler"),
        ('SELECT "Pupil" FROM t WHERE "School" > 5', "does not hold numbers"),
        ('SELECT "Pupil" FROM t GROUP BY "School" ORDER BY COUNT(*) DESC LIMIT 1', "Group by"),
        (
            'SELECT (SELECT "Fee" FROM t WHERE "School" = \'Tarvin\') - (SELECT MIN("Fee") FROM t)',
            "Several rows",
        ),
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
        ("A|1.234\nB|2.5", "3.734"),
        ("A|0,125\nB|1,250", "1.375"),
        ("Good|5\nAverage|7\nPoor|2", "14"),
        ("A|5\nB|7\nAverage|6\nTotal|12", "12"),
        ("A|10\nB|30\nTotal Oil|7", "47"),
        ("A|10\nB|30\nTotal fees|45", "40"),
        ("Year 1|10\nYear 2|20\nYear 3|30", "60"),
        ("1|5\n2|7\n3|9", "21"),
        ("Total North|3\nA|1\nB|2\nTotal South|9\nC|4\nD|5", "12"),
        (
            "A|1\nB|2\nQ1 total|3\nC|4\nQ2 total|4\nH1 total|7\nD|5\nQ3 total|5\nE|6\nQ4 total|6"
            "\nH2 total|11\nF|1",
            "19",
        ),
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
        ("A|01/02/2024\nB|03/04/2024", 'SELECT MAX("X") FROM t', "month first"),
        ("A|5 May\nB|9 April", 'SELECT MAX("X") FROM t', "no year"),
        ("A|£5\nB|$7", 'SELECT COUNT(*) FROM t WHERE "X" > 6', "mixes units"),
        ("A|300\nB|5k\nC|20", 'SELECT SUM("X") FROM t', "mixes units"),
        ("A|2 TB\nB|500 GB", 'SELECT MAX("X") FROM t', "mixes units"),
        (
            "A|£5\nB|$7",
            'SELECT (SELECT "X" FROM t WHERE rowid = 1) - (SELECT "X" FROM t WHERE rowid = 2)',
            "different units",
        ),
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
        "The sum of Fee where Paid on starts with “2024-06” is £450.50. This uses 2 of the 5 rows "
        "of the table, leaving out 1 total row and 1 row with no number."
    )


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Name|Grade|Note|Score\nAda|Good|new|9\nBen|Average||5\nCai|Total||4", "3"),
        ("Name|Kind|Qty\nAda|Hourly|1\nBen|Lump sum|1\nCai|Hourly|3", "3"),
        ("Area|Name|Fee\nN|Ada|5\nN|Total|5\nS|Ben|1\nS|Cai|2\nS|Total|3", "3"),
        ("Flat|Jan|Feb|Mar\nA|100|100|100\nB|100|100|100\nC|200|200|200", "3"),
        ("Land|Jan|Feb|Mar\nA|10|20|30\nB|11|21|31\nWorld|21|41|61", "2"),
        ("Guest|Seats|Meal\nAda|2|fish\nBen||\nCai|1|\nDot||fish", "4"),
        ("Day|Sales|Staff\n2024-05-01|5|2\n2024-05-02||\n2024-05-03|6|1", "3"),
        ("Name|Fee\nAda|1\nBen|2\nSubtotal|3\nSouth|\nCai|4\nDot|\nTotal|7\nSource: ours|", "4"),
    ],
)
def test_records_are_told_from_totals_and_headings(text, count):
    assert values("SELECT COUNT(*) FROM t", text) == count


def test_rows_can_be_filtered_and_grouped_by_their_headings():
    text = "Name|Fee|Term\nNorth||\nAda|1|a\nFees rose in May.||\nBen|2|b\nSouth:||\nCai|4|a"
    assert values("""SELECT SUM("Fee") FROM t WHERE "Group" = 'north'""", text) == "3"
    ranked = 'SELECT "Group" FROM t GROUP BY "Group" ORDER BY SUM("Fee") DESC LIMIT 1'
    assert values(ranked, text) == "South"


@pytest.mark.parametrize(
    ("cells", "condition", "names"),
    [
        (["12 High Street", "12 Mill Lane", "3 Low Road"], "= '12 Mill Lane'", "B"),
        (["3A", "3B", "4A"], "= '3A'", "A"),
        (["✓", "✗", "✓"], "= '✓'", "A; C"),
        (["École", "Lycée", "Collège"], "LIKE 'école%'", "A"),
        (["April 2024", "May 2024", "June 2024"], "BETWEEN '2024-05-01' AND '2024-06-30'", "B; C"),
    ],
)
def test_a_condition_finds_the_cells_as_written(cells, condition, names):
    rows = (
        f"{name}|{cell}|{n}0" for n, (name, cell) in enumerate(zip("ABC", cells, strict=True), 4)
    )
    text = "\n".join(["Name|X|Fee", *rows])
    assert values(f'SELECT "Name" FROM t WHERE "X" {condition}', text) == names


def test_a_group_named_on_its_first_row_has_all_its_rows():
    text = "Area|Name|Fee\nNorth|Ada|1\n|Ben|2\n|Cai|4\nSouth|Dot|8\n|Eve|16"
    assert values('SELECT SUM("Fee") FROM t WHERE "Area" = \'North\'', text) == "7"


def test_a_blank_amount_is_not_the_one_above():
    text = "Debit|Name|Credit\n5|Ada|\n|Ben|2\n|Cai|4\n7|Dot|\n|Eve|1"
    assert values('SELECT SUM("Debit") FROM t', text) == "12"


def test_a_value_that_many_rows_repeat_hides_no_other():
    text = "\n".join(["School|Fee", *["Leith|1"] * 60, "Marl|2"])
    assert values('SELECT "School" FROM t', text) == "Leith; Marl"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ('SELECT SUM("In" - "Out") FROM t', "12"),
        ('SELECT "Name" FROM t ORDER BY "In" + "Out" ASC LIMIT 1', "B"),
        ('SELECT "In" + "Out" FROM t WHERE "Name" = \'A\'', "10"),
        ('SELECT "In" + "Out" FROM t WHERE "Name" = \'D\'', None),
    ],
)
def test_one_blank_does_not_blank_a_sum_across_columns(sql, expected):
    assert values(sql, "Name|In|Out\nA|10|\nB||3\nC|9|4\nD|-|-") == expected


@pytest.mark.parametrize(
    ("header", "sql", "expected"),
    [
        ("Price (£)|Qty", 'SUM("Price (£)" * "Qty")', "£12"),
        ("Sales (£m)|Staff", '"Sales (£m)" / "Staff"', "£0.75 million"),
        ("Sales (£m)|Pay (£k)", '"Sales (£m)" / "Pay (£k)"', "750"),
        ("With 20% VAT|Qty", 'SUM("With 20% VAT")', "3"),
        ("A|B", '"A" / 70000', "0.0000429"),
    ],
)
def test_a_result_has_the_unit_and_scale_of_its_parts(header, sql, expected):
    assert values(f"SELECT {sql} FROM t", f"Name|{header}\nAda|3|4") == expected


def test_columns_in_different_scales_are_not_added():
    with pytest.raises(QueryError, match="different units"):
        values('SELECT "A (£m)" + "B (£k)" FROM t', "Name|A (£m)|B (£k)\nAda|3|4")


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        (
            'SELECT "Name" FROM t ORDER BY "Fee" DESC LIMIT 2',
            "The Name with the 2 greatest Fee is Dot (8); Cai (4). This uses all 5 rows of the "
            "table, leaving out 1 row with only a label and 1 row with no number.",
        ),
        ('SELECT COUNT(*) FROM t WHERE "Fee" > 3', "and 1 row with no number."),
        ('SELECT "Fee" FROM t WHERE "Name" LIKE \'%ve\'', "Name ends with “ve” is 10-12."),
        (
            'SELECT "Name" FROM t WHERE rowid = (SELECT rowid FROM t WHERE "Area" = \'N\') + 1',
            "the row is just after the first in which Area is “N” is Ben.",
        ),
    ],
)
def test_the_sentence_hides_nothing(sql, said):
    (table,) = sheet("Name|Area|Fee\nAda|N|1\nBen|N|2\nNew||\nCai|S|4\nDot|S|8\nEve|S|10-12")
    tree = respelt(parse(sql, table), table)
    assert said in in_plain_words(tree, run(tree, table), table)
