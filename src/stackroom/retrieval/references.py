"""Resolving "Table 3", "Figure 2" and "page 12" to those things."""

import re
from collections.abc import Iterator, Sequence

from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.retrieval.view import View
from stackroom.text.numbers import ORDINALS
from stackroom.text.terms import terms

_ORDINALS = ORDINALS[:10]
_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_NUMBER = rf"\d{{1,5}}|{'|'.join(_CARDINALS)}"
_PLACE = rf"{'|'.join(_ORDINALS)}|\d{{1,5}}(?:st|nd|rd|th)|last|final|cover|front|title"
_MORE = r"(?:(?: ?[-–,] ?| to | and )\d{1,5}\b)*"
PAGES = re.compile(
    rf"\b(?:pages? ?|slides? ?|pp?\. ?)(?P<list>(?:{_NUMBER}|(?<= )[ivx]+)\b{_MORE})"
    rf"|\b(?P<word>{_PLACE}) (?:page|slide)\b|\bon the cover\b",
    re.IGNORECASE,
)
_SPELLINGS = (("table", "tab"), ("figure", "fig"), ("chart",), ("exhibit",))
_LABEL = re.compile(
    r"\b((?a:table|tab|figure|fig|chart|exhibit))(?:\. ?| |(?=\d))"
    r"((?-i:[A-Z]?[.-]?\d+(?:[.-]\d+)*|[IVX]+|[A-Z]))[a-z]?\b",
    re.IGNORECASE,
)
_LONGEST_RANGE = 12
_MENTIONS = 300


def referenced(question: str, view: View, documents: Sequence[int]) -> list[Passage]:
    """`documents` are those whose pages may be meant, likeliest first."""
    found = [*_labelled(question, view), *_on_pages(question, view, documents)]
    return [passage for passage in found if view.filters.kind in (None, passage.kind)]


def _labelled(question: str, view: View) -> Iterator[Passage]:
    for word, number in _LABEL.findall(question):
        spellings = next(each for each in _SPELLINGS if word.lower() in each)
        # A caption opens with its label and no verb follows; a mention in running text differs.
        label = rf"(?i:{'|'.join(spellings)})\.? ?{re.escape(number)}"
        opens = re.compile(rf"(?:^|\n| > ){label}(?![.-]?\d|\w| [a-z])")
        phrases = tuple(tuple(terms(f"{spelling} {number}")) for spelling in spellings)
        wanted = LexicalQuery(optional=phrases, contents=view.contents)
        ids = [id for id, _ in view.store.lexical.search(wanted, _MENTIONS)]
        found = [p for p in view.store.passages.get(ids).values() if opens.search(p.indexed)]
        # A caption that was read as prose stands in only where the thing itself was not found.
        whole = {passage.content for passage in found if passage.kind != "text"}
        yield from (p for p in found if p.kind != "text" or p.content not in whole)


def named_pages(question: str, view: View, content: int) -> list[int]:
    """The number that a page prints and its place in the file may differ; either may be meant."""
    named = [label for match in PAGES.finditer(question) for label in _labels(match)]
    if not named:
        return []
    about = view.store.contents.description(content)
    pages = [page for page, label in about.page_labels.items() if label.lower() in named]
    pages += [int(label) for label in named if label.isdigit()]
    pages += [about.pages] if "last" in named and about.pages else []
    return list(dict.fromkeys(pages))


def is_on_named_page(question: str, passage: Passage, view: View) -> bool:
    """Also where it names none."""
    pages = named_pages(question, view, passage.content) if passage.page else []
    return not pages or passage.page in pages


def _on_pages(question: str, view: View, documents: Sequence[int]) -> Iterator[Passage]:
    for content in documents:
        for page in named_pages(question, view, content):
            yield from view.store.passages.on_page(content, page)


def _labels(match: re.Match[str]) -> list[str]:
    if match["list"] is None:
        word = (match["word"] or "cover").lower()
        if word in ("last", "final"):
            return ["last"]
        return [
            str(_ORDINALS.index(word) + 1) if word in _ORDINALS else re.sub(r"\D", "", word) or "1"
        ]
    text = match["list"].lower()
    labels = [
        str(_CARDINALS.index(w) + 1) if w in _CARDINALS else w for w in re.findall(r"\w+", text)
    ]
    for first, last in re.findall(r"(\d+) ?(?:[-–]|to) ?(\d+)", text):
        labels += map(str, range(int(first), int(last))[:_LONGEST_RANGE])
    return labels
