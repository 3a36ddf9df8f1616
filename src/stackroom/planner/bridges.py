"""Names, identifiers and defined terms in the evidence that may lead to the rest of the answer."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.retrieval.compression import covered, quotes_of, term_weights
from stackroom.retrieval.subject import is_headed, is_titled
from stackroom.retrieval.view import View
from stackroom.text.names import find_names, names_in
from stackroom.text.terms import key_terms, related, terms

_NEAR_WORDS = 6
_PROBED = 12
_OTHERS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Bridge:
    name: str
    quote: Quote  # Where it was met.
    promise: float  # About 0 to 1.
    documents: frozenset[int] = frozenset()  # That it leads to.
    titled: Passage | None = None  # Of a document whose title is the name.


def find_bridges(
    question: str, followed: Sequence[str], passages: Sequence[Passage], view: View
) -> list[Bridge]:
    """Best first, judged with no model: by where a name stands, and what else mentions it."""
    weights = term_weights(view, key_terms(question))
    held = related(weights, key_terms(" ".join(passage.indexed for passage in passages)))
    missing = {term: weight for term, weight in weights.items() if term not in held}
    known = key_terms(" ".join([question, *followed]))
    met = []
    for age, passage in enumerate(passages):
        for each in _mentions(weights, passage, view):
            if new := key_terms(each.name) - known:
                rarity = min(max(term_weights(view, new).values()) / 4, 1)
                met.append(replace(each, promise=each.promise * rarity * 0.7**age))
    best = {each.name: each for each in sorted(met, key=lambda each: each.promise)}
    likely = sorted(best.values(), key=lambda each: -each.promise)[:_PROBED]
    bridges = [_followed(each, missing, passages, view) for each in likely]
    return sorted((b for b in bridges if b.promise > 0), key=lambda bridge: -bridge.promise)


def is_about(passage: Passage, name: str) -> bool:
    """Whether the name is in the passage's title, headings or opening words."""
    wanted = key_terms(name)
    opening = " ".join(passage.text.split()[: len(wanted) + 2])
    return bool(wanted) and any(wanted <= key_terms(text) for text in (passage.context, opening))


def _means_the_same(name: str, source: Passage, other: Passage, view: View) -> bool:
    """Each lease has a "Tenant" of its own, so a role leads only to documents of the same deal.

    Those name the role's holder, or a number that stands with the definition.
    """
    before, *defined = re.split(rf"""\(the ["“]?{re.escape(name)}["”]?\)""", source.text)
    if defined and name.isalpha() and (holders := find_names(before)):
        holder = sorted(terms(holders[-1]), key=view.store.lexical.frequency)[:1]
        codes = [terms(each) for each in find_names(source.text) if re.search(r"-\d", each)]
        return any(view.holds(other.content, sign) for sign in (holder, *codes) if sign)
    return True


def _mentions(weights: Mapping[str, float], passage: Passage, view: View) -> Iterator[Bridge]:
    section = view.element(passage.content, passage.element).section
    subject = key_terms(passage.title)
    for quote in quotes_of(view, passage):
        text = quote.text
        for name in names_in(text) if text not in section else ():
            before, _, after = text.partition(name)
            if not before and after.startswith((".", ":")):  # Its own label, as "Figure 1."
                continue
            near = " ".join([*before.split()[-_NEAR_WORDS:], *after.split()[: _NEAR_WORDS // 2]])
            beside = bool(related(weights.keys() - subject, key_terms(near)))
            score = 0.25 + 0.6 * covered(weights, text) + 0.3 * beside
            # One capitalised word before a noun, as in "a Danish firm", mostly just describes it.
            following = after.split()[:1] if after.startswith(" ") else []
            if name.isalpha() and following and re.search(r"\b(?:an?|by|of) $", before):
                score *= 0.4 if following[0].islower() and key_terms(following[0]) else 1
            score *= 0.4 if key_terms(name) <= subject else 1
            yield Bridge(name=name, quote=quote, promise=score)


def _followed(
    bridge: Bridge, missing: Mapping[str, float], known: Sequence[Passage], view: View
) -> Bridge:
    """Weighed by how much the other passages that mention the name have to offer."""
    name = bridge.name
    wanted = LexicalQuery(
        required=tuple((term,) for term in sorted(key_terms(name))),
        optional=(tuple(terms(name)), *((term,) for term in missing)),
        contents=view.contents,
    )
    found = view.store.passages.get(id for id, _ in view.store.lexical.search(wanted, _OTHERS))
    others = [
        other
        for other in found.values()
        if other not in known and _means_the_same(name, bridge.quote.passage, other, view)
    ]
    seen = {passage.content for passage in known}
    offers = [
        0.3
        + 0.25 * (other.content not in seen and is_about(other, name))
        + 0.25 * (other.content not in seen and is_headed(other, name))
        + 0.5 * covered(missing, other.indexed)
        for other in others
    ]
    # One word that many passages have and none is about, as "French", leads anywhere.
    is_vague = name.isalpha() and len(others) + len(known) >= _OTHERS
    is_vague = is_vague and not any(is_headed(other, name) for other in others)
    reach = 0.0 if is_vague or _is_ordinary(name, others) else max(offers, default=0.0)
    documents = frozenset(other.content for other in others)
    own = [other for other in others if other.content not in seen and is_titled(other, name)]
    titled = max(own, key=lambda other: covered(missing, other.indexed), default=None)
    return replace(bridge, promise=bridge.promise * reach, documents=documents, titled=titled)


def _is_ordinary(name: str, others: Collection[Passage]) -> bool:
    """A word that has a capital only where it opens a sentence or a heading is no name."""
    if not name.isalpha() or name.isupper():
        return False
    capitalised = re.compile(rf"[a-z,:(\t] ?{name}\b|{name}(?:$| [A-Z]|\t)")
    as_a_name = any(capitalised.search(f"{other.title}\t{other.text}") for other in others)
    as_a_word = sum(name.lower() in other.text.split() for other in others)
    return not as_a_name or as_a_word > len(others) / 4
