"""Style sheets that a page links to."""

import pytest

from stackroom.core.elements import Gap
from tests.documents.reading import only, text_of, unzipped, zipped
from tests.documents.writing import Run, write_epub

BOOK = unzipped(write_epub([[Run("30", "struck"), Run("60 days")]]))


@pytest.mark.parametrize("rule", ['@import "css/b.css";', "@import url(css/b.css) screen;"])
def test_a_books_sheets_are_followed_through_their_imports(read, rule):
    sheets = {
        "a.css": rule,
        "css/b.css": '@import url("c.css"); @import "../a.css"; @import "paper.css" print;',
        "css/c.css": "@layer x {.struck {text-decoration: line-through}}",
    }
    parts = read("a.epub", zipped(BOOK | sheets))
    assert (text_of(parts), only(Gap, parts)) == ("60 days", [])


def test_a_sheet_that_a_book_lacks_is_reported(read):
    parts = read("a.epub", zipped(BOOK | {"a.css": '@import "gone.css";'}))
    assert "style sheet that is not inside it" in only(Gap, parts)[0].reason


@pytest.mark.parametrize(
    ("head", "attribute", "gaps"),
    [
        ('<link rel="stylesheet" href="a.css">', "class=old", 1),
        ("<style>@import url(a.css);</style>", "id=old", 1),
        ('<link rel="stylesheet" href="a.css">', "", 0),
        ('<link rel="stylesheet" href="a.css" media="print">', "class=old", 0),
        ('<link rel="stylesheet" href="https://fonts.example/css?family=A">', "class=old", 0),
    ],
)
def test_a_page_is_partial_where_a_sheet_elsewhere_could_change_it(read, head, attribute, gaps):
    parts = read("a.html", f"<head>{head}</head><p>It is <span {attribute}>30</span> days.")
    assert (text_of(parts), len(only(Gap, parts))) == ("It is 30 days.", gaps)
