"""RapidOCR, whose models come inside its package."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from PIL import Image

from stackroom.documents.layout.scripts import UNSPACED
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.ocr.recognition import OcrWord, Recognition

# Its model has the letters of these languages, given by Tesseract's codes.
LANGUAGES = frozenset(
    {"chi_sim", "chi_tra", "jpn", "eng", "cat", "ces", "dan", "deu", "fin", "fra", "hun", "ind"}
    | {"ita", "nld", "nor", "pol", "por", "ron", "spa", "swe", "tur"}
)
_GLANCE_PIXELS = 420_000
_FEWEST_PIXELS, _MOST_PIXELS = 700_000, 2_500_000
_SAMPLE_LINES = 3


def knows(language: str) -> bool:
    return LANGUAGES.issuperset(language.split("+"))


def read(image: Image.Image, letter: float) -> Recognition:
    """`letter` is the usual height of a letter in pixels."""
    # The cost goes with the pixels, and letters 10 high are enough.
    needed = image.width * image.height * (10 / letter) ** 2
    small = _shrunk(image, min(_MOST_PIXELS, max(_FEWEST_PIXELS, needed)))
    result = _engine()(small, use_det=True, use_rec=True, return_word_box=True)
    if not getattr(result, "txts", None):
        return Recognition()
    scale = image.width / small.width
    lines = map(_whole_words, result.txts, result.word_results)
    return Recognition([word for line in lines for word in _words(line, scale)])


def find_lines(image: Image.Image) -> list[Any]:
    """The four corners of each line of print, which may slant."""
    boxes = getattr(_engine()(image, use_det=True, use_rec=False), "boxes", None)
    return [] if boxes is None else list(np.asarray(boxes, np.float32))


def read_line(image: Image.Image) -> tuple[str, int]:
    """With its confidence."""
    result = _engine().recognize_txt([np.asarray(image.convert("RGB"))])
    return result.txts[0], _confidence(result.scores[0])


def find_turns(image: Image.Image) -> int | None:
    """The clockwise quarter turns that set an image's text upright, or None if it has no text."""
    small = _shrunk(image, _GLANCE_PIXELS)
    boxes = getattr(_engine()(small, use_det=True, use_rec=False), "boxes", None)
    if boxes is None or not len(boxes):
        return None
    boxes = boxes * (image.width / small.width)
    rects = [Rect(*box.min(0).tolist(), *box.max(0).tolist()) for box in boxes]
    lying = [rect for rect in rects if rect.width >= 0.7 * rect.height]
    standing = [rect for rect in rects if rect not in lying]
    sideways = sum(rect.height for rect in standing) > sum(rect.width for rect in lying)
    longest = sorted(standing if sideways else lying, key=lambda r: -abs(r.width - r.height))
    samples = [_start_of(image, rect) for rect in longest[:_SAMPLE_LINES]]
    return max((1, 3) if sideways else (0, 2), key=lambda turns: _legibility(samples, turns))


def _start_of(image: Image.Image, line: Rect) -> Image.Image:
    reach = 8 * min(line.width, line.height)
    right, bottom = min(line.right, line.left + reach), min(line.bottom, line.top + reach)
    return image.crop((line.left, line.top, right + 1, bottom + 1)).convert("RGB")


def _legibility(samples: list[Image.Image], turns: int) -> float:
    turned = [np.asarray(sample.rotate(-90 * turns, expand=True)) for sample in samples]
    result = _engine().recognize_txt(turned)
    score = sum(len(text) * s**4 for text, s in zip(result.txts, result.scores, strict=True))
    return float(score * (1.3 if turns == 0 else 1))  # Most pictures are the right way up.


def _whole_words(text: str, pieces: Any) -> list[Any]:
    """It also parts a word at wide letters, though its text of the line has no space there."""
    words: list[Any] = []
    position = 0
    for piece, score, corners in pieces:
        start = text.find(piece, position)
        if words and start == position and not UNSPACED.search(words[-1][0] + piece):
            earlier, earlier_score, (top_left, _, _, bottom_left) = words.pop()
            whole = [top_left, corners[1], corners[2], bottom_left]
            words.append((earlier + piece, min(score, earlier_score), whole))
        else:
            words.append((piece, score, corners))
        position = start + len(piece)
    return words


def _words(line: Any, scale: float) -> Iterator[OcrWord]:
    boxes = np.array([corners for _, _, corners in line]).reshape(-1, 4, 2) * scale
    lefts, rights = boxes[:, :, 0].min(1), boxes[:, :, 0].max(1)
    tops, bottoms = boxes[:, :, 1].min(1), boxes[:, :, 1].max(1)
    heights = bottoms - tops
    # Words are placed only roughly within a line, so all but its clear gaps are made even.
    gaps = lefts[1:] - rights[:-1]
    slack = np.where(abs(gaps) < 0.9 * heights[1:], (gaps - 0.12 * heights[1:]) / 2, 0)
    lefts[1:] -= slack
    rights[:-1] += slack
    rects = np.column_stack((lefts, tops + 0.1 * heights, rights, bottoms - 0.1 * heights))
    for (text, score, _), rect in zip(line, map(Rect._make, rects.tolist()), strict=True):
        if text.strip() and rect.height > 0:
            confidence = _confidence(score)
            yield OcrWord(text=text.strip(), rect=rect, size=rect.height, confidence=confidence)


def _confidence(score: float) -> int:
    """Its scores crowd near 1; the power spreads them like Tesseract's."""
    return round(100 * score**3)


def _shrunk(image: Image.Image, pixels: float) -> Image.Image:
    scale = min(1, (pixels / image.width / image.height) ** 0.5)
    size = (max(32, round(image.width * scale)), max(32, round(image.height * scale)))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2).convert("RGB")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Given no path, it downloads a model.
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.text_score": 0.0,  # Doubtful lines count towards reporting a page.
            "Global.max_side_len": 30_000,  # A till receipt is long, not large.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Det.limit_side_len": 32,
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Rec.rec_batch_num": 1,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
