import textwrap
from itertools import zip_longest

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import Paragraph

from tests.documents.layout.drawing import BOLD, prose


@pytest.mark.parametrize("row_by_row", [False, True])
@pytest.mark.parametrize(("lefts", "letters"), [((60, 316), 48), ((50, 226, 402), 32)])
def test_columns_are_read_in_turn_under_a_wide_title(page, lefts, letters, row_by_row):
    title = "A Long Title That Runs Across Every One of the Columns"
    page.text(306, 80, title, size=17, font=BOLD, align="centre")
    texts = [prose(subject) for subject in ("quay", "crane", "lock")][: len(lefts)]
    columns = [
        [(left, 120 + 12 * n, line) for n, line in enumerate(textwrap.wrap(text, letters))]
        for left, text in zip(lefts, texts, strict=True)
    ]
    for group in zip_longest(*columns) if row_by_row else columns:
        for line in filter(None, group):
            page.text(*line)
    page.paragraph(60, 400, prose("whole port"))

    assert page.read().texts == [title, *texts, prose("whole port")]


def test_narrow_justified_columns_stay_prose(page):
    texts = [prose("breakwater"), prose("lighthouse"), prose("slipway")]
    for left, text in zip((60, 182, 304), texts, strict=True):
        paragraph = Paragraph(text, ParagraphStyle("justified", alignment=4))
        paragraph.drawOn(page.canvas, left, 700 - paragraph.wrap(110, 600)[1])
    assert page.read().texts == texts


def test_headings_make_a_section_path(page):
    y = 80
    for heading, size in [("Report", 20), ("1 Quays", 14), ("1.1 North", 10), ("2 Cranes", 14)]:
        page.text(72, y, heading, size=size, font=BOLD)
        y = page.paragraph(72, y + 22, prose(heading.split()[-1].lower(), 2)) + 15
    reading = page.read()
    assert reading.holding("north was").section == ("Report", "1 Quays", "1.1 North")
    assert reading.holding("cranes was").section == ("Report", "2 Cranes")
    assert reading.holding("2 Cranes").section == ("Report", "2 Cranes")


@pytest.mark.parametrize("count", [2, 6])
def test_running_headers_and_footers_are_left_out(page, count):
    for number in range(1, count + 1):
        page.text(72, 40, "Harbour Trust annual report", size=9)
        page.paragraph(72, 100, prose(f"berth {number}"))
        page.text(306, 760, f"Confidential | Page {number} of {count}", size=9, align="centre")
        page.next_page()
    assert page.read().texts == [prose(f"berth {n}") for n in range(1, count + 1)]


@pytest.mark.parametrize(
    ("title", "style"),
    [("Results", {"size": 24}), ("Invoice {}", {"font": BOLD}), ("Ticket 40{}7", {})],
)
def test_a_title_at_the_top_of_every_page_is_kept(page, title, style):
    for number in range(1, 6):
        page.text(72, 60, title.format(number), **style)
        page.paragraph(72, 120, prose(f"berth {number}"))
        page.next_page()
    assert page.read().texts[::2] == [title.format(number) for number in range(1, 6)]


def test_hyphens_and_ligatures_are_mended_with_boxes_on_both_lines(page):
    lines = [
        "The ﬁrst plan was a long-term one, and its main-",
        "tenance fell to the trust, which took a long-",
        "term view of what was owed to the Anglo-",
        "French owners.",
    ]
    page.lines(72, 100, lines, font="DejaVu")
    reading = page.read()
    assert reading.texts == [
        "The first plan was a long-term one, and its maintenance fell to the trust, which took "
        "a long-term view of what was owed to the Anglo-French owners."
    ]
    first, second = reading.boxes("maintenance")
    assert first.left > 0.4 > second.right and second.top > first.top


def test_a_paragraph_goes_on_past_a_footnote_and_a_page_break(page):
    lines = textwrap.wrap(prose("quay", 6), 80)
    page.lines(72, 640, lines[:4])
    page.text(72, 720, "1 Measured at low tide.", size=7)
    page.next_page()
    page.lines(72, 100, lines[4:])
    first, rest, note = page.read().elements
    assert f"{first.text} {rest.text}" == prose("quay", 6)
    assert (rest.continues, rest.page, note.text) == (True, 2, "1 Measured at low tide.")


def test_a_word_broken_over_two_pages_has_a_box_on_each(page):
    page.text(72, 700, "The trust agreed to pay for all of the main-")
    page.next_page()
    page.text(72, 100, "tenance of the quay.")
    assert [box.page for box in page.read().boxes("maintenance")] == [1, 2]


@pytest.mark.parametrize("markers", [("•", "•", "•"), ("1.", "2.", "3."), ("(a)", "(b)", "(c)")])
def test_a_list_with_hanging_indents_is_not_a_table(page, markers):
    y = 100
    texts = [prose(subject, 1) for subject in ("quay", "crane", "lock")]
    for marker, text in zip(markers, texts, strict=True):
        page.text(72, y, marker, font="DejaVu")
        y = page.paragraph(108, y, text, letters=70) - 12
    assert page.read().texts == [f"{m} {text}" for m, text in zip(markers, texts, strict=True)]


def test_right_to_left_text_is_in_logical_order(page):
    # A PDF draws glyphs as they stand, from the left.
    shown = " ".join(["הנמל של"[::-1], "Blue Star", "2021", "הדוח השנתי לשנת"[::-1]])
    page.text(500, 100, shown, font="DejaVu", align="right")
    assert page.read().texts == ["הדוח השנתי לשנת 2021 Blue Star הנמל של"]


def test_chinese_lines_join_without_a_space_and_each_ideograph_has_a_box(page):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    page.lines(72, 100, ["港口的年度报告说明了码头的维", "修情况。"], font="STSong-Light")
    reading = page.read()
    assert reading.texts == ["港口的年度报告说明了码头的维修情况。"]
    [box] = reading.boxes("报告")
    assert (box.right - box.left) * 612 == pytest.approx(20, abs=1)


def test_sideways_text_is_kept(page):
    page.paragraph(72, 100, prose("quay"))
    page.canvas.rotate(90)
    page.canvas.drawString(300, -30, "Received by the clerk")
    assert page.read().texts == [prose("quay"), "Received by the clerk"]


@pytest.mark.parametrize(
    ("bold", "rest", "between"),
    [
        ("Harbour Dues", "The rate rose in May.", "\n"),
        ("Harbour Dues.", "The rate rose in May.", " "),
        ("Marl Harbour", "Trust raised the rate in May.", " "),
        ("(a)", "The rate rose in May.", " "),
    ],
)
def test_a_run_in_heading_is_no_part_of_the_sentence_after_it(page, bold, rest, between):
    page.text(72, 100, bold, font=BOLD)
    page.text(75 + pdfmetrics.stringWidth(bold, BOLD, 10), 100, rest)
    page.paragraph(72, 140, prose("quay"))
    reading = page.read()
    assert reading.texts[0].startswith(f"{bold}{between}{rest}")
