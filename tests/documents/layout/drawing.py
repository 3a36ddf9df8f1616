"""Draws the PDFs and scans that these tests read."""

import textwrap
from pathlib import Path

import matplotlib
import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from stackroom.core.elements import Description, Element, Gap
from stackroom.documents.readers import pdf
from stackroom.documents.source import ReadOptions
from tests.files import render_page

WIDTH, HEIGHT = 612, 792
BOLD = "Helvetica-Bold"
pdfmetrics.registerFont(
    TTFont("DejaVu", Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf")
)


def prose(subject, sentences=4):
    return " ".join(
        f"The {subject} was inspected on visit {number} and the engineers found that it needed "
        "some further work before the winter."
        for number in range(1, sentences + 1)
    )


class Drawing:
    """A canvas measured from the top, as boxes are."""

    def __init__(self, path, **options):
        self.path = path
        self.canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, text, *, size=10, font="Helvetica", align="left"):
        self.canvas.setFont(font, size)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}
        getattr(self.canvas, draw[align])(x, HEIGHT - y, text)

    def lines(self, x, y, lines, *, size=10, **style):
        """Returns where the next paragraph starts."""
        for number, line in enumerate(lines):
            self.text(x, y + 1.2 * size * number, line, size=size, **style)
        return y + 1.2 * size * (len(lines) + 1)

    def paragraph(self, x, y, text, *, letters=95, **style):
        return self.lines(x, y, textwrap.wrap(text, letters), **style)

    def rows(self, y, rows, *, edges=(72, 400, 480), step=14, **style):
        """Labels start at the first edge, and other cells end at theirs."""
        for row in rows:
            for column, cell in enumerate(row):
                self.text(edges[column], y, cell, align="right" if column else "left", **style)
            y += step
        return y

    def rule(self, left, top, right, bottom):
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)

    def picture(self, image, left=0, top=0, width=WIDTH, height=HEIGHT):
        self.canvas.drawImage(ImageReader(image), left, HEIGHT - top - height, width, height)

    def next_page(self):
        self.canvas.showPage()

    def save(self):
        self.canvas.save()
        return self.path

    def read(self, **options):
        return Reading(self.save(), **options)

    def scanned(self, scale=2.5):
        return render_page(self.save(), 1, scale=scale)


class Reading:
    def __init__(self, path, reader=pdf, **options):
        self.parts = list(reader.read(path, ReadOptions(scratch=path.parent, **options)))
        self.elements = [part for part in self.parts if isinstance(part, Element)]
        self.gaps = [part for part in self.parts if isinstance(part, Gap)]
        [self.description] = [part for part in self.parts if isinstance(part, Description)]
        self.texts = [element.text for element in self.of("text")]
        self.rows = [element.text.split("\t") for element in self.of("table")]

    def of(self, kind):
        return [element for element in self.elements if element.kind == kind]

    def holding(self, phrase):
        [element] = [element for element in self.elements if phrase in element.text]
        return element

    def boxes(self, phrase):
        element = self.holding(phrase)
        start = element.text.index(phrase)
        return element.words.boxes(start, start + len(phrase))


def share_inside(ink, box):
    """How much of a mask's ink lies in a box."""
    height, width = ink.shape
    rows = slice(int(box.top * height), int(np.ceil(box.bottom * height)))
    columns = slice(int(box.left * width), int(np.ceil(box.right * width)))
    return ink[rows, columns].sum() / ink.sum()


def red_ink(image):
    red, green, _ = np.moveaxis(np.asarray(image.convert("RGB"), int), 2, 0)
    return red - green > 100
