import io

import pytest
from reportlab.platypus import PageBreak, SimpleDocTemplate, Table

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
HEADER = ["Item", "2023", "2022"]


def accounts(*tables):
    """A page for each table."""
    data = io.BytesIO()
    pages = ([Table([HEADER, *rows], style=GRID), PageBreak()] for rows in tables)
    SimpleDocTemplate(data).build([part for page in pages for part in page])
    return data.getvalue()


@pytest.mark.parametrize(
    ("figures", "is_followed"),
    [(["(1,577)", "(1,373)"], True), (["1,577", "940"], False), (["2023", "2022"], False)],
)
def test_a_row_leads_to_the_statement_that_prints_two_of_its_figures(stocked, figures, is_followed):
    note = [["Capital spending", "$1,577", "$1,373"], ["Rent", "210", "205"]]
    statement = [["Purchases of plant", *figures], ["Dividends", "880", "860"]]
    library = stocked({"accounts.pdf": accounts(note, statement)})
    hits = library.search("capital spending").hits
    assert "Capital spending" in hits[0].text
    followed = [hit for hit in hits if "Purchases" in hit.text and "same_figures" in hit.ranks]
    assert bool(followed) == is_followed
