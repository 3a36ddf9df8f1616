import pptx
import pytest
from lxml import etree

from stackroom.core.elements import Gap
from stackroom.documents.numerals import numeral
from tests.documents.reading import only, saved, text_of, unzipped, zipped
from tests.documents.writing import word_body

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def lines(parts):
    return text_of(parts).split("\n")


def test_numerals():
    assert [numeral(28, first) for first in "1aAiI一"] == [
        "28",
        "bb",
        "BB",
        "xxviii",
        "XXVIII",
        "28",
    ]
    assert numeral(28, "a", doubling=False) == "ab"
    assert numeral(0, "i") == "0"


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("<ol start=3><li>A<li><p>B<p>C</ol>D", ["3. A", "4. B", "C", "D"]),
        ("<ol><li>A<ol type=i><li>B<li>C</ol><li>D</ol>", ["1. A", "i. B", "ii. C", "2. D"]),
        ("<ol><li>A<ul><li>B</ul><li value=7>C<li>D</ol>", ["1. A", "B", "7. C", "8. D"]),
        ("<ol reversed><li>A<li>B</ol>", ["2. A", "1. B"]),
        ("<ol><li><li>B<li></ol>C", ["2. B", "C"]),
        ("<ol style='list-style-type: lower-alpha'><li>X</ol>", ["a. X"]),
        ("<ol style='list-style:none'><li>X</ol>", ["X"]),
        ("<ol><li>(1) A<li>2.5 m</ol>", ["(1) A", "2. 2.5 m"]),
    ],
)
def test_web_pages(read, page, shown):
    assert lines(read("a.html", page)) == shown


def test_opendocument(read):
    styles = """<document-styles><styles>
        <outline-style><outline-level-style level="1" num-format="I" num-prefix="Part "/>
        </outline-style>
        <style name="Plain" list-style-name=""/>
        <list-style name="Dots"><list-level-style-bullet level="1"/></list-style>
        <list-style name="Clauses">
        <list-level-style-number level="1" num-format="1" num-suffix="."/>
        <list-level-style-number level="2" num-format="a" display-levels="2"/></list-style></styles>
        <master-styles><master-page><header-first><p>Marl Harbour</p></header-first>
        <header-left display="false"><p>Unused</p></header-left></master-page></master-styles>
        </document-styles>"""
    content = """<document><h outline-level="1">Terms</h>
        <list style-name="Clauses" id="main"><list-item><p>Rent</p><p>Net</p>
        <list><list-item><p>Due</p></list-item></list></list-item></list>
        <list style-name="Dots"><list-item><p>Aside</p></list-item></list>
        <list style-name="Clauses" continue-list="main">
        <list-item><list><list-item><p>Late</p></list-item></list></list-item>
        <list-item><p>Notice</p></list-item></list>
        <h outline-level="1" style-name="Plain">Signed</h><h outline-level="1">Annex</h>
        <list style-name="Clauses"><list-header><p>Lead</p></list-header>
        <list-item><p>Afresh</p></list-item>
        <list-item start-value="9"><p>Last</p></list-item></list>
        </document>"""
    media_type = "application/vnd.oasis.opendocument.text"
    files = {"mimetype": media_type, "content.xml": content, "styles.xml": styles}
    assert "|".join(lines(read("a.odt", zipped(files)))) == (
        "Part I Terms|1. Rent|Net|1.a Due|Aside|1.b Late|2. Notice|Signed|Part II Annex|Lead"
        "|1. Afresh|9. Last|Marl Harbour"
    )


def number(properties, scheme, **more):
    etree.SubElement(properties, f"{DRAWING}buAutoNum", type=scheme, **more)


def test_slides_count_by_level_and_take_numbers_from_their_layout(read):
    deck = pptx.Presentation()
    layout = deck.slide_layouts[1]
    style = layout.placeholders[1].element.find(f".//{DRAWING}lstStyle")
    number(etree.SubElement(style, f"{DRAWING}lvl1pPr"), "arabicPeriod", startAt="3")
    body = deck.slides.add_slide(layout).placeholders[1].text_frame
    body.text = "Dredge\nSand\nRock\n\nBuild\nPier"
    for paragraph in (body.paragraphs[at] for at in (1, 2, 5)):
        paragraph.level = 1
        number(paragraph._pPr, "alphaLcParenBoth")
    shown = lines(read("a.pptx", saved(deck)))
    assert shown == ["3. Dredge", "(a) Sand", "(b) Rock", "4. Build", "(a) Pier"]


