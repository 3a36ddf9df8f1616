"""Opening a PNG, JPEG or TIFF file, and its pages as a viewer shows them."""

import datetime
import struct
import warnings
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from stackroom.core.errors import UnreadableError
from stackroom.core.limits import MAX_PIXELS
from stackroom.text.dates import find_date

# What Pillow's decoders raise on damaged data.
_DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)
_TOO_LARGE = f"The picture has more than the limit of {MAX_PIXELS:,} pixels."

Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is lower than a large scanned plan.


def open_picture(path: Path) -> Image.Image:
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            return Image.open(path)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise UnreadableError(_TOO_LARGE) from error
    except _DECODING_ERRORS as error:
        raise UnreadableError("The picture is corrupt or cut short.") from error


def count_pages(file: Image.Image) -> int:
    """Only a TIFF's frames are pages: others are animation or a camera's previews."""
    try:
        return int(getattr(file, "n_frames", 1)) if file.format == "TIFF" else 1
    except _DECODING_ERRORS as error:
        raise UnreadableError("The picture's list of pages is corrupt or cut short.") from error


def date_taken(file: Image.Image) -> datetime.date | None:
    try:
        stamp = file.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, "")
    except _DECODING_ERRORS:
        return None  # Damage is reported when the page is read.
    return find_date(str(stamp).replace(":", "-", 2))


def picture_page(file: Image.Image, number: int) -> Image.Image:
    """A page, counted from 1, turned as its EXIF data says, in 8-bit grey or colour on white."""
    try:
        file.seek(number - 1)
        if file.width * file.height > MAX_PIXELS:
            raise UnreadableError(_TOO_LARGE)
        image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError as error:
        raise UnreadableError(_TOO_LARGE) from error
    except _DECODING_ERRORS as error:
        raise UnreadableError(f"The picture is corrupt or cut short ({error}).") from error
    across, down = map(float, file.info.get("dpi", (1, 1)))
    if file.format == "TIFF" and 0 < 1.5 * down < across < 3 * down:  # A fax's pixels are tall.
        image = image.resize((image.width, round(image.height * across / down)))
    if image.mode.startswith(("I", "F")):  # Converting these would clip all but the darkest tones.
        levels = np.asarray(image, dtype=np.float32).clip(min=0)
        return Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")
