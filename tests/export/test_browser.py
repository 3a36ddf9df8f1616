"""The HTML in headless Chromium."""

import shutil
from dataclasses import replace

import pytest

from stackroom import save
from tests.export.reports import citing, full_report, saying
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

    def open_report(report, width=1300, with_workings=False, **options):
        save(report, path, with_workings=with_workings)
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
    assert main["x"] + main["width"] <= frame["x"]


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
