"""Yes or no to a statement, such as "Is the licence exclusive?". Silence is neither."""

from collections.abc import Sequence

from stackroom.batch.grid.dossier import NOT_FOUND, Dossier, Result
from stackroom.batch.grid.phrasing import affirmed
from stackroom.batch.grid.shortlist import shortlist
from stackroom.core.quotes import Quote
from stackroom.core.terms import words

_LIKELY = 0.5
_SURE = 0.9


def verdict(holds: bool, quotes: Sequence[Quote]) -> Result:
    answer = "yes" if holds else "no"
    return Result(status="answered", answer=answer, value=holds, quotes=tuple(quotes))


def last_word(dossier: Dossier, question: str, quotes: Sequence[Quote]) -> bool | None:
    evidence = [quote.in_context for quote in quotes]
    return _as_verdict(dossier.models.final_reader.read(question, evidence).answer)


def decide(dossier: Dossier, question: str) -> Result:
    quotes = list(shortlist(dossier, question))
    said = {quote: _says(dossier, question, quote) for quote in quotes}
    yes, no = ([quote for quote in quotes if said[quote] is side] for side in (True, False))
    if dossier.has_final_reader:
        holds = last_word(dossier, question, quotes)
        return NOT_FOUND if holds is None else verdict(holds, (yes if holds else no) or quotes)
    if yes and no:
        reason = "The document says both yes and no."
        return Result(status="conflict", reason=reason, quotes=(yes[0], no[0]))
    return verdict(bool(yes), yes or no) if yes or no else NOT_FOUND


def _says(dossier: Dossier, question: str, quote: Quote) -> bool | None:
    models, evidence = dossier.models, [quote.in_context]
    if models.verifier.support(affirmed(question), evidence) >= _LIKELY:
        return True
    # Either model alone too readily says no to a text that is silent.
    is_denied = models.verifier.support(affirmed(question, negated=True), evidence) >= _SURE
    if is_denied and _as_verdict(models.reader.read(question, evidence).answer) is False:
        return False
    return None


def _as_verdict(answer: str | None) -> bool | None:
    return {"yes": True, "no": False}.get(next(iter(words(answer or "")), ""))
