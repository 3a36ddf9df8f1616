"""Retake docs/web.png: python scripts/screenshot.py [--profile P]

It reads the sample corpus into a new library, asks a question in Chromium, and opens a citation.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import stackroom

ROOT = Path(__file__).resolve().parent.parent
QUESTION = "Who owns the vessel that damaged the export cable?"
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
PATIENCE_MILLISECONDS = 600_000


def take(url: str, question: str, output: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 760}, device_scale_factor=1.5)
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.goto(url)
        page.get_by_role("textbox", name="Question").fill(question)
        page.keyboard.press("Enter")
        page.locator(".turn .status, .turn .failure").wait_for()
        print(page.locator(".turn").inner_text())
        page.set_default_timeout(30_000)
        page.locator(".prose button.cite").last.click()
        page.locator(".highlight.current").first.wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="standard")
    parser.add_argument("--question", default=QUESTION, help="one that a PDF answers")
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        stackroom.Library(Path(folder, "library"), profile=given.profile) as library,
    ):
        library.ingest(ROOT / "sample_corpus" / "corpus")
        with stackroom.serve(library, port=0) as url:
            take(url, given.question, ROOT / "docs" / "web.png")
