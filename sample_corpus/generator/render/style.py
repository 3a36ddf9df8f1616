"""The colours and fonts that the formats share."""

from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

NAVY = "#17384f"
TEAL = "#2b7f8c"
MIST = "#e8f0f2"
GREY = "#66737b"

SERIF = "STIXGeneral"
SERIF_BOLD = "STIXGeneralBol"
SERIF_ITALIC = "STIXGeneralItalic"
SANS = "DejaVuSans"
SANS_BOLD = "DejaVuSans-Bold"
TYPEWRITER = "DejaVuSansMono"


def font_file(name: str) -> Path:
    """Matplotlib's own fonts are the same on every machine, unlike the system's."""
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")


def register_pdf_fonts() -> None:
    for name in (SERIF, SERIF_ITALIC, SANS, SANS_BOLD):
        pdfmetrics.registerFont(TTFont(name, font_file(name)))
