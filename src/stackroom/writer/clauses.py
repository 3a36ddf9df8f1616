"""A source's statements, told from its headings and letterheads, and grouped under them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from stackroom.checks.quantities import find_quantities
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.documents.tables.cell_kinds import TABLE_CAPTION
from stackroom.models.roles import Reranker
from stackroom.reader.evidence import size
from stackroom.reader.selection import statements_of
from stackroom.retrieval.view import View
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import key_terms, related

_LEAST_TERMS = 3
_HEADING_WORDS = 4
_NUMBERED_HEADING_WORDS = 9
_NUMBERED = re.compile(r"\d+(?:\.|(?:\.\d+)+\.?) (?![a-z%])")
_BRACKETED = re.compile(r"\[[^]]*\]")  # Such as "[Signature page follows]".
_MOST_TOKENS = 220  # Of one statement.
_LOOK_AHEAD = 20  # Characters.
_MOST_AMOUNTS = 2  # Statements of one clause.
_A_PLACE_LATER = 1.0  # In the reranker's logits.


@dataclass(frozen=True, slots=True)
class Clause:
    heading: str
    statements: list[Quote] = field(default_factory=list)

    def is_under(self, heading: str) -> bool:
        """Where one of the two headings has all the words of the other."""
        own, other = key_terms(_NUMBERED.sub("", self.heading)), key_terms(heading)
        return bool(own and other) and (own <= other or other <= own)


def statements_in(view: View, passage: Passage) -> list[Quote]:
    return [quote for quote in _sentences(view, passage) if is_statement(quote)]


def clauses(passages: Sequence[Passage], view: View) -> list[Clause]:
    """The statements under each heading, marked as one or not."""
    found: list[Clause] = []
    above = None
    for passage in passages:
        if (section := view.element(passage.content, passage.element).section) != above:
            found.append(Clause(" ".join(section[-1:])))
        above = section
        for quote in _sentences(view, passage):
            if not is_statement(quote):
                found += [Clause(quote.text)] * _may_head(quote)
            # A sentence that is cut across passages is in each of them.
            elif not is_lead_in(quote) and all(quote.text != q.text for q in found[-1].statements):
                found[-1].statements.append(quote)
    return [clause for clause in found if clause.statements]


def main_points(clause: Clause, reranker: Reranker) -> list[Quote]:
    """The statement that best answers to its heading, and the first few that have amounts."""
    # What goes on from an unfinished sentence says nothing alone.
    first, *_ = every = clause.statements
    quotes = [first, *(quote for before, quote in pairwise(every) if _is_finished(before))]
    scores = reranker.score(clause.heading, [quote.body for quote in quotes])
    best = max(range(len(quotes)), key=lambda at: scores[at] - _A_PLACE_LATER * at)
    counted = [quote for quote in quotes if has_amount(quote)]
    return list(dict.fromkeys([quotes[best], *counted[:_MOST_AMOUNTS]]))


def has_amount(quote: Quote) -> bool:
    """A clause's own number is none."""
    label = _NUMBERED.match(quote.text)
    return bool(find_quantities(quote.text[label.end() if label else 0 :]))


def under_heading(heading: str, passage: Passage, view: View) -> list[Quote]:
    """A contract's heading often runs into its clause, and is not marked as one."""
    wanted = key_terms(heading)
    if wanted and any(wanted <= key_terms(each) for each in passage.context.split(" > ")[1:]):
        return statements_in(view, passage)
    under, is_open = [], False
    for quote in _sentences(view, passage):
        if is_statement(quote):
            under += [quote] * is_open
        elif _may_head(quote):
            is_open = bool(wanted) and len(related(wanted, key_terms(quote.text))) == len(wanted)
    return under


def is_statement(quote: Quote) -> bool:
    """A letterhead, a signature or a heading has capitals on most of its words, or few words."""
    if quote.passage.kind != "text":
        return bool(quote.passage.columns) and has_figure_cell(quote)
    lettered = [word for word in quote.text.split() if word[0].isalpha()]
    is_running = 2 * sum(word[0].isupper() for word in lettered) <= len(lettered)
    is_stopped = not quote.text[-1].isalnum()
    is_numbered = bool(_NUMBERED.match(quote.text))
    heading_words = _NUMBERED_HEADING_WORDS if is_numbered else _HEADING_WORDS
    terms = key_terms(_NUMBERED.sub("", quote.text, count=1) if is_numbered else quote.text)
    return (
        (is_running or (is_stopped and len(lettered) > heading_words))
        and not _BRACKETED.fullmatch(quote.text)
        and len(terms) >= _LEAST_TERMS - (is_stopped and not is_numbered)
        and size(quote) <= _MOST_TOKENS
    )


def is_lead_in(quote: Quote) -> bool:
    """It is half a sentence, which a model would finish in its own way."""
    return quote.passage.kind == "text" and quote.text.endswith(":")


def has_figure_cell(row: Quote) -> bool:
    """A block of signatures has none, though its addresses have numbers."""
    return any(re.search(r"\d", cell) and cell.count(" ") < 3 for cell in row.text.split("\t"))


def is_numbered_heading(quote: Quote) -> bool:
    is_numbered = quote.passage.kind == "text" and bool(_NUMBERED.match(quote.text))
    return is_numbered and _may_head(quote) and not (is_statement(quote) or has_amount(quote))


def _is_finished(quote: Quote) -> bool:
    return not (quote.text[-1].isalnum() or quote.text[-1] in ",;")


def _may_head(quote: Quote) -> bool:
    return bool(key_terms(quote.text)) and size(quote) <= _MOST_TOKENS


def _sentences(view: View, passage: Passage) -> Iterator[Quote]:
    """A contract's main duty may be one sentence of a page. Its first limbs stand for it."""
    text = view.element(passage.content, passage.element).text
    for quote in statements_of(view, passage):
        start, end = quote.span
        if passage.kind != "text":
            yield quote
        elif TABLE_CAPTION.match(text[text.rfind("\n", 0, start) + 1 : end]):
            continue
        elif sentence_spans(text[start : end + _LOOK_AHEAD])[0][1] <= end - start:
            yield quote if size(quote) <= _MOST_TOKENS else first_limbs(quote, _MOST_TOKENS)
        elif start < passage.span[0]:  # Otherwise the next passage has more of it, from its start.
            yield first_limbs(quote, _MOST_TOKENS)


def first_limbs(quote: Quote, tokens: int) -> Quote:
    """Up to a semicolon, if it has one."""
    while end := quote.text.rfind("; ") + 1:
        quote = replace(quote, span=(quote.span[0], quote.span[0] + end), text=quote.text[:end])
        if size(quote) <= tokens:
            break
    return quote
