"""The header and footer that Excel prints on a sheet's pages (ECMA-376 part 1, 18.3.1.46)."""

import re
from collections.abc import Iterator

from stackroom.documents.blocks import Paragraph

# A font, a size, a colour, or a letter that switches a style or stands for the page or the date.
_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[\dA-F+-]{6}|P[-+]\d+|[A-Z])', re.IGNORECASE)
_STRUCK = re.compile(r"&S.*?(?:&S|$)", re.DOTALL)


def margin_paragraphs(code: str, place: str) -> Iterator[Paragraph]:
    """Its left, middle and right parts. `place` is "header" or "footer"."""
    for part in re.split("&[LCR]", code.replace("&&", "\0")):
        yield Paragraph(_CODE.sub("", _STRUCK.sub("", part)).replace("\0", "&"), place=place)
