"""Fill a folder with the sample corpus, and a small file of each format that the corpus lacks.

Run it from the checkout, as `python -m scripts.every_format FOLDER`. It needs LibreOffice.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from msoffcrypto.format.ooxml import OOXMLFile

from stackroom.documents.formats import FORMATS, detect_format
from tests.documents.office.test_spreadsheets import ods, xls
from tests.documents.reading import compound_file, zipped
from tests.files import render_page

CORPUS = Path(__file__).resolve().parent.parent / "sample_corpus" / "corpus"
PASSWORD = "slack water"
WORDS = "The pilot boat leaves the inner quay at dawn."
PAGE = f'<html><body><p>{WORDS}</p><img src="http://127.0.0.1:9/never.png"/></body></html>'
MAIL = f"From: quay@example.org\nSubject: Pilot\n\n{WORDS}\n"
BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
    "book.opf": '<package><manifest><item id="a" href="a.xhtml"/></manifest>'
    '<spine><itemref idref="a"/></spine></package>',
    "a.xhtml": PAGE,
}
MESSAGE = {
    "__properties_version1.0": bytes(32),
    "__substg1.0_1000001F": WORDS.encode("utf-16-le"),
}
WRITTEN = {
    "pilot.html": PAGE.encode(),
    "pilot.csv": b"Boat,Berth\nPilot,4\nTug,9\n",
    "pilot.tsv": b"Boat\tBerth\nPilot\t4\nTug\t9\n",
    "pilot.jsonl": json.dumps({"_id": "pilot", "text": WORDS}).encode(),
    "pilot.mbox": f"From quay@example.org Mon Mar  4 09:00:00 2024\n{MAIL}".encode(),
    "pilot.msg": compound_file(MESSAGE),
    "pilot.epub": zipped(BOOK),
    "pilot.zip": zipped({"pilot.txt": WORDS}),
    "costs.xls": xls(),
    "costs.ods": ods(),
}
CONVERTED = {"docx": ("doc", "odt", "rtf"), "pptx": ("ppt", "odp")}


def sample(suffix):
    return min(CORPUS.rglob(f"*.{suffix}"))


def convert(folder):
    with tempfile.TemporaryDirectory() as profile:
        office = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        for source, suffixes in CONVERTED.items():
            for suffix in suffixes:
                command = [*office, "--convert-to", suffix, "--outdir", folder, sample(source)]
                subprocess.run(command, check=True, capture_output=True)
                if not any(folder.glob(f"*.{suffix}")):
                    sys.exit(f"LibreOffice wrote no .{suffix} file. It needs Writer and Impress.")


def main(folder):
    more = shutil.copytree(CORPUS, folder) / "more"
    more.mkdir()
    for name, data in WRITTEN.items():
        (more / name).write_bytes(data)
    convert(more)
    page = render_page(sample("pdf"), 1, scale=2).convert("RGB")
    for suffix in ("png", "jpg", "tiff"):
        page.crop((0, 0, page.width, page.height // 4)).save(more / f"page.{suffix}")
    with (more / "locked.docx").open("wb") as locked:
        OOXMLFile(io.BytesIO(sample("docx").read_bytes())).encrypt(PASSWORD, locked)
    folder.with_name("passwords.txt").write_text(PASSWORD)

    found = {detect_format(path, path.name) for path in folder.rglob("*") if path.is_file()}
    if missing := FORMATS - found:
        sys.exit(f"There is no file for the readers of: {', '.join(sorted(missing))}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
