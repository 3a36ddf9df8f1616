"""Whether two documents are about one matter, as far as their openings tell."""

import re

from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.scope import is_period
from stackroom.retrieval.view import View
from stackroom.text.dates import find_dates
from stackroom.text.names import find_names, names_in
from stackroom.text.terms import key_terms, terms

_HEAD = 3  # Passages.
_HEAD_CHARACTERS = 600
_SERIAL = re.compile(r"\d{3}")  # Which a form's or an exhibit's number, shared by many, lacks.
_ALIKE = 0.35  # The share of two texts' terms that both have.
_MOSTLY = 0.5
_BODY = 20  # Passages.
_OF_ONE_KIND = 0.18  # As _ALIKE. Contracts of one kind share more, however they are drafted.


def opening(content: int, view: View, passages: int = _HEAD) -> str:
    ((first, last),) = view.store.passages.ranges_in([content])
    head = view.store.passages.get(range(first, min(first + passages, last + 1)))
    return "\n".join(head[id].text for id in sorted(head))


def cites(content: int, original: int, view: View) -> bool:
    """An amendment may name its contract by nothing but the number at its head."""
    pieces = " ".join(find_names(opening(original, view))).split()
    codes = (p for p in pieces if _SERIAL.search(p) and not p.isdigit())
    return any(not is_period(code) and view.holds(content, terms(code)) for code in codes)


def are_alike(one: str, other: str, share: float = _ALIKE) -> bool:
    first, second = key_terms(one), key_terms(other)
    return len(first & second) >= share * len(first | second)


def share_a_subject(one: int, other: int, view: View) -> bool:
    """As a firm's accounts and a report made for it do: of two kinds, they open with one name."""
    heads = [opening(content, view)[:_HEAD_CHARACTERS] for content in (one, other)]
    names = [{name for name in names_in(head) if " " in name} for head in heads]
    if names[0].isdisjoint(names[1]):
        return False
    return not are_alike(opening(one, view, _BODY), opening(other, view, _BODY), _OF_ONE_KIND)


def are_separate(one: int, other: int, view: View) -> bool:
    """As two firms' reports are, or two contracts on one form.

    Each opens with a name that the other lacks, and either they open alike or most names are so.
    """
    # Mails on one matter have different senders.
    has_mail = any(view.store.contents.description(c).date_from == "header" for c in (one, other))
    if has_mail or cites(one, other, view) or cites(other, one, view):
        return False
    if share_a_subject(one, other, view):
        return False
    heads = [opening(content, view)[:_HEAD_CHARACTERS] for content in (one, other)]
    lacking = [_share_lacking(heads[0], other, view), _share_lacking(heads[1], one, view)]
    return min(lacking) > (0 if are_alike(heads[0], heads[1]) else _MOSTLY)


def _share_lacking(head: str, content: int, view: View) -> float:
    """Of the words in its names, the rare ones counting most."""
    for date in find_dates(head):
        head = head.replace(date.text, "")
    named = (name for name in names_in(head) if " " in name or not head.startswith(name))
    weights = term_weights(view, {t for t in key_terms(" ".join(named)) if not t[0].isdigit()})
    lacking = (weight for term, weight in weights.items() if not view.holds(content, [term]))
    return sum(lacking) / (sum(weights.values()) or 1)
