import pytest

from stackroom.core.elements import Description, Gap
from stackroom.core.errors import UnreadableError
from tests.documents.reading import anchor_of, only, png, records, text_of, zipped

BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="o/book.opf"/></container>',
    "o/book.opf": """<package><metadata><title>Tides</title></metadata><manifest>
        <item id="b" href="b.xhtml"/><item id="a" href="part%201.xhtml"/></manifest><spine>
        <itemref idref="a"/><itemref idref="b"/><itemref idref="lost"/></spine></package>""",
    "o/part 1.xhtml": "<html><head><title/></head><body><h1>Ebb</h1><p>First.</p></body></html>",
    "o/b.xhtml": '<figure><img src="../i.png"/><figcaption>The flood</figcaption></figure>',
    "i.png": png(),
}


def test_a_page_keeps_its_words_and_drops_its_machinery(read):
    parts = read(
        "a.html",
        "<title>Lease</title><nav>Home</nav><script>track()</script><h1>Terms</h1>"
        "<p>One<!-- no --> <b>bo</b>ld\nline<p>10<sup>6</sup> tons</body></html>Afterword",
    )
    assert text_of(parts) == "Terms\nOne bold line\n10^6 tons\nAfterword"
    assert anchor_of("tons", parts) == "Terms > paragraph 2"
    assert only(Description, parts)[0].title == "Lease"


def test_a_filing_table(read):
    parts = read(
        "a.htm",
        """<p>(In millions)</p><table><tr><td rowspan=2>Item<td colspan=6>Year ended
        <tr><td colspan=3>2023<td colspan=3>2022
        <tr><td>Loss<td>$<td>(12<td>)<td>$<td>7<td></table>""",
    )
    assert records(parts) == [{"Item": "Loss", "Year ended 2023": "$(12)", "Year ended 2022": "$7"}]
    assert parts[-1].caption == "(In millions)"


def test_layout_tables_and_stray_markup_lose_nothing(read):
    page = "<table><tr><td>Menu<td><h1>News</h1>Story</table><table>Stray<tr><td>Cell</table>"
    parts = read("a.html", page + "<font>deep " * 600 + "end")
    assert text_of(parts).split() == [
        "Menu",
        "News",
        "Story",
        "Stray",
        "Cell",
        *["deep"] * 600,
        "end",
    ]


def test_a_declared_encoding_is_followed(read):
    page = '<meta charset="windows-1251"><p>Привет, это русский текст.'
    assert text_of(read("a.html", page.encode("cp1251"))) == "Привет, это русский текст."


def test_a_book_is_read_in_spine_order(read):
    parts = read("a.epub", zipped(BOOK))
    (figure,) = only("figure", parts)
    assert text_of(parts).startswith("Ebb\nFirst.")
    assert (figure.text, figure.section, bool(figure.picture)) == ("The flood", ("Ebb",), True)
    assert "lost" in only(Gap, parts)[0].reason


def test_a_book_with_drm_says_so(read):
    lock = '<encryption><CipherReference URI="o/b.xhtml"/></encryption>'
    with pytest.raises(UnreadableError, match="DRM"):
        read("a.epub", zipped(BOOK | {"META-INF/encryption.xml": lock}))
