"""A typewritten letter as a scanner would save it: one skewed picture and no text layer."""

import random
from io import BytesIO
from textwrap import wrap

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from ..model import FICTION_NOTICE, Letter, long_date
from .style import SERIF, SERIF_BOLD, SERIF_ITALIC, TYPEWRITER, font_file

# Lengths are in pixels, on A4 at 200 dpi.
WIDTH, HEIGHT = 1654, 2339
MARGIN = 200
LINE_HEIGHT = 42
SKEW_DEGREES = 1.2
PAPER, INK = 248, 35


def render(letter: Letter) -> bytes:
    picture = BytesIO()
    _scanned(_typed(letter)).save(picture, "JPEG", quality=60)
    output = BytesIO()
    canvas = Canvas(output, pagesize=A4, invariant=True)
    canvas.setTitle("Scanned letter")
    canvas.setAuthor(letter.sender)
    canvas.setSubject(FICTION_NOTICE)
    canvas.setDateFormatter(lambda *_: f"D:{letter.dated:%Y%m%d}120000Z")
    canvas.drawImage(ImageReader(picture), 0, 0, *A4)
    canvas.save()
    return output.getvalue()


def _typed(letter: Letter) -> Image.Image:
    page = Image.new("L", (WIDTH, HEIGHT), PAPER)
    pen = ImageDraw.Draw(page)
    pen.text((WIDTH / 2, 190), letter.sender, INK, _font(SERIF_BOLD, 60), anchor="mm")
    pen.text((WIDTH / 2, 260), letter.address, INK, _font(SERIF, 32), anchor="mm")
    pen.line((MARGIN, 310, WIDTH - MARGIN, 310), INK, 3)
    lines = [long_date(letter.dated), "", *letter.recipient]
    for paragraph in letter.paragraphs:
        lines += ["", *wrap(paragraph, 72)]
    lines += ["", "", "", letter.signatory, letter.role]
    for row, line in enumerate(lines):
        pen.text((MARGIN, 370 + row * LINE_HEIGHT), line, INK, _font(TYPEWRITER, 28))
    signature_top = 370 + (len(lines) - 4.3) * LINE_HEIGHT
    pen.text((MARGIN + 20, signature_top), letter.signatory, 70, _font(SERIF_ITALIC, 56))
    pen.text((WIDTH / 2, HEIGHT - 110), FICTION_NOTICE, 110, _font(SERIF, 24), anchor="mm")
    return page


def _scanned(page: Image.Image) -> Image.Image:
    skewed = page.rotate(SKEW_DEGREES, Image.Resampling.BICUBIC, fillcolor=225)
    noise = Image.frombytes("L", page.size, random.Random(0).randbytes(WIDTH * HEIGHT))
    grain = noise.point(lambda value: value // 16)
    return ImageChops.subtract(skewed, grain).filter(ImageFilter.GaussianBlur(0.6))


def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    # The default engine depends on which libraries the system has.
    return ImageFont.truetype(font_file(name), size, layout_engine=ImageFont.Layout.BASIC)
