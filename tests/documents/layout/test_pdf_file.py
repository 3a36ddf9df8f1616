import datetime
import random

import pypdfium2 as pdfium
import pytest
from reportlab.lib import colors

from stackroom.core.elements import Member
from stackroom.core.errors import UnreadableError
from stackroom.documents.layout import document
from stackroom.documents.metadata.describing import describe
from tests.documents.layout.drawing import BOLD, Drawing, Reading, prose, red_ink, share_inside
from tests.files import render_page


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("offset_box", ["set_cropbox", "set_mediabox"])
def test_a_words_ink_is_inside_its_box(page, tmp_path, rotation, offset_box):
    page.text(200, 300, "The secret word is")
    page.canvas.setFillColorRGB(1, 0, 0)
    page.text(284, 300, "marzipan")
    page.canvas.setFillColorRGB(0, 0, 0)
    page.text(10, 20, "cropped away")
    moved = tmp_path / "moved.pdf"
    with pdfium.PdfDocument(page.save()) as file:
        getattr(file[0], offset_box)(120, 210, 560, 700)
        file[0].set_rotation(rotation)
        file.save(moved)

    reading = Reading(moved)
    [box] = reading.boxes("marzipan")
    assert reading.texts == ["The secret word is marzipan"]
    assert share_inside(red_ink(render_page(moved, 1, scale=2)), box) == 1
    assert (box.right - box.left) * (box.bottom - box.top) * 440 * 490 < 45 * 14


def test_a_password_is_asked_for_and_tried(tmp_path):
    page = Drawing(tmp_path / "locked.pdf", encrypt="sesame")
    page.text(72, 100, "Hidden treasure")
    with pytest.raises(UnreadableError, match="supply its password"):
        Reading(page.save())
    with pytest.raises(UnreadableError, match="none of the passwords"):
        Reading(page.path, passwords=("wrong",))
    assert Reading(page.path, passwords=("wrong", "sesame")).texts == ["Hidden treasure"]


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7\nnothing more"])
def test_a_corrupt_file_is_refused(tmp_path, data):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(UnreadableError, match="corrupt"):
        Reading(tmp_path / "bad")


def test_a_corrupt_page_costs_only_itself(page):
    for word in ("first", "second", "third"):
        page.text(72, 300, f"The {word} page.")
        page.next_page()
    data = page.save().read_bytes()
    page.path.write_bytes(data.replace(b"[ 3 0 R 4 0 R", b"[ 3 0 R 0 0 R"))

    reading = Reading(page.path)
    assert reading.texts == ["The first page.", "The third page."]
    assert [gap.pages for gap in reading.gaps] == [(2,)]


def test_too_many_pages_are_refused(page, monkeypatch):
    monkeypatch.setattr(document, "MAX_PAGES", 2)
    for _ in range(3):
        page.next_page()
    with pytest.raises(UnreadableError, match="3 pages; the limit is 2"):
        page.read()


def test_a_long_file_is_read_to_its_end(page):
    for number in range(1, 206):
        page.text(72, 100, f"Entry {number} is the only line here.")
        page.next_page()
    assert [(e.page, e.text.split()[1]) for e in page.read().elements] == [
        (number, str(number)) for number in range(1, 206)
    ]


@pytest.mark.parametrize(
    ("metadata", "title"),
    [
        ("Harbour Survey 2021", "Harbour Survey 2021"),
        ("untitled", "The State of the Harbour"),
        ("Microsoft Word - draft3.doc", "The State of the Harbour"),
        ("0000764478-23-000006", "The State of the Harbour"),
    ],
)
def test_the_title_is_the_metadatas_unless_that_is_junk(page, metadata, title):
    page.canvas.setTitle(metadata)
    page.text(72, 100, "The State of the Harbour", size=20, font=BOLD)
    page.paragraph(72, 140, prose("quay"))
    assert page.read().description.title == title


def test_a_filing_is_titled_by_its_filer(page):
    page.text(306, 80, "SECURITIES AND EXCHANGE COMMISSION", size=20, align="centre")
    lines = ["FORM 10-K", "Quay Corp.", "(Exact name of registrant as specified in its charter)"]
    page.lines(306, 120, lines, align="centre")
    assert page.read().description.title == "Quay Corp. FORM 10-K"


def dated(page):
    reading = page.read()
    return describe(reading.description, "pdf", reading.elements).date


def test_the_date_is_the_stated_one_not_one_that_is_mentioned(page):
    page.paragraph(72, 100, "The wall fell on 2 January 1999 in a storm. " + prose("wall"))
    page.lines(72, 200, ["Due date: 9 June 2021", "Date: 14 March 2021"])
    assert dated(page) == datetime.date(2021, 3, 14)


