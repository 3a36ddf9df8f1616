"""What only the layout of a first page shows of a document's title and date."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stackroom.core.elements import Description
from stackroom.documents.layout.blocks import Block, Paragraph
from stackroom.documents.layout.lines import Run, find_lines, joined
from stackroom.documents.layout.logical_text import plain_text
from stackroom.documents.metadata.own_date import labelled_date
from stackroom.documents.metadata.own_title import is_sensible

_REGISTRANT = re.compile(r"\(exact name of (?:the )?registrant", re.IGNORECASE)
_FILE_NUMBER = re.compile(r"commission file (?:number|no)\W+\d", re.IGNORECASE)
_FORM = re.compile(r"\b(?:FORM|Form) \d+-[A-Z]\b")
_PERIOD = re.compile(r"(?:fiscal year|quarterly period) ended \w+ \d+ ?, ?\d{4}", re.IGNORECASE)


def describe(known: Description, blocks: Sequence[Block], runs: Sequence[Run]) -> Description:
    """Improves on a file's metadata with the blocks and runs of its first page."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    lines = [plain_text([joined(line)]) for line in find_lines(runs)]
    title = " ".join(known.title.split())
    title = title if is_sensible(title) else _most_prominent(paragraphs)
    # The date is looked for in the text, which lacks only the running header and footer.
    top = min((block.rect.top for block in blocks), default=0)
    bottom = max((block.rect.bottom for block in blocks), default=0)
    margins = [plain_text([run]) for run in runs if run.bottom < top or run.top > bottom]
    date = labelled_date(margins)
    return replace(known, title=_filing_title(lines) or title, date=date)


def _filing_title(lines: Sequence[str]) -> str:
    """On a securities filing's standard cover, the largest text names only the regulator."""
    filer = [name for name, note in pairwise(lines) if _REGISTRANT.match(note)]
    filer += [name for number, name in pairwise(lines) if _FILE_NUMBER.match(number)]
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
        and is_sensible(plain_text(paragraph.lines))
    ]
    best = max(candidates, key=lambda paragraph: round(paragraph.size), default=None)
    return plain_text(best.lines) if best else ""
