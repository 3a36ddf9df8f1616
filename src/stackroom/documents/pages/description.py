"""A paged document's title and date."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stackroom.core.elements import Description
from stackroom.documents.own_date import own_date
from stackroom.documents.pages.blocks import Block, Paragraph
from stackroom.documents.pages.lines import Run, find_lines, joined
from stackroom.documents.pages.paragraphs import ends_sentence
from stackroom.documents.pages.spelling import plain_text

# What programs write when nobody gave a title.
_JUNK = re.compile(
    r"^\W*(?:untitled|anonymous|unknown|unspecified|none|title|no title|(?:word )?document|slide"
    r"|scan(?:ned)?(?: document| image)?|image|layout|print|(?:powerpoint )?presentation|book|sheet"
    r"|(?:table of )?contents|for immediate release)[\W\d]*$"
    r"|^•|:$|^microsoft \w+ - |\.[a-z]{2,4}$|\\|\w_\w+_\w|\ufffd",
    re.IGNORECASE,
)
_LABELLED_DATE = re.compile(
    r"(?:^|\b(?=[\w ]{4,20}:))(?<!due )(?<!birth )(?<!expiry )"
    r"(?:dated?|datum|fecha|issued|published|revised|updated)\b(?! of birth).{6,32}",
    re.IGNORECASE,
)
_DATELINE = re.compile(r"[^–—]{0,50}\d{4}\)? ?(?:[–—]|--)")  # As in "Oslo, 3 May 2021 – ".
_REGISTRANT = re.compile(r"\(exact name of (?:the )?registrant", re.IGNORECASE)
_FORM = re.compile(r"\b(?:FORM|Form) \d+-[A-Z]\b")
_PERIOD = re.compile(r"(?:fiscal year|quarterly period) ended \w+ \d+ ?, ?\d{4}", re.IGNORECASE)
_LONGEST_TITLE = 160


def describe(known: Description, blocks: Sequence[Block], runs: Sequence[Run]) -> Description:
    """Improves on a file's metadata with the blocks and runs of its first page."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    lines = [plain_text([joined(line)]) for line in find_lines(runs)]
    title = " ".join(known.title.split())
    title = title if _is_sensible(title) else _most_prominent(paragraphs)
    date = _stated_date(paragraphs, lines) or known.date
    return replace(known, title=_filing_title(lines) or title, date=date)


def _is_sensible(title: str) -> bool:
    is_code = " " not in title and title.isascii() and bool(re.search(r"[\d_]", title))
    is_worded = sum(map(str.isalpha, title)) > max(3, len(title) / 4)
    return is_worded and len(title) <= _LONGEST_TITLE and not (is_code or _JUNK.search(title))


def _filing_title(lines: Sequence[str]) -> str:
    """On a securities filing's standard cover, the largest text names only the regulator."""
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
        for index, paragraph in enumerate(paragraphs)
        if (paragraph.size > 1.15 * usual or (paragraph.bold and index < 3) or len(lines) <= 3)
        and paragraph.size >= usual
        and all(t.turns == upright and t.confidence > 60 for t in paragraph.lines[0].tokens)
        and _is_sensible(plain_text(paragraph.lines))
    ]
    best = max(candidates, key=lambda paragraph: round(paragraph.size), default=None)
    return plain_text(best.lines) if best else ""


def _stated_date(paragraphs: Sequence[Paragraph], lines: Sequence[str]) -> datetime.date | None:
    """A date that is labelled or stands apart. One in running prose is what the text is about."""
    labelled = [match[0] for line in lines for match in _LABELLED_DATE.finditer(line)]
    apart = [
        plain_text([line])
        for paragraph in paragraphs
        if not any(line.is_long for line in paragraph.lines[2:])
        and not (ends_sentence(paragraph.text) and len(paragraph.text.split()) > 6)
        for line in paragraph.lines
    ]
    datelines = [match[0] for p in paragraphs if (match := _DATELINE.match(p.text))]
    return own_date([*labelled, *datelines, *apart])
