"""Reads the words in an image, with whichever engine makes more of it."""

from collections.abc import Sequence
from importlib.metadata import version
from statistics import median
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from stackroom.core.errors import InputError
from stackroom.documents.pages import rapid, tesseract
from stackroom.documents.pages.recognition import SURE, Reading, Sighting
from stackroom.documents.pages.shapes import Frame, Rect
from stackroom.documents.pages.sheet import Artwork, Sheet, Token

if TYPE_CHECKING:
    from stackroom.documents.pages.ink import Scan

_GOOD_SHARE = 0.88  # Of characters read with confidence; below it the other engine has a try.
_POOR_SHARE = 0.6  # Below it the page is reported.
_PAGE_OF_WORDS = 80  # Fewer are a slide or a sign, where Tesseract misses text without knowing.
_PAGE_OF_LETTERS = 300


def ocr_engines() -> str:
    """Names what is installed. When this changes, a scan may read differently."""
    installed = "+".join(sorted(tesseract.languages()))
    return (f"tesseract ({installed}), " if installed else "") + f"rapidocr {version('rapidocr')}"


def check_language(language: str) -> None:
    """Refuses a language setting that no one installed engine can read."""
    codes = language.split("+")
    if _tesseract_reads(language) or rapid.LANGUAGES.issuperset(codes):
        return
    missing = [code for code in codes if code not in tesseract.languages()]
    packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in missing)
    known = ", ".join(sorted(tesseract.languages() | rapid.LANGUAGES))
    raise InputError(
        f"No OCR engine is installed for {language!r}. Install Tesseract with that language "
        f"(on Debian: apt install {packages}), or use one of: {known}."
    )


def read_scan(image: Image.Image, frame: Frame, number: int, language: str) -> Sheet:
    """The page whose image fills `frame`."""
    scan, reading = _best_reading(image, frame, language)
    tokens = _tokens(_without_noise(reading), scan, number)
    is_picture = len(tokens) < _PAGE_OF_WORDS or scan.frame.width > scan.frame.height
    pictures = [] if is_picture else _illustrations(reading, scan)
    is_poor = len(reading.words) > 15 and reading.sure_share < _POOR_SHARE
    return Sheet(
        number=number,
        frame=scan.frame,
        tokens=tokens,
        artwork=Artwork(rules=_in_points(scan.rules, scan) if tokens else (), pictures=pictures),
        scanned=True,
        is_picture=is_picture and not _is_blank(image),
        doubt="OCR could read little of the page: check its language and quality." * is_poor,
    )


def read_labels(image: Image.Image, frame: Frame, number: int, language: str) -> list[Token]:
    """The clear words in a figure, at less cost than a page is given."""
    scan = _straighten(image, frame, 0)
    if rapid.LANGUAGES.issuperset(language.split("+")):
        reading = rapid.read(scan.image, scan.letter)
    else:
        reading = tesseract.read(scan.image, language, scattered=True)
    return _tokens(
        [word for word in _without_noise(reading) if word.confidence >= SURE], scan, number
    )


def _best_reading(image: Image.Image, frame: Frame, language: str) -> tuple["Scan", Reading]:
    check_language(language)
    scan = _straighten(image, frame, 0)
    turns = rapid.find_turns(scan.image) if scan.letters < _PAGE_OF_LETTERS else 0
    if turns is None:
        return scan, Reading()
    if turns:
        scan = _straighten(image, frame, turns)
    first = _by_tesseract(scan, language)
    if _is_good(first):
        return scan, first
    if first.sure_share < _POOR_SHARE and scan.letters >= _PAGE_OF_LETTERS:
        turns = rapid.find_turns(scan.image)
        if turns is None and not first.sure_characters:
            return scan, Reading()
        if turns:
            scan = _straighten(image, frame, (scan.turns + turns) % 4)
            first = _by_tesseract(scan, language)
    if _is_good(first) or not rapid.LANGUAGES.issuperset(language.split("+")):
        return scan, first
    second = rapid.read(scan.image, scan.letter)
    is_better = second.sure_characters > first.sure_characters or first.sure_share < _POOR_SHARE
    return scan, Reading(second.words, first.pictures) if is_better and second.words else first


def _straighten(image: Image.Image, frame: Frame, turns: int) -> "Scan":
    from stackroom.documents.pages.ink import straighten  # OpenCV is slow to import.

    return straighten(image, frame, turns)


def _tesseract_reads(language: str) -> bool:
    return tesseract.languages().issuperset(language.split("+"))


def _by_tesseract(scan: "Scan", language: str) -> Reading:
    if not _tesseract_reads(language):
        return Reading()
    reading = tesseract.read(scan.image, language, scattered=False)
    if reading.sure_share < _POOR_SHARE:
        return reading
    # Its search for columns passes over lone cells, so what it left gets a second look.
    rest = scan.image.copy()
    paper = int(np.argmax(rest.histogram()))
    for word in reading.words:
        ImageDraw.Draw(rest).rectangle(word.rect.grown(0.15 * word.size), fill=paper)
    usual = median(word.size for word in reading.words)
    missed = [
        word
        for word in tesseract.read(rest, language, scattered=True).words
        if word.confidence > 85 and word.size > 0.6 * usual and any(map(str.isalnum, word.text))
    ]
    return Reading([*reading.words, *missed], reading.pictures)


def _is_good(reading: Reading) -> bool:
    return reading.sure_share >= _GOOD_SHARE and len(reading.words) >= _PAGE_OF_WORDS


def _without_noise(reading: Reading) -> list[Sighting]:
    """Leaves, bricks and specks come out as short, doubtful words with no clear ones by them."""
    sure = [word for word in reading.words if word.confidence >= SURE]
    if len(sure) < 4 and not any(sum(map(str.isalnum, word.text)) > 2 for word in sure):
        return []
    return [word for word in reading.words if word.confidence >= SURE or _is_likely(word, sure)]


def _is_likely(word: Sighting, sure: Sequence[Sighting]) -> bool:
    if not word.text.strip("|_~=-—'‘’`\\/[]{}"):
        return False
    if word.confidence > 40 and (len(word.text) > 2 or word.text.isdigit()):
        return True
    return any(word.rect.grown(word.size / 2).touches(other.rect) for other in sure)


def _tokens(words: Sequence[Sighting], scan: "Scan", number: int) -> list[Token]:
    if not words:
        return []
    rects = scan.points(np.array([word.rect for word in words]))
    usual = median(word.size for word in words)
    tokens = []
    for order, (word, rect, place) in enumerate(
        zip(words, rects.tolist(), scan.frame.places(rects).tolist(), strict=True)
    ):
        # Sizes are estimates, so only a clear difference counts as one.
        size = usual if 0.72 < word.size / usual < 1.33 else word.size
        size *= scan.frame.height / scan.image.height
        confidence = min(99, word.confidence)
        left, top, right, bottom = rect
        tokens.append(
            Token(
                word.text,
                left,
                top,
                right,
                bottom,
                size,
                False,
                scan.turns,
                order,
                number,
                confidence,
                place,
            )
        )
    return tokens


def _is_blank(image: Image.Image) -> bool:
    return float(np.ptp(np.asarray(image.convert("L").resize((64, 64))))) < 8


def _illustrations(reading: Reading, scan: "Scan") -> list[Rect]:
    least = 0.03 * scan.image.width * scan.image.height
    return _in_points([rect for rect in reading.pictures if rect.area > least], scan)


def _in_points(rects: Sequence[Rect], scan: "Scan") -> list[Rect]:
    return [Rect(*edges) for edges in scan.points(np.array(rects)).tolist()]
