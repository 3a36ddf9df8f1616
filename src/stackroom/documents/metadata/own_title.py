"""A title that tells a person what a document is, in the document's own words."""

import re
from collections.abc import Sequence

from stackroom.documents.metadata.lines import Line, Lines
from stackroom.text.terms import words

_LONGEST = 160
_MOST_LINES = 14  # Above the body. A title is never further down.
# What programs write when nobody gave a title.
_JUNK = re.compile(
    r"^\W*(?:untitled|anonymous|unknown|unspecified|none|title|no title|(?:word )?document|slide"
    r"|scan|scanned .*|image|layout|print|(?:powerpoint )?presentation|book|sheet"
    r"|(?:table of )?contents|for immediate release|recitals|witnesseth)[\W\d]*$"
    r"|^•|:$|^microsoft \w+ - |\.[a-z]{2,4}$|\w\.(?:html?|txt|pdf|docx?)\b|\\|\w_\w+_\w|\ufffd"
    r"|^(?:converted|created|generated|produced) (?:by|with) |confidential treatment",
    re.IGNORECASE,
)
# Where a document was filed and how it was stamped, which says nothing of what it is.
_FILING = re.compile(
    r"(?:(?:ex|exhibit|schedule|annex|appendix|attachment|addendum|enclosure|page)"
    r"(?: no\.)?[ -]*(?:\S*[\d(]\S*(?: \(\w{1,4}\))*|[a-z]|[ivx]+)(?: of \d+)?(?!\w)|exhibit$"
    r"|(?:execution|executed|conformed|final) (?:version|copy)\b"
    r"|(?:strictly |private (?:and|&) )?confidential$|draft$|logo$|\d+ |\W)+",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(?:re|subject|title|betreff|objet|asunto)\s*:\s*(.+)", re.IGNORECASE)
_NOT_A_NAME = re.compile(
    r"\t|^[\w ]{1,20}: |[,;!]$|(?<![A-Z])[a-z\d)]{4}\.$|@|www\.|://|\d{5}|\d:\d\d"
)
_CAPITALS = re.compile(r"[^a-z]{8,}?(?= (?:This|THIS|The) | [A-Z][a-z]+ [a-z])")


def is_sensible(title: str) -> bool:
    if len(title) > _LONGEST:
        return False
    is_code = " " not in title and title.isascii() and bool(re.search(r"[\d_]", title))
    is_worded = sum(map(str.isalpha, title)) > max(3, len(title) / 4)
    says_nothing = is_code or _JUNK.search(title) or not _without_filing(title)
    return is_worded and not says_nothing


def own_title(given: str, lines: Lines) -> str:
    """`given` is from the file's properties or its layout, and stands unless it says nothing."""
    given = " ".join(given.split())
    head = lines.head[:_MOST_LINES]
    names = [line for line in head if _is_name(line)]
    named = _named_by(lines.first_paragraph, names)
    if is_sensible(given) and set(words(named)) <= set(words(given)):
        return given
    if lines.is_letter:
        subjects = (_SUBJECT.match(line.text) for line in lines.first_page[: len(head) + 2])
        subject = next((found[1] for found in subjects if found and is_sensible(found[1])), "")
        return named or _joined([*(line.text for line in names[:1]), subject])
    return named or _from_head(head, names, lines) or _run_in(lines.first_paragraph)


def _named_by(body: str, names: Sequence[Line]) -> str:
    """An instrument repeats its heading, as "This Lease"."""
    opening = words(body[:300])
    if opening[:1] == ["this"]:
        for size in (2, 1):
            for start in range(len(names) - size + 1):
                title = " ".join(line.text for line in names[start : start + size])
                if (wanted := words(title)) == opening[1 : len(wanted) + 1]:
                    return title
    return ""


def _from_head(head: Sequence[Line], names: Sequence[Line], lines: Lines) -> str:
    for line in head:
        if (found := _SUBJECT.match(line.text)) and is_sensible(found[1]):
            return " ".join(found[1].split())
    if not names or names[0] is lines.first_page[-1] is lines.all[-1]:
        return ""  # A note of one line has no title.
    if names[0].is_heading:
        return names[0].text.strip()
    # What comes first is often who wrote it, and the next line what it is.
    following = head[head.index(names[0]) + 1 :][:1]
    second = [line for line in names[1:2] if line in following and not re.search(r"\d", line.text)]
    is_wrapped = any(line.continues and line.text.isupper() for line in second)
    return _joined([line.text for line in (names[0], *second)], " " if is_wrapped else " – ")


def _run_in(body: str) -> str:
    """Typed pages may have no break between a title in capitals and the first sentence."""
    found = _CAPITALS.match(body)
    title = _without_filing(found[0]) if found else ""
    return title if " " in title and is_sensible(title) else ""


def _is_name(line: Line) -> bool:
    text = line.text.strip()
    is_sentence = text.endswith((".", "。")) and any(word.islower() for word in text.split())
    is_dated = not line.is_heading and re.search(r"\d{4}", text) and len(words(text)) <= 5
    is_plain = line.is_heading or not (is_sentence or text[0].islower() or _NOT_A_NAME.search(text))
    return is_plain and is_sensible(text) and not is_dated and not line.columns


def _without_filing(title: str) -> str:
    found = _FILING.match(title)
    return title[found.end() :] if found else title


def _joined(parts: Sequence[str], separator: str = " – ") -> str:
    first, *others = [" ".join(part.split()) for part in parts if part] or [""]
    both = separator.join([first, *others])
    return both if len(both) <= _LONGEST else first