def test_a_masters_text_is_read_once_where_it_first_shows(read):
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3)]
    for slide, title in zip(slides, "ABC", strict=True):
        slide.shapes.title.text = title
    notice = slides[0].shapes.add_textbox(0, 0, 10, 10)
    notice.text = "Draft for the board"
    deck.slide_master.shapes._spTree.append(notice.element)
    slides[0].element.set("showMasterSp", "0")
    parts = read("a.pptx", saved(deck))
    assert [each.text for each in only("text", parts)] == ["A", "B\nDraft for the board", "C"]
    broken = unzipped(saved(deck)) | {"ppt/slideMasters/slideMaster1.xml": "<broken"}
    parts = read("a.pptx", zipped(broken))
    assert lines(parts) == ["A", "B", "C"]
    assert "master was not read" in only(Gap, parts)[0].reason


def test_a_numbered_rtf_heading_stays_a_heading(read):
    text = rb"{\rtf1\pard\outlinelevel0{\listtext\pard\plain 2.\tab}Notice\par\pard A month}"
    assert only("text", read("a.rtf", text))[0].section == ("2. Notice",)


def word_list(numbering, *items, styles=""):
    """Each item is a list's id and a level."""
    marks = (
        f'<numPr><numId val="{number}"/><ilvl val="{level}"/></numPr>' for number, level in items
    )
    body = "".join(f"<p><pPr>{mark}</pPr><r><t>x</t></r></p>" for mark in marks)
    return word_body(body, numbering=numbering, styles=styles)


def word_level(depth, series, pattern, more=""):
    return f'<lvl ilvl="{depth}"><numFmt val="{series}"/><lvlText val="{pattern}"/>{more}</lvl>'


def test_words_list_styles_overrides_and_restarts(read):
    levels = word_level(0, "decimal", "Part %1")
    levels += word_level(1, "decimal", "Rule %2", '<lvlRestart val="0"/>')
    numbering = (
        f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
        '<abstractNum abstractNumId="1"><numStyleLink val="Rules"/></abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>'
        '<num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/>'
        f"{word_level(0, 'upperRoman', 'Annex %1')}</lvlOverride></num>"
    )
    style = '<style styleId="Rules"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    file = word_list(numbering, (2, 0), (2, 1), (2, 0), (2, 1), (3, 0), styles=style)
    labels = ["Part 1", "Rule 1", "Part 2", "Rule 2", "Annex I"]
    assert text_of(read("a.docx", file)).split("\n") == [f"{label} x" for label in labels]


def test_numbers_that_a_style_sheet_sets(read):
    sheet = """ol.a {list-style: lower-alpha} ol.n {list-style: none; counter-reset: n}
        ol.n > li {counter-increment: n} ol.n > li::before {content: "Art. " counters(n, ".")}"""
    inner = "<ol class=n><li>Pay<li>Keep</ol>"
    page = f"<style>{sheet}</style><ol class=a><li>One</ol><ol class=n><li>Rent{inner}<li>End</ol>"
    assert text_of(read("a.html", page)).split("\n") == [
        "a. One",
        "Art. 1 Rent",
        "Art. 1.1 Pay",
        "Art. 1.2 Keep",
        "Art. 2 End",
    ]


def test_numbers_that_a_slide_master_sets(read):
    deck = pptx.Presentation()
    [bullet] = deck.slide_master.element.xpath("p:txStyles/p:bodyStyle/a:lvl1pPr/a:buChar")
    bullet.tag = bullet.tag.replace("buChar", "buAutoNum")
    bullet.set("type", "arabicPeriod")
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "Pay\nKeep"
    assert text_of(read("a.pptx", saved(deck))) == "1. Pay\n2. Keep"
