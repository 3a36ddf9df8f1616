"""The Tesseract program, where it is installed."""

import io
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree

from PIL import Image

from stackroom.core.errors import UnreadableError
from stackroom.core.limits import MAX_SILENT_SECONDS
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.ocr.recognition import OcrWord, Recognition

_LINES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


@cache
def languages() -> frozenset[str]:
    """The codes of the installed languages: none without the program."""
    if not shutil.which("tesseract"):
        return frozenset()
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, check=False)
    return frozenset(listing.stdout.decode(errors="replace").splitlines()[1:]) - {"osd"}


def knows(language: str) -> bool:
    return languages().issuperset(language.split("+"))


def read(image: Image.Image, language: str, *, scattered: bool) -> Recognition:
    """`scattered` looks for words anywhere, rather than for columns of text."""
    data = io.BytesIO()
    image.save(data, "PPM")
    command = ["tesseract", "stdin", "stdout", "-l", language, "--psm", "11" if scattered else "3"]
    try:
        result = subprocess.run(
            [*command, "--dpi", "300", "-c", "tessedit_create_hocr=1"],
            input=data.getvalue(),
            capture_output=True,
            check=True,
            timeout=MAX_SILENT_SECONDS / 2,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired as error:
        raise UnreadableError("Tesseract took too long over the page.") from error
    except subprocess.CalledProcessError as error:
        cause = " ".join(error.stderr.decode(errors="replace").split())[-200:]
        raise UnreadableError(f"Tesseract failed on the page: {cause}") from error
    nodes = list(ElementTree.fromstring(result.stdout).iter())
    return Recognition(
        [word for node in nodes if node.get("class") in _LINES for word in _words(node)],
        [Rect(*_properties(node)["bbox"]) for node in nodes if node.get("class") == "ocr_photo"],
    )


def _words(line: ElementTree.Element) -> Iterator[OcrWord]:
    about = _properties(line)
    start, line_top, end, line_bottom = about["bbox"]
    slope, offset = about.get("baseline", (0, 0))
    size = min(about["x_size"][0], 1.4 * (line_bottom - line_top))
    for node in line:
        text = "".join("".join(node.itertext()).split())
        word = _properties(node)
        left, _, right, _ = word["bbox"]
        baseline = line_bottom + offset + slope * (left - start)
        # Sideways lines count as unread, so that the page is turned and read again.
        is_sideways = "textangle" in about or line_bottom - line_top > 2 * (end - start)
        confidence = 0 if is_sideways else round(word["x_wconf"][0])
        if text and size > 0:
            rect = Rect(left, baseline - 0.85 * size, right, baseline + 0.25 * size)
            yield OcrWord(text=text, rect=rect, size=1.08 * size, confidence=confidence)


def _properties(node: ElementTree.Element) -> dict[str, list[float]]:
    """hOCR keeps them in the title: "bbox 10 20 30 40; x_wconf 96"."""
    fields = (field.split() for field in node.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in fields}
