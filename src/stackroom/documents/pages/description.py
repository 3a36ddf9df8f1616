"""A paged document's title and date."""

import datetime
import re
from collections.abc import Sequence
from itertools import pairwise

from stackroom.core.elements import Description
from stackroom.documents.dates import find_date
from stackroom.documents.pages.blocks import Block, Paragraph
from stackroom.documents.pages.spelling import plain_text

# What programs write when nobody gave a title.
_JUNK = re.compile(
    r"^\W*(?:untitled|anonymous|unknown|unspecified|none|title|no title|(?:word )?document|slide"
    r"|scan(?:ned)?(?: document| image)?|image|layout|print|(?:powerpoint )?presentation|book|sheet"
    r"|(?:table of )?contents|for immediate release)[\W\d]*$"
    r"|:$|^microsoft \w+ - |\.[a-z]{2,4}$|\\|\w_\w+_\w|\ufffd",
    re.IGNORECASE,
)
_DATELINE = re.compile(r"\b(?:dated?|issued|published|filed|revised|updated)\b", re.IGNORECASE)
_REGISTRANT = re.compile(r"\(exact name of (?:the )?registrant", re.IGNORECASE)
_FORM = re.compile(r"\b(?:FORM|Form) \d+-[A-Z]\b")
_PERIOD = re.compile(r"(?:fiscal year|quarterly period) ended \w+ \d+, \d{4}", re.IGNORECASE)
_LONGEST_TITLE = 160
_LONGEST_DATELINE = 100


def describe(known: Description, first_page: Sequence[Block]) -> Description:
    """Improves on a file's metadata with what its first page says."""
    paragraphs = [block for block in first_page if isinstance(block, Paragraph)]
    title = " ".join(known.title.split())
    title = title if _is_sensible(title) else _most_prominent(paragraphs)
    return Description(
        title=_filing_title(paragraphs) or title,
        date=_stated_date(paragraphs) or known.date,
        pages=known.pages,
        page_labels=known.page_labels,
    )


def _is_sensible(title: str) -> bool:
    is_code = " " not in title and title.isascii() and bool(re.search(r"[\d_]", title))
    is_worded = sum(map(str.isalpha, title)) > max(3, len(title) / 4)
    return is_worded and len(title) <= _LONGEST_TITLE and not (is_code or _JUNK.search(title))


def _filing_title(paragraphs: Sequence[Paragraph]) -> str:
    """On a securities filing's standard cover, the largest text names only the regulator."""
    lines = [line.text for paragraph in paragraphs for line in paragraph.lines]
    filer = [name for name, note in pairwise(lines) if _REGISTRANT.match(note)]
    found = (pattern.search(" ".join(lines)) for pattern in (_FORM, _PERIOD))
    return " ".join([filer[0], *(match[0] for match in found if match)]) if filer else ""


def _most_prominent(paragraphs: Sequence[Paragraph]) -> str:
    """The largest short text, or nothing where no text stands out."""
    lines = [line for paragraph in paragraphs for line in paragraph.lines]
    if not lines:
        return ""
    usual = sorted(line.size for line in lines)[(len(lines) - 1) // 2]
    upright = lines[0].tokens[0].turns
    candidates = [
        paragraph
        for paragraph in paragraphs
        if (paragraph.size > 1.15 * usual or paragraph.bold or len(lines) <= 3)
        and paragraph.size >= usual
        and all(t.turns == upright and t.confidence > 60 for t in paragraph.lines[0].tokens)
        and _is_sensible(plain_text(paragraph.lines))
    ]
    best = max(candidates, key=lambda paragraph: round(paragraph.size), default=None)
    return plain_text(best.lines) if best else ""


def _stated_date(paragraphs: Sequence[Paragraph]) -> datetime.date | None:
    """A date on a line of its own or a short one. One in running prose is what it is about."""
    lines = [
        plain_text([line])
        for paragraph in paragraphs
        if len(paragraph.lines) < 3 or not any(line.is_long for line in paragraph.lines[1:])
        for line in paragraph.lines
        if len(line.text) <= _LONGEST_DATELINE
        and not (line.text[-1] == "." and len(line.tokens) > 6)
    ]
    lines.sort(key=lambda line: not _DATELINE.search(line))
    return next(filter(None, map(find_date, lines)), None)
