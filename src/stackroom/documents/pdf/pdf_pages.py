"""A PDF's pages, from the text layer or by OCR as each page needs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from stackroom.core.elements import Element, Gap, Member
from stackroom.core.errors import UnreadableError
from stackroom.documents.charts.drawing import Drawing
from stackroom.documents.layout.lines import Run, find_lines, find_runs, joined
from stackroom.documents.layout.page_content import PageContent, Token
from stackroom.documents.layout.shapes import Frame, Rect, affine
from stackroom.documents.ocr import engines as ocr
from stackroom.documents.pdf.annotations import read_annotations, strike_marks
from stackroom.documents.pdf.artwork import read_artwork
from stackroom.documents.pdf.drawn_equations import with_equations_joined
from stackroom.documents.pdf.fields import Field, take_fields, with_fields
from stackroom.documents.pdf.paths import may_hold_a_chart, read_drawing
from stackroom.documents.pdf.pdf_file import flattened, open_pdf
from stackroom.documents.pdf.render import PICTURE_PIXELS, WHOLE_PAGE, render_part
from stackroom.documents.pdf.struck_text import strike_bands
from stackroom.documents.pdf.typed_text import read_tokens
from stackroom.documents.source import ReadOptions
from stackroom.documents.tables.turned_headers import with_headers_upright

_PAGES_PER_OPENING = 100  # pdfium keeps all that it has parsed until the file is closed.
_OCR_PIXELS = 2_600  # The long side of a page: about 230 dots an inch on A4.
_INSIDE_MARGINS = Rect(0, 0.12, 1, 0.88)
_BANNER_WIDTH = 0.35  # A picture across this much of a page may be a line of text.
_SIZEABLE_PICTURE = 0.05  # The share of a page from which a picture's words are read.
_UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff]")
_LATIN_WORD = re.compile("[A-Za-z]{3,}")


@dataclass(frozen=True, slots=True)
class Additions:
    """What a page's annotations give."""

    parts: Sequence[Element | Member | Gap]
    strikes: Sequence[Rect]
    fields: Sequence[Field]


class PdfPages:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path = path
        self._options = options
        self.language = options.ocr_language
        self.document = open_pdf(path, options.passwords)
        self._page: tuple[int, pdfium.PdfPage] | None = None
        self.additions: dict[int, Additions] = {}  # To the pages loaded so far.

    def __len__(self) -> int:
        return len(self.document)

    def close(self) -> None:
        self._page = None
        self.document.close()

    def content(self, number: int) -> PageContent:
        if number % _PAGES_PER_OPENING == 0:
            self.close()
            self.document = open_pdf(self._path, self._options.passwords)
        content = with_headers_upright(with_equations_joined(self._printed_content(number)))
        return with_fields(content, self.additions[number].fields)

    def _printed_content(self, number: int) -> PageContent:
        try:
            page = self._load(number)
            typed = _typed_content(page, number, self.additions[number].strikes)
            garbled = _is_garbled(typed.tokens)
            if not (garbled or _hides_text(typed)):
                return typed
            image = render_part(page, WHOLE_PAGE, _OCR_PIXELS / max(page.get_size()))
        except pdfium.PdfiumError as error:
            raise UnreadableError("The page is corrupt.") from error
        shown = Frame.displayed(*page.get_size())
        scan = ocr.read_scan(image, shown, number, self._options.ocr_language)
        return _in_place_of_garble(typed, scan) if garbled else _combined(typed, scan)

    def drawing(self, content: PageContent) -> Drawing | None:
        is_likely = may_hold_a_chart(content.artwork)
        return read_drawing(self._load(content.number), content) if is_likely else None

    def crop(self, number: int, place: Rect, pixels: int = PICTURE_PIXELS) -> Image.Image:
        page = self._load(number)
        long_side = max(place.width * page.get_width(), place.height * page.get_height())
        return render_part(page, place, min(3 * pixels / PICTURE_PIXELS, pixels / long_side))

    def recognise(self, content: PageContent, place: Rect) -> Sequence[Run]:
        is_sizeable = place.area > _SIZEABLE_PICTURE or place.width > _BANNER_WIDTH
        if not (is_sizeable and _has_few_words(content, place)):
            return ()
        page = self._load(content.number)
        width, height = page.get_size()
        image = render_part(page, place, _OCR_PIXELS / max(width, height))
        to_page = affine(1 / width, 0, 0, 1 / height, place.left, place.top)
        frame = Frame(place.width * width, place.height * height, to_page)
        upright = all(token.turns == 0 for token in content.tokens[:1])
        scan = ocr.read_scan(
            image, frame, content.number, self._options.ocr_language, upright=upright
        )
        tokens = _not_typed(scan.tokens, content)
        return [joined(line) for line in find_lines(find_runs(tokens, ()))]

    def _load(self, number: int) -> pdfium.PdfPage:
        if self._page and self._page[0] != number:
            self._page[1].close()
            self._page = None
        if not self._page:
            page = self.document[number - 1]
            # Flattening drops a page's annotations.
            found = Additions(
                list(read_annotations(page, number)), list(strike_marks(page)), take_fields(page)
            )
            self.additions.setdefault(number, found)
            self._page = number, flattened(self.document, number, page)
        return self._page[1]


