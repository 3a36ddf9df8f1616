"""Write a small library in the current format to tests/fixtures, for later versions to open.

Run it from the checkout, as `python -m scripts.write_fixture`. Beside the library go the
original files, and what this version reads from it.
"""

import argparse
import io
import json
import shutil
import tempfile
from base64 import b64encode
from email.message import EmailMessage
from pathlib import Path
from unittest.mock import patch

from PIL import Image

from stackroom import Library
from tests.files import pdf
from tests.fixtures.reading import CURRENT, QUESTION, everything_in
from tests.stand_ins import StandIns

HANDBOOK = """<!doctype html><meta charset="utf-8"><title>Handbook</title>
<h1>Berths</h1>
<p>Each vessel must report to the quay office. Les navires étrangers paient. 港口在夜间关闭。</p>
<img alt="A chart of the inner basin" src="data:image/png;base64,{picture}">
"""


def mail():
    message = EmailMessage()
    message["From"], message["Subject"] = "quay@example.org", "Dredging quote"
    message["Date"] = "Mon, 04 Mar 2024 09:00:00 +0000"
    message.set_content("The quote for dredging is attached.")
    quote = pdf(["Dredging the inner basin will take nine days."])
    message.add_attachment(quote, "application", "pdf", filename="quote.pdf")
    return bytes(message)


def originals():
    picture = io.BytesIO()
    Image.linear_gradient("L").resize((64, 64)).save(picture, "PNG")
    charter = pdf(["Charter of 2 May 2024."], ["Ulverne Towage owns the Sable Wren."])
    return {
        "charter.pdf": charter,
        "copies/charter.pdf": charter,
        "dues.csv": "Vessel,Dues (£)\nPatient Heron,310\nGrey Petrel,42\n".encode(),
        "inbox/dredging.eml": mail(),
        "handbook.html": HANDBOOK.format(picture=b64encode(picture.getvalue()).decode()).encode(),
        "damaged.pdf": charter[:200],
        "withdrawn.txt": b"The harbour master's salary is confidential.",
    }


def fill(folder):
    for name, content in originals().items():
        (folder / "archive" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "archive" / name).write_bytes(content)
    with Library(folder / "library") as library:
        library.ingest(folder / "archive")
        library.remove("withdrawn.txt")
        library.edit("dues.csv", title="Harbour dues", date="2023-04-01")
        library.ask(QUESTION)
        (folder / "expected.json").write_text(json.dumps(everything_in(library)), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="only for an unreleased format")
    if not parser.parse_args().replace and CURRENT.exists():
        parser.error(f"{CURRENT} exists. Later versions must open it as it is.")
    models = StandIns()
    models.reader.knows("Ulverne Towage")
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("stackroom.models.installed.InstalledModels", lambda settings: models),
    ):
        fill(Path(folder))
        print(shutil.make_archive(CURRENT.with_suffix(""), "zip", folder))


if __name__ == "__main__":
    main()
