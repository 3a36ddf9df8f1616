"""What an OCR engine reports, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.documents.pages.shapes import Rect

SURE = 70  # Per cent.


@dataclass(frozen=True, slots=True, kw_only=True)
class Sighting:
    text: str
    rect: Rect  # As high as its line.
    size: float
    confidence: int


@dataclass(frozen=True, slots=True)
class Reading:
    words: Sequence[Sighting] = ()
    pictures: Sequence[Rect] = ()

    @property
    def sure_characters(self) -> int:
        return sum(len(word.text) for word in self.words if word.confidence >= SURE)

    @property
    def sure_share(self) -> float:
        return self.sure_characters / max(1, sum(len(word.text) for word in self.words))