def _typed_content(page: pdfium.PdfPage, number: int, strikes: Sequence[Rect]) -> PageContent:
    content = _content_of(read_tokens(page, number, strikes), page, number)
    if not (bands := strike_bands(content)):
        return content
    # A line may end inside a word, so the page's characters are gone through again.
    tokens = read_tokens(page, number, [*strikes, *map(content.frame.place, bands)])
    rules = [rule for rule in content.artwork.rules if not any(band.holds(rule) for band in bands)]
    return replace(_content_of(tokens, page, number), artwork=replace(content.artwork, rules=rules))


def _content_of(tokens: Sequence[Token], page: pdfium.PdfPage, number: int) -> PageContent:
    votes = Counter([token.turns for token in tokens])
    turns = max(votes, key=votes.__getitem__, default=0)
    frame = Frame.displayed(*page.get_size()).turned(90 * turns)
    return PageContent(
        number=number,
        frame=frame,
        tokens=[token for token in tokens if token.turns == turns],
        sideways=[token for token in tokens if token.turns != turns],
        artwork=read_artwork(page, frame),
    )


def _is_garbled(tokens: Sequence[Token]) -> bool:
    """Whether a text layer looks like glyph numbers rather than the characters that they draw."""
    words = [token.text for token in tokens[:400] if len(token.text) > 1]
    text = "".join(words)
    if len(text) < 12:
        return False
    if len(_UNMAPPED.findall(text)) > 0.15 * len(text):
        return True
    if sum(map(str.isalnum, text)) < 0.5 * len(text.translate(dict.fromkeys(b"_-.,()$%"))):
        return True
    accented = sum("\xa1" <= letter <= "\xff" for letter in text)
    latin = "".join(_LATIN_WORD.findall(" ".join(words))).lower()
    vowels = sum(map(latin.count, "aeiouy"))
    return accented > 0.4 * len(text) or (
        len(latin) > max(40, len(text) / 3) and vowels < 0.27 * len(latin)
    )


def _hides_text(typed: PageContent) -> bool:
    """Whether the page's text may be in pictures, or drawn as outlines."""
    art = typed.artwork
    if not typed.tokens:
        return bool(art.pictures or art.curves)
    covered = sum(picture.area for picture in art.pictures) / typed.frame.width / typed.frame.height
    return (covered > 0.6 or len(art.curves) > 400) and _has_few_words(typed, _INSIDE_MARGINS)


def _has_few_words(content: PageContent, place: Rect) -> bool:
    """No more than a stamp or a watermark."""
    return sum(place.holds(Rect(*token.place)) for token in content.tokens) < 8


def _not_typed(recognised: Sequence[Token], typed: PageContent) -> list[Token]:
    covered = [Rect(*token.place).grown(0.003) for token in (*typed.tokens, *typed.sideways)]
    return [t for t in recognised if not any(rect.holds(Rect(*t.place)) for rect in covered)]


def _in_place_of_garble(typed: PageContent, scan: PageContent) -> PageContent:
    recognised = {token.text for token in scan.tokens}
    if 2 * sum(token.text in recognised for token in typed.tokens) > len(typed.tokens):
        return typed  # Odd, like a list of codes, but what the page shows.
    if not scan.tokens:
        return replace(scan, doubt="The text layer is garbled, and OCR could not read the page.")
    return scan


def _combined(typed: PageContent, scan: PageContent) -> PageContent:
    """The scan, with typed words in place of what OCR made of them."""
    new = _not_typed(scan.tokens, typed)
    if not new:
        is_typed = typed.tokens or typed.artwork.curves
        return replace(typed, doubt=scan.doubt) if is_typed else scan
    if typed.tokens and scan.tokens[0].turns == typed.tokens[0].turns:
        rects = scan.frame.rects(np.array([token.place for token in typed.tokens])).tolist()
        for token, (left, top, right, bottom) in zip(typed.tokens, rects, strict=True):
            new.append(token._replace(left=left, top=top, right=right, bottom=bottom))
        return replace(scan, tokens=new, sideways=typed.sideways)
    return replace(scan, tokens=new, sideways=[*typed.tokens, *typed.sideways])
