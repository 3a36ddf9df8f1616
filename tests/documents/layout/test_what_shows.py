"""A page is read as a viewer shows it."""

import io

import numpy as np
import pytest
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString

from stackroom.core.elements import Member
from tests.documents.layout.drawing import BOLD, HEIGHT
from tests.documents.reading import only, png, records
from tests.files import render_page


def annotate(page, kind, left, top, width=150, height=14, **entries):
    rect = PDFArray([left, HEIGHT - top - height, left + width, HEIGHT - top])
    fixed = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": rect}
    page.canvas._addAnnotation(PDFDictionary(fixed | entries))


def fill(page, grey, left, top, width, height, alpha=1):
    page.canvas.saveState()
    page.canvas.setFillGray(grey, alpha)
    page.canvas.rect(left, HEIGHT - top - height, width, height, stroke=0, fill=1)
    page.canvas.restoreState()


def test_words_that_are_painted_over_give_way_to_those_typed_on_top(page):
    page.text(72, 100, "The rent is 540 crowns.")
    fill(page, 1, 121, 90, 19, 14)
    page.text(122, 100, "615")
    fill(page, 0, 70, 190, 200, 14)
    page.text(72, 200, "Black on black")
    assert page.read().texts == ["The rent is 615 crowns."]


def test_words_under_a_highlight_and_white_ones_on_dark_are_kept(page):
    page.text(72, 100, "Under a highlight.")
    fill(page, 0.5, 70, 90, 200, 14, alpha=0.3)
    fill(page, 0.2, 70, 190, 200, 14)
    page.picture(io.BytesIO(png("navy")), 70, 290, 60, 14)
    page.canvas.setFillGray(1)
    page.text(72, 200, "On a bar.")
    page.text(72, 300, "On a photo.")
    text = " ".join(element.text for element in page.read().elements)
    assert text.split() == "Under a highlight. On a bar. On a photo.".split()  # noqa: SIM905


def test_a_scans_unseen_text_layer_is_kept(page):
    page.picture(io.BytesIO(png("white")))
    words = "The harbour board met on Monday and agreed the new dues."
    page.canvas.drawString(72, 400, words, mode=3)
    assert page.read().texts == [words]


def test_underlines_and_grid_lines_strike_nothing(page):
    page.text(72, 100, "Underlined words")
    page.rule(72, 101.5, 150, 101.5)
    page.text(250, 300, "Peak 40")
    page.rule(100, 297, 500, 297)
    assert page.read().texts == ["Underlined words", "Peak 40"]


def test_fields_stay_beside_their_labels(page):
    form = page.canvas.acroForm
    page.lines(72, 100, ["Name of the vessel:", "", "Risk of flooding:", "", "Master of the ship:"])
    form.textfield(value="Arctic Tern", x=162, y=HEIGHT - 104, height=14)
    form.choice(
        value="s", options=[("Mild", "m"), ("Severe", "s")], x=150, y=HEIGHT - 128, height=14
    )
    entries = {"FT": PDFName("Tx"), "T": PDFString("m"), "V": PDFString("Łukasz Żak")}
    annotate(page, "Widget", 160, 138, **entries)
    annotate(page, "Widget", 72, 400, **entries | {"T": PDFString("unseen"), "F": 2})
    for x, label, is_ticked in ((72, "Water", True), (150, "Power", False)):
        form.checkbox(checked=is_ticked, x=x, y=HEIGHT - 202, size=11)
        page.text(x + 22, 200, label)
    for x, label in ((72, "Day"), (150, "Night")):
        page.text(x, 300, label)
        form.radio(name="shift", value=label, selected=x > 99, x=x + 30, y=HEIGHT - 302, size=11)
    reading = page.read()
    assert [element.text for element in reading.elements] == [
        "Name of the vessel: Arctic Tern",
        "Risk of flooding: Severe",
        "Master of the ship: Łukasz Żak",
        "☒ Water ☐ Power",
        "Day ☐ Night ☒",
    ]


def test_drawn_tick_boxes(page):
    for y, label in ((100, "Water"), (130, "Power"), (160, "Fuel")):
        page.canvas.rect(72, HEIGHT - y - 1, 10, 10)
        page.text(90, y, label)
    page.rule(73, 92, 81, 100)
    page.rule(73, 100, 81, 92)
    page.text(73.5, 159.5, "X")
    assert page.read().texts == ["☒ Water", "☐ Power", "☒ Fuel"]


def test_a_note_with_no_appearance_is_read_and_drawn(page):
    annotate(page, "FreeText", 72, 100, Contents=PDFString("Put off to May"))
    page.text(72, 60, "The audit is in March.")
    assert page.read().texts == ["The audit is in March.", "Put off to May"]
    assert np.asarray(render_page(page.path, 1, scale=1))[100:114, 72:222].min() < 100