def test_a_date_is_found_among_the_lines_of_an_address(page):
    page.lines(72, 100, ["Holt Cranes", "12 Quay Street", "14 March 2021", "Ms Ada Quill"])
    page.paragraph(72, 200, "The wall fell on 2 January 1999 in a storm. " + prose("wall"))
    assert dated(page) == datetime.date(2021, 3, 14)


def test_a_date_is_found_in_a_running_footer(page):
    for number, subject in enumerate(("wall", "quay", "crane")):
        if number:
            page.next_page()
        page.paragraph(72, 100, prose(subject))
        page.text(72, 760, "Issued: 14 March 2021")
    assert dated(page) == datetime.date(2021, 3, 14)


def test_page_labels_are_kept(page):
    page.canvas.addPageLabel(0, style="ROMAN_LOWER")
    page.next_page()
    page.next_page()
    description = page.read().description
    assert (description.pages, description.page_labels) == (2, {1: "i", 2: "ii"})


def test_a_filled_form_field_is_read_in_its_place(page, tmp_path):
    page.text(200, 300, "Vessel name:")
    page.canvas.acroForm.textfield(
        value="Arctic Tern", x=262, y=486, height=16, fontSize=10, textColor=colors.red
    )
    with pdfium.PdfDocument(page.save()) as file:
        file[0].set_cropbox(120, 210, 560, 700)
        file[0].set_rotation(90)
        file.save(tmp_path / "form.pdf")
    reading = Reading(tmp_path / "form.pdf")
    image = render_page(tmp_path / "form.pdf", 1, scale=2)
    assert reading.texts == ["Vessel name: Arctic Tern"]
    assert image.size == (980, 880)
    assert share_inside(red_ink(image), *reading.boxes("Arctic Tern")) == 1


def test_an_attachment_is_a_member(page, tmp_path):
    page.text(72, 100, "See the attached log.")
    with pdfium.PdfDocument(page.save()) as file:
        file.new_attachment("log.txt").set_data(b"High tide at noon")
        file.save(tmp_path / "parcel.pdf")
    assert (
        Member(name="log.txt", data=b"High tide at noon") in Reading(tmp_path / "parcel.pdf").parts
    )


@pytest.mark.parametrize("seed", range(4))
def test_every_word_of_a_jumbled_page_ends_in_one_element(page, seed):
    choose = random.Random(seed)
    drawn = []
    for _ in range(15):
        for y in range(110, 680, choose.choice([12, 16, 30])):
            x = choose.choice([40, 60, 200])
            while x < 450 and choose.random() < 0.9:
                drawn.append(
                    choose.choice(["w{}", "Word{}", "1,{}", "({})", "{}%"]).format(len(drawn) + 100)
                )
                page.text(
                    x,
                    y,
                    drawn[-1],
                    size=choose.choice([7, 9, 9]),
                    font=choose.choice([BOLD, "Helvetica"]),
                )
                x += choose.choice([45, 50, 100])
        for _ in range(choose.randrange(12)):
            x, y = choose.randrange(30, 500), choose.randrange(100, 700)
            page.rule(x, y, *choose.choice([(560, y), (x, 700), (x + 50, y + 40)]))
        page.next_page()
    reading = page.read()
    # Numbers among random lines may well be a chart that could not be read.
    assert all("chart" in gap.reason for gap in reading.gaps)
    assert sorted(" ".join(e.text for e in reading.elements).split()) == sorted(drawn)


@pytest.mark.parametrize("with_field", [False, True])
def test_a_sticky_note_is_read_with_the_box_of_its_mark(page, with_field):
    page.text(72, 100, "The first page.")
    page.next_page()
    page.text(72, 100, "The fee is 100 pounds.")
    page.canvas.textAnnotation("Agreed 90\rat the café.", Rect=(306, 396, 326, 416))
    if with_field:
        page.canvas.acroForm.textfield(value="Signed", x=72, y=100)
    last = page.read().elements[-1]
    [box] = last.words.boxes(0, 6)
    assert (last.text, last.section) == ("Agreed 90 at the café.", ("Comments",))
    assert (last.page, box.page, box.left, box.bottom) == (2, 2, 0.5, 0.5)


def test_a_dynamic_form_is_listed_as_unread(page):
    page.text(72, 100, "Please wait while the form loads.")
    form = b"/NeedsRendering true /AcroForm << /Fields [] /XFA [] >> /Type /Catalog"
    page.path.write_bytes(page.save().read_bytes().replace(b"/Type /Catalog", form))
    assert ["XFA" in gap.reason for gap in Reading(page.path).gaps] == [True]
