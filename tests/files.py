"""Small documents for tests, and ways of looking at a library."""

import io
import json
import subprocess
import zipfile

from PIL import ImageOps
from reportlab.pdfgen.canvas import Canvas

from stackroom.documents.pdf.pdf_file import load_page, open_pdf
from stackroom.documents.pdf.render import WHOLE_PAGE, render_part
from stackroom.index.store import open_store
from stackroom.text.terms import words


def pdf(*pages, password=None):
    """Each page is a list of lines."""
    data = io.BytesIO()
    canvas = Canvas(data, invariant=True, encrypt=password)
    for lines in pages:
        for row, line in enumerate(lines):
            canvas.drawString(72, 740 - 14 * row, line)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def docs(library, query, **options):
    return [hit.source.doc for hit in library.search(query, **options).hits]


def ledger(library):
    return {document.doc: document for document in library.status().documents}


def files_holding(library, word):
    files = [path for path in library.path.rglob("*") if path.is_file()]
    holding = [path.name for path in files if word.encode() in path.read_bytes().lower()]
    # Tantivy's terms are compressed. Its statistics still count deleted documents, which shows
    # a term in a live segment; and any other segment's files should be gone.
    with open_store(library.path) as store:
        holding += ["a live segment"] * (store.lexical.frequency(word) > 0)
    listed = (library.path / "tantivy" / "meta.json").read_text().replace("-", "")
    return holding + [p.name for p in files if p.suffix == ".term" and p.stem not in listed]


def render_page(path, page, *, scale):
    """As a viewer shows it, at `scale` pixels a point."""
    with open_pdf(path, ()) as document:
        return render_part(load_page(document, page), WHOLE_PAGE, scale)


def words_inside(path, boxes):
    """What Tesseract reads in these boxes of the rendered PDF."""
    found = []
    for box in boxes:
        page = render_page(path, box["page"], scale=4)
        sides = zip(("left", "top", "right", "bottom"), page.size * 2, strict=True)
        crop = ImageOps.expand(page.crop([box[side] * size for side, size in sides]), 20, "white")
        data = io.BytesIO()
        crop.save(data, "PNG")
        command = ["tesseract", "stdin", "stdout", "--psm", "7"]
        read = subprocess.run(command, input=data.getvalue(), capture_output=True, check=True)
        found += words(read.stdout.decode())
    return found
