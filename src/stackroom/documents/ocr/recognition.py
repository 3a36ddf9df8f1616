"""What an OCR engine is given, and what it reports. Both are measured in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from stackroom.documents.layout.shapes import Frame, Rect

SURE = 70  # Per cent.


@dataclass(frozen=True, slots=True, kw_only=True)
class Scan:
    image: Image.Image
    frame: Frame  # The image fills it.
    turns: int
    letter: float  # The usual height of a letter.
    letters: int  # How many marks are shaped like one.
    rules: Sequence[Rect]

    def in_points(self, rects: Sequence[Rect]) -> list[Rect]:
        x, y = self.frame.width / self.image.width, self.frame.height / self.image.height
        return [Rect(r.left * x, r.top * y, r.right * x, r.bottom * y) for r in rects]


@dataclass(frozen=True, slots=True, kw_only=True)
class OcrWord:
    text: str
    rect: Rect  # As high as its line.
    size: float
    confidence: int


@dataclass(frozen=True, slots=True)
class Recognition:
    words: Sequence[OcrWord] = ()
    pictures: Sequence[Rect] = ()
    passed_over: float = 0  # Print that gave no word, as a share of that which did.

    @property
    def sure_characters(self) -> int:
        return sum(len(word.text) for word in self.words if word.confidence >= SURE)

    @property
    def sure_share(self) -> float:
        return self.sure_characters / max(1, sum(len(word.text) for word in self.words))