def test_a_stamps_words_and_an_attached_file_are_read(page):
    page.text(72, 100, "The terms are attached.")
    box = {"Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, 150, 14])}
    drawn = PDFStream(PDFDictionary(box), "BT /Helv 10 Tf 2 3 Td (Withdrawn in May) Tj ET")
    annotate(page, "Stamp", 72, 300, AP=PDFDictionary({"N": drawn}))
    stored = PDFDictionary({"F": PDFStream(content="Net 30")})
    file = PDFDictionary({"F": PDFString("terms.txt"), "EF": stored})
    annotate(page, "FileAttachment", 300, 90, FS=file)
    reading = page.read()
    assert reading.texts == ["The terms are attached.", "Withdrawn in May"]
    assert only(Member, reading.parts) == [Member(name="terms.txt", data=b"Net 30")]


def test_labels_over_their_values(page):
    fields = [("Ship", "Arctic Tern"), ("Port", "Leith"), ("Master", "Ada Wren"), ("Crew", "12")]
    for number, (label, value) in enumerate(fields):
        x, y = 72 + 200 * (number % 2), 100 + 36 * (number // 2)
        page.text(x, y, label, size=7)
        page.text(x, y + 13, value)
    reading = page.read()
    assert (reading.rows, records(reading.parts)) == (list(map(list, fields)), [])


def test_labels_beside_their_values(page):
    rows = [["Ship", "Tern", "Port", "Leith"], ["Master", "Wren", "Flag", "Malta"]]
    for y, row in zip((100, 116), rows, strict=True):
        for column, text in enumerate(row):
            page.text(72 + 110 * column, y, text, font="Helvetica" if column % 2 else BOLD)
    reading = page.read()
    assert (reading.rows, records(reading.parts)) == (rows, [])


def test_a_scale_note_in_the_running_header_is_kept(page):
    for number in range(3):
        page.text(72, 40, "All amounts in thousands of pounds")
        page.rows(200, [["Item", "Cost"], ["Rope", f"4{number}"], ["Tar", "5"]])
        page.next_page()
    assert [("thousands" in row.caption) for row in page.read().of("table")] == [True] * 9


def backwards(text):
    return text[::-1]


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ([".30", backwards("הוא"), "4.5%-" + backwards("הגידול ב")], "הגידול ב-4.5% הוא 30."),
        ([backwards("בנמל"), f"(2019-2020 {backwards('שנים')})"], "(שנים 2019-2020) בנמל"),
        (
            [backwards("שילמה הרבה"), ",Blue Star", backwards("החברה")],
            "החברה Blue Star, שילמה הרבה",
        ),
        (
            ["The sign says", backwards("נמל חיפה") + ",", "in 2 words."],
            "The sign says נמל חיפה, in 2 words.",
        ),
        # Joined forms of the letters, with the ligature of lam and alef.
        ([".%15", backwards("\ufe8d\ufedf\ufeb4\ufefc\ufee1")], "السلام 15%."),
        (["15-01-2024", backwards("\ufef3\ufeee\ufee1")], "يوم 2024-01-15"),
    ],
)
def test_right_to_left_lines(page, printed, typed):
    page.text(500, 100, " ".join(printed), font="DejaVu", align="right")
    assert page.read().texts == [typed]


def test_a_fraction_and_a_root_keep_their_brackets(page):
    page.text(72, 100, "The depth is")
    page.text(132, 93, "a+b")
    page.rule(131, 97, 150, 97)
    page.text(140.5, 107, "2", align="centre")
    page.text(154, 100, "metres.")
    page.text(72, 200, "The speed is")
    page.text(133, 200, "√", font="DejaVu")
    page.rule(139.4, 191, 157, 191)
    page.text(140, 200, "2gh")
    assert page.read().texts == ["The depth is (a+b)/2 metres.", "The speed is √(2gh)"]


def test_headers_printed_sideways_head_their_columns(page):
    page.rows(200, [["Rope", "14", "25"], ["Tar", "36", "47"]], edges=(72, 200, 240))
    page.text(72, 185, "Item")
    page.canvas.rotate(90)
    for x, label in ((198, "Bought in May"), (238, "Sold")):
        page.canvas.drawString(HEIGHT - 186, -x, label)
    assert records(page.read().parts)[1] == {"Item": "Tar", "Bought in May": "36", "Sold": "47"}


def test_a_row_that_is_struck_from_edge_to_edge(page):
    page.rows(
        100, [["Item", "Old", "Cost"], ["Rope", "3", "4"], ["Net", "1", "2"], ["Tar", "4", "5"]]
    )
    page.rule(60, 125, 500, 125)
    assert [row[0] for row in page.read().rows if any(row)] == ["Item", "Rope", "Tar"]


def test_values_that_were_drawn_after_their_form_stay_with_their_labels(page):
    rows = [[f"Name of witness number {n}:", f"The pilot of the boat {n}"] for n in range(5)]
    for column, x in enumerate((72, 260)):
        for number, row in enumerate(rows):
            page.text(x, 100 + 20 * number, row[column])
    assert page.read().rows == rows


def test_a_layer_that_is_switched_off(page):
    page.text(72, 100, "The fee is 900.")
    page.canvas.addLiteral("/OC /Draft BDC")
    page.text(72, 130, "The fee is 650.")
    page.canvas.addLiteral("EMC")
    page.next_page()
    file = page.canvas._doc
    layer = file.Reference(PDFDictionary({"Type": PDFName("OCG"), "Name": PDFString("Draft")}))
    layers = {"OCGs": PDFArray([layer]), "D": PDFDictionary({"OFF": PDFArray([layer])})}
    file.Catalog.__NoDefault__ = [*file.Catalog.__NoDefault__, "OCProperties"]
    file.Catalog.OCProperties = PDFDictionary(layers)
    file.Pages.pages[0].check_format(file)
    file.Pages.pages[0].Resources.Properties = {"Draft": layer}
    assert page.read().texts == ["The fee is 900."]
