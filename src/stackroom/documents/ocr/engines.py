"""Reads the words in an image, with whichever engine makes more of it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from statistics import median

import numpy as np
from PIL import Image

from stackroom.core.errors import InputError
from stackroom.documents.layout.page_content import Artwork, PageContent, Token
from stackroom.documents.layout.shapes import Frame
from stackroom.documents.ocr import rapid, tesseract
from stackroom.documents.ocr.recognition import SURE, OcrWord, Recognition, Scan

_GOOD_SHARE = 0.88  # Of characters read with confidence; below it the other engine has a try.
_POOR_SHARE = 0.6  # Below it the page is reported.
_MOST_PASSED_OVER = 0.03
_PAGE_OF_WORDS = 80  # Fewer are a slide, a sign or a photo.
_PAGE_OF_LETTERS = 300
_POORLY_READ = "OCR could read little of the page: check its quality and the OCR language."


def ocr_engines() -> str:
    """Names what is installed. When this changes, a scan may read differently."""
    installed = "+".join(sorted(tesseract.languages()))
    return (f"tesseract ({installed}), " if installed else "") + f"rapidocr {version('rapidocr')}"


def check_language(language: str) -> None:
    """Refuses a language setting that no one installed engine can read."""
    if tesseract.knows(language) or rapid.knows(language):
        return
    missing = [code for code in language.split("+") if code not in tesseract.languages()]
    packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in missing)
    known = ", ".join(sorted(tesseract.languages() | rapid.LANGUAGES))
    raise InputError(
        f"No OCR engine is installed for {language!r}. Install Tesseract with that language "
        f"(on Debian: apt install {packages}), or use one of: {known}."
    )


def read_scan(
    image: Image.Image, frame: Frame, number: int, language: str, *, upright: bool = False
) -> PageContent:
    """The page whose image fills `frame`. Knowing that it is `upright` saves trying turns."""
    scan, reading = _best_reading(image, frame, language, upright)
    tokens = _tokens(_without_noise(reading), scan, number)
    is_picture = len(tokens) < _PAGE_OF_WORDS or scan.frame.width > scan.frame.height
    least = 0.03 * scan.image.width * scan.image.height
    pictures = [] if is_picture else [rect for rect in reading.pictures if rect.area > least]
    return PageContent(
        number=number,
        frame=scan.frame,
        tokens=tokens,
        artwork=Artwork(rules=scan.in_points(scan.rules), pictures=scan.in_points(pictures)),
        scanned=True,
        is_picture=is_picture and (bool(tokens) or not _is_blank(image)),
        doubt=_POORLY_READ if _is_poor(reading) or (not tokens and _looks_printed(scan)) else "",
    )


def _best_reading(
    image: Image.Image, frame: Frame, language: str, upright: bool
) -> tuple[Scan, Recognition]:
    from stackroom.documents.ocr.ink import straighten  # OpenCV is slow to import.

    check_language(language)
    scan = straighten(image, frame, 0)
    # Tesseract is the quicker on a page of print, but overlooks text on slides and signs.
    is_print = scan.letters >= _PAGE_OF_LETTERS
    first = _by_tesseract(scan, language) if is_print else Recognition()
    if first.sure_share < _GOOD_SHARE and not upright:
        turns = rapid.find_turns(scan.image)
        if turns is None and not first.sure_characters:
            return scan, Recognition()
        if turns:
            scan = straighten(image, frame, turns)
            first = _by_tesseract(scan, language) if is_print else Recognition()
    if _is_good(first) and len(first.words) >= _PAGE_OF_WORDS:
        return scan, first
    second = rapid.read(scan.image, scan.letter) if rapid.knows(language) else Recognition()
    if not is_print and (_is_poor(second) or not rapid.knows(language)):
        first = _by_tesseract(scan, language)
    best = max(first, second, key=lambda reading: reading.sure_characters * reading.sure_share)
    return scan, replace(best, pictures=first.pictures)


def _by_tesseract(scan: Scan, language: str) -> Recognition:
    from stackroom.documents.ocr.ink import remainder

    if not tesseract.knows(language):
        return Recognition()
    reading = tesseract.read(scan.image, language, scattered=False)
    if reading.sure_share < _POOR_SHARE:
        return reading
    rest, unread = remainder(scan, reading)
    passed_over = unread / sum(word.rect.width for word in reading.words)
    if not unread:
        return reading
    # Its search for columns skips lone cells, so what it left gets a second look.
    usual = median(word.size for word in reading.words)
    missed = [
        word
        for word in tesseract.read(rest, language, scattered=True).words
        if word.confidence > 85 and word.size > 0.6 * usual and any(map(str.isalnum, word.text))
    ]
    return Recognition([*reading.words, *missed], reading.pictures, passed_over)


def _is_good(reading: Recognition) -> bool:
    return reading.sure_share >= _GOOD_SHARE and reading.passed_over <= _MOST_PASSED_OVER


def _is_poor(reading: Recognition) -> bool:
    """A few doubtful characters are more likely a photo's texture than lost text."""
    return sum(len(word.text) for word in reading.words) > 40 and reading.sure_share < _POOR_SHARE


def _without_noise(reading: Recognition) -> list[OcrWord]:
    """Leaves, bricks and specks come out as short, doubtful words with no clear ones by them."""
    sure = [word for word in reading.words if word.confidence >= SURE]
    if len(sure) < 4 and not any(sum(map(str.isalnum, word.text)) > 2 for word in sure):
        return []
    if reading.sure_share < _POOR_SHARE:
        return sure
    return [word for word in reading.words if word.confidence >= SURE or _is_likely(word, sure)]


def _is_likely(word: OcrWord, sure: Sequence[OcrWord]) -> bool:
    if not word.text.strip("|_~=-—'‘’`\\/[]{}"):
        return False
    if word.confidence > 40 and (len(word.text) > 2 or word.text.isdigit()):
        return True
    return any(word.rect.grown(word.size / 2).touches(other.rect) for other in sure)


def _tokens(words: Sequence[OcrWord], scan: Scan, number: int) -> list[Token]:
    if not words:
        return []
    rects = scan.in_points([word.rect for word in words])
    places = scan.frame.places(np.array(rects)).tolist()
    usual = median(word.size for word in words)
    # Sizes are estimates, so only a clear difference counts as one.
    sizes = [usual if 0.72 < word.size / usual < 1.33 else word.size for word in words]
    return [
        Token(
            word.text,
            *rects[order],
            size=sizes[order] * scan.frame.height / scan.image.height,
            bold=False,
            turns=scan.turns,
            order=order,
            page=number,
            confidence=min(99, word.confidence),
            place=places[order],
        )
        for order, word in enumerate(words)
    ]


def _looks_printed(scan: Scan) -> bool:
    """Light paper, striped with lines of ink."""
    pixels = np.asarray(scan.image)
    rows = pixels.mean(1)
    inked = rows < (rows.min() + rows.max()) / 2 - 3
    return bool((pixels > 180).mean() > 0.7 and (inked[1:] > inked[:-1]).sum() >= 5)


def _is_blank(image: Image.Image) -> bool:
    darkest, lightest = np.percentile(np.asarray(image.convert("L").resize((64, 64))), (0, 100))
    return bool(darkest > 200 and lightest - darkest < 8)
