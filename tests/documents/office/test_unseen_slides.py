"""What a deck holds and does not show."""

import io

import pptx
import pytest
from lxml import etree
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Cm

from stackroom.core.elements import Gap
from tests.documents.reading import only, png, saved, text_of

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 128)


@pytest.fixture
def deck():
    return pptx.Presentation()


@pytest.fixture
def slide(deck):
    return deck.slides.add_slide(deck.slide_layouts[6])


@pytest.fixture
def words(read, deck):
    return lambda: text_of(read("a.pptx", saved(deck))).split()


def paint(colour, chosen):
    setattr(colour, "rgb" if isinstance(chosen, RGBColor) else "theme_color", chosen)


def fill(owner, colour):
    owner.fill.solid()
    paint(owner.fill.fore_color, colour)


def say(frame, text, colour=None):
    run = frame.paragraphs[0].add_run()
    run.text = text
    if colour:
        paint(run.font.color, colour)
    return run


def box(owner, text, colour=None, left=1, top=1):
    shape = owner.shapes.add_textbox(Cm(left), Cm(top), Cm(4), Cm(1))
    say(shape.text_frame, text, colour)
    return shape


def panel(owner, colour):
    shape = owner.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, 0, Cm(10), Cm(5))
    fill(shape, colour)
    return shape


@pytest.mark.parametrize("colour", [WHITE, MSO_THEME_COLOR.BACKGROUND_1])
def test_white_text_is_read_only_on_a_colour(slide, words, colour):
    panel(slide, NAVY)
    box(slide, "Panel", colour)
    box(slide, "Edge", colour, left=8)
    box(slide, "Old", colour, top=9)
    box(slide, "Older", NAVY, top=3)
    fill(box(slide, "Filled", colour, top=11), MSO_THEME_COLOR.ACCENT_1)
    slide.shapes.add_picture(io.BytesIO(png()), Cm(15), 0, Cm(9), Cm(9))
    box(slide, "Photo", colour, left=16)
    assert words() == ["Panel", "Edge", "Filled", "image.png", "Photo"]


@pytest.mark.parametrize("owner", ["slide", "layout", "master", "theme"])
def test_a_dark_background_wherever_it_is_set(deck, slide, words, owner):
    if owner == "theme":
        deck.slide_master.element.xpath("p:clrMap")[0].attrib.update({"bg1": "dk1", "tx1": "lt1"})
    else:
        owners = {"slide": slide, "layout": slide.slide_layout, "master": deck.slide_master}
        fill(owners[owner].background, MSO_THEME_COLOR.TEXT_1)
    box(slide, "New", WHITE)
    box(slide, "Old", RGBColor(0, 0, 0), top=3)
    assert words() == ["New"]


def test_a_title_on_its_layouts_band_or_fill(deck, slide, words):
    banded, filled = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 5))
    banded.slide_layout.shapes._spTree.append(panel(slide, NAVY).element)
    fill(filled.slide_layout.placeholders[0], NAVY)
    say(banded.shapes.title.text_frame, "Band", WHITE)
    say(filled.shapes.title.text_frame, "Fill", WHITE)
    box(banded, "Old", WHITE, top=12)
    assert words() == ["Band", "Fill"]


def test_a_group_moves_its_shapes(slide, words):
    group = slide.shapes.add_group_shape()
    panel(group, NAVY)
    group.left = Cm(12)
    box(slide, "Old", WHITE)
    box(slide, "New", WHITE, left=13)
    assert words() == ["New"]


def test_shades_of_a_theme_colour(slide, words):
    for top, (text, brightness) in enumerate([("Old", -0.15), ("New", -0.5)]):
        shape = box(slide, "", top=3 * top)
        fill(shape, RGBColor(0xD9, 0xD9, 0xD9))
        say(shape.text_frame, text, MSO_THEME_COLOR.BACKGROUND_1).font.color.brightness = brightness
    assert words() == ["New"]


def test_letters_with_no_fill_show_only_by_an_outline(slide, words):
    frame = box(slide, "").text_frame
    say(frame, "Old").font.fill.background()
    outlined = say(frame, "New").font
    outlined.fill.background()
    outlined._element.insert(0, etree.fromstring("<ln><solidFill/></ln>"))
    assert words() == ["New"]


def test_a_table_cell_has_its_own_fill_or_its_styles(slide, words):
    styled, plain = slide.shapes.add_table(1, 2, 0, 0, Cm(9), Cm(2)).table.iter_cells()
    fill(plain, WHITE)
    say(styled.text_frame, "New", WHITE)
    say(plain.text_frame, "Old", WHITE)
    assert words() == ["New"]


def test_hidden_slides_and_what_lies_beside_one_are_left_out_and_reported(read, deck, slide):
    box(slide, "New")
    box(slide, "Parked", left=40)
    box(slide, "Switched off").element.nvSpPr.cNvPr.set("hidden", "1")
    hidden = deck.slides.add_slide(deck.slide_layouts[6])
    hidden.element.set("show", "0")
    box(hidden, "Old")
    hidden.notes_slide.notes_text_frame.text = "Older"
    box(deck.slides.add_slide(deck.slide_layouts[6]), "Last")
    parts = read("a.pptx", saved(deck))
    assert [(each.text, each.page) for each in only("text", parts)] == [("New", 1), ("Last", 3)]
    beside, whole = only(Gap, parts)
    assert (beside.pages, whole.pages) == ((1,), (2,))
    assert "beside a slide" in beside.reason
    assert "Hidden slides were left out" in whole.reason
