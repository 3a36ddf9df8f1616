"""The HTML in headless Chromium."""

import hashlib
import shutil
from dataclasses import replace

import pytest

from stackroom import Citation, Section, save
from stackroom.core.geometry import Box
from tests.export.reports import citing, full_report, of_sections, report, saying, sentence, source
from tests.files import pdf

CHROMIUM = shutil.which("chromium")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report, and fails the test on any request, script error or policy violation."""
    path = tmp_path / "report.html"
    pages, troubles = [], []

    def open_report(result, width=1300, with_workings=False, full_pages=False, **options):
        save(result, path, with_workings=with_workings, full_pages=full_pages)
        page = browser.new_page(viewport={"width": width, "height": 700}, offline=True, **options)
        pages.append(page)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error.message))
        page.on("request", lambda request: troubles.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert set(troubles) == {path.as_uri()}


@pytest.fixture
def paged(stocked):
    lines = [""] * 45 + ["The pier is ninety metres long."]
    return citing(*stocked({"pier.pdf": pdf(lines)}).search("pier").hits)


@pytest.fixture
def highlighted(tmp_path):
    """Citations of a word, of wrapped lines, of a tall figure and of words on two pages."""
    path = tmp_path / "pier.pdf"
    path.write_bytes(pdf(["The pier."], ["Its lamps."]))
    document = {"path": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    places = [
        [(1, 0.8, 0.5, 0.9, 0.515)],
        [(1, 0.6, 0.3, 0.92, 0.315), (1, 0.08, 0.32, 0.4, 0.335)],
        [(1, 0.1, 0.1, 0.9, 0.9)],
        [(1, 0.5, 0.9, 0.9, 0.915), (2, 0.1, 0.1, 0.5, 0.115)],
    ]
    sides = ("page", "left", "top", "right", "bottom")
    boxes = [tuple(Box(**dict(zip(sides, box, strict=True))) for box in each) for each in places]
    citations = tuple(
        Citation(id=id, quote="The pier.", source=source("pier.pdf", boxes=each, **document))
        for id, each in enumerate(boxes, 1)
    )
    sentences = tuple(sentence("It stands.", each.id) for each in citations)
    return report(sections=(Section(heading="Summary", sentences=sentences),), citations=citations)


def long_report():
    said = "The pier was surveyed in the spring, and was found to be longer than its plans show."
    sentences = tuple(sentence(said, id) for id in (1, 2, 3))
    return of_sections(*(Section(heading=f"Part {n}", sentences=sentences) for n in range(30)))


def opened_midway(opened, width, **options):
    """With the panel open, and the mark that opened it."""
    page = opened(long_report(), width, **options)
    mark = page.locator("a.cite").nth(45)
    mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
    mark.click()
    return page, mark


def settled(page):
    """Once the browser has gone back, and has done any scrolling that it means to."""
    page.wait_for_timeout(250)
    return page


def top(element):
    return pytest.approx(element.bounding_box()["y"], abs=2)


def has_focus(element):
    return element.evaluate("element => element === document.activeElement")


def focused(page):
    return page.evaluate("document.activeElement.id || document.activeElement.hash")


def test_a_citation_opens_its_page_with_the_highlight_in_view(opened, paged):
    page = opened(paged)
    page.click("a.cite")
    text = page.inner_text("#panel")
    assert all(part in text for part in ("pier.pdf", "page 1", paged.citations[0].source.sha256))
    for _ in "as it is", "enlarged":
        frame = page.locator("#panel .original").bounding_box()
        mark = page.locator("#panel rect").bounding_box()
        assert frame["y"] < mark["y"] < frame["y"] + frame["height"] - mark["height"]
        assert frame["x"] < mark["x"] < frame["x"] + frame["width"] - mark["width"]
        page.click("#enlarge")
    main = page.locator("main").bounding_box()
    assert main["x"] + main["width"] <= page.locator("#panel").bounding_box()["x"]


@pytest.mark.parametrize("width", [1300, 360])
def test_the_keyboard_opens_steps_and_closes(opened, width):
    page = opened(full_report(), width)
    page.keyboard.press("Tab")
    assert focused(page) == "#source-1"
    page.keyboard.press("Enter")
    assert focused(page) == "panel-title"
    assert page.inner_text("#panel .context") == "We measured it. The pier is 90 m long."
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#panel mark") == "It measures 95 m."
    page.keyboard.press("Escape")
    assert not page.is_visible("#panel")
    assert focused(page) == "#source-2"


@pytest.mark.parametrize(("width", "full_pages"), [(1300, False), (1300, True), (360, False)])
def test_the_whole_highlight_shows_whether_enlarged_or_not(opened, highlighted, width, full_pages):
    page = opened(highlighted, width, full_pages=full_pages)
    page.locator("a.cite").first.click()
    widths = []
    for _ in "as it is", "enlarged":
        for _ in highlighted.citations:
            frame = page.locator("#panel .original").bounding_box()
            for box in (rect.bounding_box() for rect in page.locator("#panel rect").all()):
                for start, length in ("x", "width"), ("y", "height"):
                    assert 0 <= box[start] - frame[start] <= frame[length] - box[length]
            widths.append(page.locator("#panel .sheet").first.bounding_box()["width"])
            page.click("#next")
        page.click("#enlarge")
    gains = [after / before for before, after in zip(widths[:4], widths[4:], strict=True)]
    assert gains[0] > 2
    assert min(gains) > 1


def test_on_a_phone_the_contents_are_folded_away(opened):
    page = opened(long_report(), 360)
    assert page.get_by_role("heading", name="Part 1", exact=True).bounding_box()["y"] < 600
    page.click("nav summary")
    page.click("nav a:has-text('Part 20')")
    assert page.get_by_role("heading", name="Part 20").bounding_box()["y"] < 100
    assert opened(long_report()).is_visible("nav a:has-text('Part 20')")


@pytest.mark.parametrize("width", [1300, 360])
def test_scrolling_in_the_panel_leaves_the_report_where_it_is(opened, width):
    page, mark = opened_midway(opened, width, has_touch=True)
    before = top(mark)
    for key in "PageUp", "Home", "ArrowUp", "Shift+Space":
        page.keyboard.press(key)
    settled(page)
    assert mark.bounding_box()["y"] == before
    page.mouse.move(width - 100, 400)
    page.mouse.wheel(0, 500)
    touch = page.context.new_cdp_session(page)
    for kind, y in ("Start", 600), ("Move", 500), ("Move", 300), ("End", None):
        points = [{"x": width - 100, "y": y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    settled(page)
    assert mark.bounding_box()["y"] == before


def test_page_keys_scroll_the_cited_page(opened, highlighted):
    page = opened(highlighted, full_pages=True)
    page.locator("a.cite").first.click()
    page.click("#enlarge")
    before = page.locator("#panel rect").bounding_box()["y"]
    page.keyboard.press("PageUp")
    assert page.locator("#panel rect").bounding_box()["y"] > before + 300


@pytest.mark.parametrize("width", [1300, 360])
def test_tabbing_backwards_keeps_the_readers_place(opened, width):
    page, mark = opened_midway(opened, width)
    before = top(mark)
    page.keyboard.press("Shift+Tab")
    assert has_focus(mark if width > 1000 else page.locator("#panel .original"))
    assert mark.bounding_box()["y"] == before


@pytest.mark.parametrize("width", [1300, 360])
def test_back_closes_the_panel_and_closing_leaves_no_step_behind(opened, width):
    page, mark = opened_midway(opened, width)
    before, address = top(mark), page.url
    page.click("#next")
    page.click("#previous")
    page.go_back()
    assert not settled(page).is_visible("#panel")
    assert (page.url, mark.bounding_box()["y"], has_focus(mark)) == (address, before, True)
    page.go_forward()
    assert page.inner_text("#panel-title") == "Source 1"
    for _ in range(2):
        page.keyboard.press("Escape")
    assert (settled(page).url, mark.bounding_box()["y"]) == (address, before)
    page.go_back()
    assert page.url == "about:blank"


def test_closing_keeps_the_place_that_the_reader_has_read_on_to(opened):
    page, _ = opened_midway(opened, 1000)
    heading = page.get_by_role("heading", name="Part 25")
    heading.evaluate("heading => heading.scrollIntoView()")
    before = top(heading)
    page.click("#close")
    assert not settled(page).is_visible("#panel")
    assert (heading.bounding_box()["y"], has_focus(heading)) == (before, True)


def test_a_link_still_leads_to_its_conflict_while_the_panel_is_open(opened):
    page = opened(replace(long_report(), conflicts=full_report().conflicts))
    page.locator("a.cite").first.click()
    page.locator(".warning a").first.click()
    assert 0 <= settled(page).locator("#conflict_1").bounding_box()["y"] < 700


def test_dark_mode_is_followed_on_screen_only(opened):
    page = opened(full_report(), color_scheme="dark")
    page.locator("a.cite").first.click()

    def is_dark(selector):
        colours = "e => [getComputedStyle(e).backgroundColor, getComputedStyle(e).color]"
        rgb = page.locator(selector).evaluate(colours)
        ground, ink = (int(colour.split(",")[1]) for colour in rgb)
        assert abs(ground - ink) > 130
        return ground < ink

    assert all(map(is_dark, ["body", "#panel", "#close", "#panel mark", "main > .notice"]))
    page.emulate_media(media="print")
    assert not is_dark("body")


def test_nothing_is_wider_than_a_phone(opened):
    page = opened(replace(saying("x" * 200), warnings=("y" * 200,)), 360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("a.cite").first.click()
    assert page.locator("#panel").bounding_box()["width"] == 360
    close = page.locator("#close").bounding_box()
    assert close["x"] + close["width"] <= 360


def test_without_scripts_a_citation_leads_to_its_page(opened, paged):
    page = opened(paged, java_script_enabled=False)
    page.click("a.cite")
    assert page.url.endswith("#source-1")
    page.click("#source-1 summary")
    assert page.is_visible("#source-1 rect")


def test_print_has_the_sources_and_the_tree_but_no_panel(opened):
    page = opened(full_report(), with_workings=True)
    page.locator("a.cite").first.click()
    page.emulate_media(media="print")
    assert not page.is_visible("#panel")
    assert page.is_visible("#source-2 blockquote")
    assert "timber merchant" in page.inner_text("main")


def test_a_planted_script_is_text_and_the_policy_would_stop_it(opened, browser, tmp_path):
    planted = "<script>document.title = 'ran'</script>"
    page = opened(saying(planted))
    page.locator("a.cite").first.click()
    assert page.title() == page.inner_text("#panel mark") == planted
    path = tmp_path / "tampered.html"
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    path.write_text(html.replace("<main>", f"<main>{planted}"), encoding="utf-8")
    with browser.new_page(offline=True) as tampered:
        tampered.goto(path.as_uri())
        assert tampered.title() == planted
