import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from stackroom.core.errors import InputError, UnreadableError
from stackroom.documents.ocr import picture_file, tesseract
from stackroom.documents.ocr.engines import check_language, ocr_engines
from stackroom.documents.readers import picture
from tests.documents.layout.drawing import Drawing, Reading, prose, red_ink, share_inside


@pytest.fixture(params=["as installed", "without Tesseract"])
def engines(request, monkeypatch):
    if request.param == "without Tesseract":
        monkeypatch.setattr(tesseract, "languages", frozenset)


def sign(text, height=200):
    image = Image.new("RGB", (700, height), "white")
    ImageDraw.Draw(image).text((40, 70), text, "black", ImageFont.load_default(48))
    return image


def read_picture(tmp_path, image, name="scan.png", **saving):
    image.save(tmp_path / name, **saving)
    return Reading(tmp_path / name, picture)


@pytest.mark.parametrize("degrees", [3, 90, 178, 270])
def test_a_turned_scan_is_read_with_its_boxes_in_place(page, tmp_path, degrees):
    y = page.paragraph(72, 100, prose("quay"), size=12, letters=75)
    page.text(72, y, "The password is", size=12)
    page.canvas.setFillColorRGB(0.6, 0, 0)
    page.text(163, y, "marzipan", size=12)
    image = page.scanned().crop((0, 0, 1530, 800))
    image = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")

    reading = read_picture(tmp_path, image)
    element = reading.holding("marzipan")
    [box] = reading.boxes("marzipan")
    assert reading.texts == [prose("quay"), "The password is marzipan"]
    assert element.ocr and 0.7 < element.words.confidence(0, len(element.text)) < 1
    assert share_inside(red_ink(image), box) > 0.95
    assert (box.right - box.left) * (box.bottom - box.top) < 0.01


def test_scanned_columns_and_tables_are_laid_out_like_typed_ones(page, tmp_path, engines):
    rows = [["Berth", "Depth", "Fee"], ["North quay", "7.1", "120"], ["South quay", "9.5", "140"]]
    page.paragraph(60, 60, prose("quay", 2), letters=48)
    page.paragraph(320, 60, prose("crane", 2), letters=48)
    page.rows(180, rows, step=20)
    for y in (166, 186, 206, 226):
        page.rule(65, y, 490, y)
    for x in (65, 350, 420, 490):
        page.rule(x, 166, x, 226)

    reading = read_picture(tmp_path, page.scanned().crop((0, 0, 1530, 650)))
    assert reading.texts == [prose("quay", 2), prose("crane", 2)]
    assert reading.rows == rows
    assert reading.holding("South").columns == tuple(rows[0])


def test_ocr_is_decided_page_by_page(page):
    page.paragraph(72, 100, prose("cover"))
    page.next_page()
    page.picture(sign("The scanned letter", height=800), 0, 0, 612, 700)
    page.text(450, 770, "EXHIBIT-00417")
    page.next_page()
    page.next_page()

    reading = page.read()
    assert not reading.holding("cover").ocr
    assert (reading.holding("scanned letter").page, reading.holding("scanned").ocr) == (2, True)
    assert reading.holding("EXHIBIT-00417").words.confidence(0, 5) == 1
    assert [figure.page for figure in reading.of("figure")] == [2]
    assert not reading.gaps


@pytest.mark.parametrize("garble", ["#$% &*!@ ^~{} |<>= " * 4, "Wkh txdb zdv lqvshfwhg wzlfh " * 3])
def test_a_garbled_text_layer_gives_way_to_ocr(page, garble):
    for y in range(100, 200, 20):
        page.canvas.drawString(72, 792 - y, garble, mode=3)
    page.picture(sign("The quay was inspected"), 50, 80, 350, 100)
    assert page.read().texts == ["The quay was inspected"]


def test_a_list_of_codes_is_not_taken_for_garble(page):
    codes = ["MSFT NFLX TSMC PYPL CMCSK BRKB", "QCM TXN SBX MRNB KHC DXCM CTSH"] * 2
    page.lines(72, 100, codes, size=12)
    reading = page.read()
    assert " ".join(reading.texts) == " ".join(codes)
    assert not any(element.ocr for element in reading.elements)


def test_an_illegible_scan_is_reported(page, tmp_path):
    page.paragraph(72, 100, prose("quay", 6))
    smudged = page.scanned(1.5).crop((0, 100, 918, 400)).filter(ImageFilter.GaussianBlur(2.6))
    assert [gap.pages for gap in read_picture(tmp_path, smudged).gaps] == [(1,)]


def test_a_photo_is_one_figure_with_no_words(tmp_path, engines):
    noise = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    reading = read_picture(tmp_path, Image.fromarray(noise).resize((1600, 1200)), "photo.jpg")
    [figure] = reading.elements
    assert (figure.kind, figure.text, reading.gaps) == ("figure", "", [])
    assert Image.open(io.BytesIO(figure.picture)).size == (768, 576)
    assert (figure.region.left, figure.region.bottom) == (0, 1)


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = sign("Keep clear").rotate(90, expand=True)
    reading = read_picture(tmp_path, stored, "phone.jpg", exif=exif)
    [box] = reading.boxes("Keep clear")
    assert box.right < 0.5 and 0.3 < box.top < box.bottom < 0.7
    assert Image.open(io.BytesIO(reading.of("figure")[0].picture)).size == (700, 200)


def test_every_page_of_a_tiff_is_read(tmp_path):
    deep = Image.fromarray(np.asarray(sign("Second leaf").convert("L"), np.uint16) * 200 + 5000)
    first = sign("First leaf").convert("1")
    reading = read_picture(tmp_path, first, "fax.tif", save_all=True, append_images=[deep])
    assert [(e.page, e.text) for e in reading.of("text")] == [(1, "First leaf"), (2, "Second leaf")]


def test_black_text_on_a_transparent_ground_is_read(tmp_path):
    image = Image.new("RGBA", (700, 200))
    image.putalpha(sign("Keep clear").convert("L").point(lambda level: 255 - level))
    assert read_picture(tmp_path, image).texts == ["Keep clear"]


def test_a_picture_cut_short_is_refused(tmp_path):
    sign("Keep clear").save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:900])
    with pytest.raises(UnreadableError, match="cut short"):
        Reading(tmp_path / "cut.png", picture)


def test_too_many_pixels_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(picture_file, "MAX_PIXELS", 1000)
    with pytest.raises(UnreadableError, match="pixels"):
        read_picture(tmp_path, sign("Keep clear"))


def test_a_language_is_read_by_the_engine_that_has_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "languages", lambda: frozenset({"eng"}))
    page = Drawing(tmp_path / "german.pdf")
    page.text(72, 100, "Die Straße führt über die Brücke", size=16)
    page.scanned(2).crop((0, 100, 900, 300)).save(tmp_path / "german.png")
    reading = Reading(tmp_path / "german.png", picture, ocr_language="deu")
    assert reading.texts == ["Die Straße führt über die Brücke"]


def test_a_missing_language_says_what_to_install(monkeypatch):
    monkeypatch.setattr(tesseract, "languages", lambda: frozenset({"eng"}))
    with_tesseract = ocr_engines()
    with pytest.raises(InputError, match=r"apt install tesseract-ocr-rus\)"):
        check_language("eng+rus")
    monkeypatch.setattr(tesseract, "languages", frozenset)
    assert ocr_engines() != with_tesseract
