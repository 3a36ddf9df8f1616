"""A paragraph of a report, written from the quotes that were chosen for it."""

from collections.abc import Iterator, Sequence

from stackroom.core.quotes import Quote
from stackroom.models.roles import Models
from stackroom.retrieval.view import View
from stackroom.writer.checking import passing, rewritten
from stackroom.writer.claims import Paragraph, in_order, quoted
from stackroom.writer.compose import compose
from stackroom.writer.fidelity import told_by
from stackroom.writer.prose import is_sentence, leans_back
from stackroom.writer.voice import in_third_person

_QUOTES_AT_ONCE = 3


def write_paragraph(quotes: Sequence[Quote], view: View, models: Models) -> Paragraph:
    return [claim for run in _runs(quotes) for claim in _write(run, view, models)]


def _runs(quotes: Sequence[Quote]) -> Iterator[Sequence[Quote]]:
    """Short, for a small model's sake. Where it can, a pronoun stays with what it stands for."""
    while quotes:
        ends = range(min(len(quotes), _QUOTES_AT_ONCE), 0, -1)
        end = next((e for e in ends if e == len(quotes) or not leans_back(quotes[e])), ends[0])
        yield quotes[:end]
        quotes = quotes[end:]


def _write(quotes: Sequence[Quote], view: View, models: Models) -> Paragraph:
    if not any(map(is_sentence, quotes)):
        return list(map(quoted, quotes))
    shown = {quote: in_third_person(quote, view) for quote in quotes}
    drafts = compose(models.chat, "restate", list(shown.values()))
    claims: Paragraph = []
    told: set[Quote] = set()
    for claim in passing(drafts, shown, models.verifier, told_by):
        own = told_by(claim.text, claim.quotes, models.verifier)
        if claim.origin == "written" and told.isdisjoint(own):
            claims.append(claim)
            told.update(own)
    claims += [rewritten(quote, shown[quote], models) for quote in quotes if quote not in told]
    return in_order(claims, quotes)
