from stackroom.core.geometry import Word, WordBoxes
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.elements import table_elements
from stackroom.documents.tables.sheets import cell_name, sheet_elements
from tests.documents.reading import only, records, text_of


def grid(*lines):
    return [[Cell(text) for text in line.split("|")] for line in lines]


def rows(*lines, **options):
    return list(table_elements(grid(*lines), **options))


def test_titles_become_the_caption_and_stay_searchable():
    parts = rows("Harbour costs", "(in millions)", "", "|Item||2023", "", "|Dredging||(4.5)")
    assert records(parts) == [{"Item": "Dredging", "2023": "(4.5)"}]
    assert parts[-1].caption == "Harbour costs (in millions)"
    assert text_of(only("text", parts)) == "Harbour costs\n(in millions)"


def test_a_label_and_value_above_the_header_is_not_the_header():
    parts = rows("Exported|2024-01-05", "Item|Qty|Cost", "Rope|1|4", "Tar|2|5")
    assert records(parts)[0] == {"Item": "Rope", "Qty": "1", "Cost": "4"}


def test_two_header_rows_with_or_without_recorded_merges():
    plain = grid("Port|2022||2023|", "|In|Out|In|Out", "Leith|1|2|3|4")
    merged = [[Cell("Port", down=2), Cell("2022", 2), Cell(), Cell("2023", 2)], *plain[1:]]
    expected = {"Port": "Leith", "2022 In": "1", "2022 Out": "2", "2023 In": "3", "2023 Out": "4"}
    assert records(table_elements(plain)) == records(table_elements(merged)) == [expected]


def test_a_cell_merged_downwards_is_in_each_of_its_rows():
    cells = [*grid("Port|Ships"), [Cell("Leith", down=2), Cell("1")], *grid("|2", "|3")]
    assert [row["Port"] for row in records(table_elements(cells))] == ["Leith", "Leith", ""]


def test_data_and_forms_are_not_taken_for_headers():
    assert records(rows("Rope|4", "Tar|5")) == []
    assert records(rows("Tenant|Acme", "Rent|1,200", "Term|Five years")) == []


def test_a_continued_table_takes_known_headers():
    parts = rows("Rope|none", "Item|Cost", "Tar|5", columns=("Item", "Cost"))
    assert records(parts) == [{"Item": "Rope", "Cost": "none"}, {"Item": "Tar", "Cost": "5"}]


def test_cells_keep_their_boxes():
    def boxed(text, left):
        return Cell(text, words=WordBoxes.of([Word(0, len(text), 0, 1, 100, left, 0, 1, 1)]))

    (row,) = table_elements([[boxed("Rope", 0.1), boxed("40", 0.6)]], page=1)
    assert [box.left for box in row.words.boxes(5, 7)] == [0.6]


def test_a_column_first_used_far_down_is_kept():
    assert rows("Item|Cost", *["Rope|4"] * 300, "Tar|5|late")[-1].text == "Tar\t5\tlate"


def test_a_second_table_on_a_sheet_has_its_own_header_and_caption():
    lines = ("2023 costs", "Item|Cost", "Rope|4", "", "Crew", "", "Name|Age", "Ada|31")
    parts = list(sheet_elements(grid(*lines)))
    assert records(parts) == [{"Item": "Rope", "Cost": "4"}, {"Name": "Ada", "Age": "31"}]
    assert parts[-1].caption == "Crew"


def test_empty_rows_alone_start_no_table():
    lines = ("Item|Old|New", "Rope|4|5", "", "Tar|n/a|n/a", "", "Item|Old|New", "Net|6|7")
    assert [row["Item"] for row in records(sheet_elements(grid(*lines)))] == ["Rope", "Tar", "Net"]


def test_cell_names():
    assert [cell_name("S", 3, column) for column in (0, 26, 702)] == ["S!A4", "S!AA4", "S!AAA4"]


def test_tables_side_by_side_are_read_one_after_the_other():
    parts = list(sheet_elements(grid("Item|Cost||Ship|Cost", "Rope|4||Tern|90", "Tar|5")))
    assert records(parts) == [
        {"Item": "Rope", "Cost": "4"},
        {"Item": "Tar", "Cost": "5"},
        {"Ship": "Tern", "Cost": "90"},
    ]


def test_an_empty_column_within_a_record_parts_nothing():
    parts = list(sheet_elements(grid("Name|Age||Ship|Crew", "Ada|31||Tern|9", "Bo|40")))
    assert records(parts)[0] == {"Name": "Ada", "Age": "31", "Ship": "Tern", "Crew": "9"}


def test_a_row_of_units_joins_the_header_and_a_row_of_blanks_does_not():
    assert records(rows("Item|Mass", "|kg", "Rope|4")) == [{"Item": "Rope", "Mass kg": "4"}]
    assert records(rows("Item|A|B", "Unit|kg|m", "Rope|4|5"))[0]["B m"] == "5"
    assert records(rows("Item|A|B", "Tar|none|n/a", "Rope|4|5"))[0]["Item"] == "Tar"


def test_two_header_rows_over_one_column_of_figures():
    parts = rows("Goods||Money|", "Item|Port|Cost|Note", "Rope|Leith|4|paid")
    assert records(parts) == [
        {"Goods Item": "Rope", "Goods Port": "Leith", "Money Cost": "4", "Money Note": "paid"}
    ]
    assert (
        records(rows("Item|Port|Cost|", "Tar|Oban|n/a|late", "Rope|Leith|4|paid"))[0]["Item"]
        == "Tar"
    )
