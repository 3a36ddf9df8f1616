"""The main jobs from end to end, in headless Chromium."""

import io
from contextlib import ExitStack

import openpyxl
import pytest

from tests.export.reports import full_report
from tests.export.test_browser import CHROMIUM, FLAGS
from tests.web.client import PATIENCE, Gate

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

OWNER = "Who owns the Sable Wren?"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture
def visit(browser, serving):
    """Fails the test on a script error, a breach of the policy, or a request to anywhere else."""
    troubles = []

    def note(message):
        if "Failed to load resource" not in message.text:
            troubles.append(message.text)

    with ExitStack() as stack:

        def open_page(screen=None, width=1300):
            tab = stack.enter_context(serving())
            size = {"width": width, "height": 800}
            page = stack.enter_context(browser.new_page(viewport=size, reduced_motion="reduce"))
            page.set_default_timeout(PATIENCE * 1000)
            own = (tab.origin, f"blob:{tab.origin}")
            page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
            page.on("console", note)
            page.on("pageerror", lambda error: troubles.append(error.message))
            page.goto(tab.url)
            if screen:
                page.get_by_role("link", name=screen, exact=True).click()
            return page

        yield open_page
    assert troubles == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def send(page, label, text):
    page.get_by_role("textbox", name=label).or_(page.get_by_role("searchbox", name=label)).fill(
        text
    )
    page.keyboard.press("Enter")


def downloaded(page):
    press(page, "Download")
    with page.expect_download() as download:
        press(page, "Save the file")
    return download.value.path().read_bytes()


def test_from_an_empty_library_to_a_corrected_and_a_removed_document(
    visit, expect, folder, library
):
    (folder / "lease.txt").write_text("The lease runs for nine years.")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    page = visit()
    expect(page.get_by_role("heading", name="Add your documents")).to_be_visible()
    assert "token" not in page.url
    press(page, "Add a folder")
    send(page, "The folder's path", str(folder / "absent"))
    expect(page.get_by_role("dialog")).to_contain_text("does not exist")
    send(page, "The folder's path", str(folder))
    rows = page.locator(".register tbody tr")
    expect(rows).to_have_count(2)
    expect(rows.first).to_contain_text("Could not be readThe PDF is corrupt")

    page.get_by_label("Filter by name or title").fill("lea")
    expect(rows).to_have_count(1)
    press(page, "Correct the title or date of lease.txt")
    page.get_by_role("dialog").get_by_label("Title").fill("Crane lease")
    page.get_by_role("dialog").get_by_label("Date").fill("1999-03-16")
    press(page, "Save")
    expect(rows).to_contain_text(["16 Mar 1999"])
    press(page, "Crane lease")
    expect(page.locator("#viewer")).to_contain_text("nine years")

    press(page, "Remove lease.txt")
    press(page, "Remove")
    expect(page.locator("#viewer")).to_be_hidden()
    assert [line.doc for line in library.list_documents().documents] == ["broken.pdf"]


def test_asking_reloading_checking_the_page_and_deleting(harbour, visit, expect, models):
    gate = Gate(models.reader, "read")
    page = visit()
    send(page, "Question", OWNER)
    expect(page.locator(".evidence")).to_contain_text("Ulverne Towage")
    page.reload()
    expect(page.locator(".steps")).to_contain_text(f"Searching: {OWNER}")
    press(page, "Stop")
    again = page.get_by_role("button", name="Ask again")
    expect(again).to_be_visible()
    gate.open.set()
    again.click()
    expect(page.locator(".lead")).to_have_text("Ulverne Towage")

    page.get_by_label("Source 1").press("Enter")
    sheet, box = page.locator(".sheet[data-page='2']"), page.locator(".highlight")
    expect(box).to_be_in_viewport()
    outer, inner = sheet.bounding_box(), box.bounding_box()
    assert (inner["x"] - outer["x"]) / outer["width"] == pytest.approx(72 / 595, abs=0.01)
    page.keyboard.press("+")
    expect(sheet).to_have_attribute("style", "width: 125%;")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_alt_text("Page 1")).to_be_visible()
    expect(box).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.get_by_label("Source 1")).to_be_focused()

    press(page, "Mark as wrong")
    page.get_by_role("dialog").get_by_role("button", name="Mark as wrong").click()
    expect(page.locator(".pill")).to_have_text("Marked as wrong")
    press(page, "Delete this conversation")
    press(page, "Delete")
    expect(page.get_by_text("No conversations yet.")).to_be_visible()


def test_on_a_narrow_screen_a_row_opens_in_its_long_sheet(stocked, visit, expect):
    rows = "".join(f"{'Heron' if n == 100 else 'Tug'} {n},{n * 7}\n" for n in range(300))
    stocked({"fleet/hire.csv": f"Vessel,Hire\n{rows}", "note.txt": "A heron flew by."})
    page = visit("Search", width=380)
    send(page, "Search the documents", "heron")
    expect(page.locator(".hit", has_text="flew by")).to_be_visible()
    press(page, "All documents")
    page.get_by_role("dialog").get_by_text("archive/fleet").click()
    press(page, "Use these")
    expect(page.locator(".hit", has_text="flew by")).to_have_count(0)
    assert page.evaluate("document.querySelector('.scroller').scrollWidth <= innerWidth")
    page.locator(".hit", has_text="Heron 100").get_by_role("button").click()
    cited = page.locator("#viewer tr.cited")
    expect(cited).to_be_in_viewport()
    expect(cited).to_contain_text("Heron 100700")
    expect(page.locator("#viewer thead")).to_contain_text("VesselHire")
    press(page, "Read on")
    expect(page.locator("#viewer")).to_contain_text("Tug 250")


def test_a_page_whose_file_is_gone_is_shown_as_text(harbour, visit, expect, folder):
    (folder / "boats" / "charter.pdf").unlink()
    page = visit()
    send(page, "Question", OWNER)
    press(page, "Source 1")
    expect(page.locator("#viewer mark")).to_have_text("The Sable Wren is owned by Ulverne Towage.")
    expect(page.locator("#viewer .note")).to_contain_text("There is no file at")


def test_markup_in_documents_names_and_questions_stays_text(stocked, visit, expect, models):
    stocked({"<i>odd.txt": f"🙂 Read on. The sign says {MARKUP} today."})
    models.reader.knows(MARKUP, asked="sign")
    page = visit()
    send(page, "Question", "What does the <b>sign</b> say?")
    press(page, "Source 1")
    expect(page.locator("#viewer mark")).to_have_text(f"The sign says {MARKUP} today.")
    expect(page.locator(".turn h2")).to_have_text("What does the <b>sign</b> say?")
    expect(page.locator("#viewer h2, #viewer p").get_by_text("<i>odd.txt").first).to_be_visible()
    assert page.locator(".panes :is(b, i, img)").count() == 0


def test_a_report_from_its_brief_to_its_file(harbour, visit, expect):
    page = visit("Reports")
    page.get_by_label("Brief").fill("The Sable Wren")
    press(page, "Propose an outline")
    page.get_by_label("Heading 1").fill(OWNER)
    press(page, "Write the report")
    expect(page.locator(".report h2").nth(1)).to_have_text(OWNER)
    page.locator(".sentence:has-text('Ulverne') + .cites button").first.click()
    expect(page.locator(".highlight")).to_be_in_viewport()
    assert b"Ulverne Towage" in downloaded(page)


def test_a_report_s_conflicts_formulas_exhibits_and_research_are_shown(harbour, visit, expect):
    harbour.report = lambda *args, **options: full_report()
    page = visit("Reports")
    page.get_by_label("Brief").fill("The Sable Wren")
    press(page, "Propose an outline")
    press(page, "Write the report")
    expect(page.locator(".side.later strong")).to_have_text("95 m")
    expect(page.locator(".tag.caution")).to_have_text("a later source differs")
    expect(page.locator(".formula code")).to_have_text("95 - 90")
    expect(page.locator("figure table")).to_contain_text("4,200")
    expect(page.get_by_alt_text("Plan of the pier")).not_to_have_js_property("naturalWidth", 0)
    page.get_by_text("Research", exact=True).click()
    expect(page.locator(".tree ul li")).to_contain_text("timber merchant")
    assert b"data:image/png;base64," in downloaded(page)


def test_a_grid_fills_and_keeps_a_correction_through_a_rerun(harbour, visit, expect, models):
    gate = Gate(models.reader, "read", cue="75 pounds")
    page = visit("Grids")
    page.get_by_label("Question 1").fill("What is the fee?")
    press(page, "Fill the grid")
    cells = page.locator("button.cell")
    expect(cells).to_have_count(1)
    gate.open.set()
    expect(cells).to_have_count(3)

    cells.first.click()
    expect(page.locator(".highlight")).to_be_in_viewport()
    press(page, "Confirm")
    expect(cells.first).to_contain_text("Confirmed by you")
    cells.first.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#viewer mark")).to_have_text("The fee is 75 pounds.")
    send(page, "Answer", "£80")
    expect(cells.nth(1)).to_have_text("£80Corrected by you")

    press(page, "Change")
    press(page, "Add a question")
    page.get_by_label("Question 2").fill("When was it built?")
    press(page, "Fill the grid")
    expect(cells).to_have_count(6)
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    corrected = openpyxl.load_workbook(io.BytesIO(downloaded(page)))["Grid"]["B3"]
    assert corrected.value == 80
    assert corrected.comment.text.startswith("Corrected. A person gave this answer.")
