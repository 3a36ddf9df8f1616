"""Names, identifiers and defined terms in the evidence that may lead to the rest of the answer."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.terms import key_terms, related, terms
from stackroom.index.lexical import LexicalQuery
from stackroom.planner.chain import Chain, Finding
from stackroom.retrieval.compression import quotes_of, term_weights
from stackroom.retrieval.view import View

_NEAR_WORDS = 6
_PROBED = 12
_MONTH = re.compile(
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sept?(?:ember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)(?: \d+)?"
)


@dataclass(frozen=True, slots=True)
class Bridge:
    name: str
    promise: float  # About 0 to 1.


def find_bridges(chain: Chain, view: View) -> list[Bridge]:
    """Best first, judged with no model: by where a name stands, and what else mentions it."""
    followed = [finding.action.bridge or "" for finding in chain.findings]
    known = key_terms(" ".join([chain.question, *followed]))
    standing: dict[str, float] = {}
    for age, finding in enumerate(reversed(chain.findings)):
        for name, score in _mentions(chain, finding, view):
            new = key_terms(name) - known
            if new and not _MONTH.fullmatch(name):
                rarity = min(max(term_weights(view, new).values()) / 4, 1)
                standing[name] = max(standing.get(name, 0), score * rarity * 0.7**age)
    likely = sorted(standing, key=lambda name: -standing[name])[:_PROBED]
    bridges = [Bridge(name, standing[name] * _reach(chain, name, view)) for name in likely]
    return sorted((b for b in bridges if b.promise > 0), key=lambda bridge: -bridge.promise)


def is_about(passage: Passage, name: str) -> bool:
    """Whether the name is in the passage's title, headings or opening words."""
    wanted = key_terms(name)
    opening = " ".join(passage.text.split()[: len(wanted) + 2])
    return bool(wanted) and any(wanted <= key_terms(text) for text in (passage.context, opening))


def means_the_same(name: str, chain: Chain, passage: Passage, view: View) -> bool:
    """Each lease has a "Tenant" of its own, so a role leads only to documents of the same deal.

    Those name the role's holder, or a number that stands with the definition.
    """
    definition = re.compile(rf"""\(the ["“]?{re.escape(name)}["”]?\)""")
    for source in (finding.passage for finding in chain.findings):
        before, *defined = definition.split(source.text)
        if defined and name.isalpha() and (holders := find_names(before)):
            holder = sorted(terms(holders[-1]), key=view.store.lexical.frequency)[:1]
            codes = [terms(each) for each in find_names(source.text) if re.search(r"-\d", each)]
            return any(view.holds(passage.content, sign) for sign in (holder, *codes) if sign)
    return True


def is_headed(passage: Passage, name: str) -> bool:
    """Whether the name is most of the title or of one of the headings."""
    wanted = key_terms(name)
    headings = map(key_terms, passage.context.split(" > "))
    return any(len(wanted & heading) > 0.6 * len(wanted | heading) for heading in headings)


def _mentions(chain: Chain, finding: Finding, view: View) -> list[tuple[str, float]]:
    found = []
    section = view.element(finding.passage.content, finding.passage.element).section
    subject = key_terms(finding.passage.title)
    for quote in quotes_of(view, finding.passage):
        text = quote.text
        if text in section:
            continue
        for name in find_names(text):
            before, _, after = text.partition(name)
            if not before and after.startswith((".", ":")):  # Its own label, as "Figure 1."
                continue
            near = " ".join([*before.split()[-_NEAR_WORDS:], *after.split()[: _NEAR_WORDS // 2]])
            beside = bool(related(chain.weights.keys() - subject, key_terms(near)))
            score = 0.25 + 0.6 * chain.share(text) + 0.3 * beside
            # One capitalised word before a noun, as in "a Danish firm", mostly just describes it.
            following = after.split()[:1] if after.startswith(" ") else []
            if name.isalpha() and following and re.search(r"\b(?:an?|by|of) $", before):
                score *= 0.4 if following[0].islower() and key_terms(following[0]) else 1
            found.append((name, score * (0.4 if key_terms(name) <= subject else 1)))
    return found


def _reach(chain: Chain, name: str, view: View) -> float:
    """How much the other passages that mention the name have to offer."""
    wanted = LexicalQuery(
        required=tuple((term,) for term in sorted(key_terms(name))),
        optional=(tuple(terms(name)), *((term,) for term in chain.missing)),
        contents=view.contents,
    )
    ids = {id for id, _ in view.store.lexical.search(wanted, 8)} - chain.key[1]
    others = view.store.passages.get(ids).values()
    seen = {finding.passage.content for finding in chain.findings}
    lacking = sum(chain.missing.values()) or 1
    offers = [
        0.3
        + 0.25 * (passage.content not in seen and is_about(passage, name))
        + 0.25 * (passage.content not in seen and is_headed(passage, name))
        + 0.5
        * sum(chain.missing[term] for term in related(chain.missing, key_terms(passage.indexed)))
        / lacking
        for passage in others
    ]
    return 0.0 if _is_ordinary(name, others) else max(offers, default=0.0)


def _is_ordinary(name: str, others: Collection[Passage]) -> bool:
    """A word that has a capital only where it opens a sentence or a heading is no name."""
    if not name.isalpha() or name.isupper():
        return False
    capitalised = re.compile(rf"[a-z,:(\t] ?{name}\b|{name}(?:$| [A-Z]|\t)")
    as_a_name = any(capitalised.search(f"{other.title}\t{other.text}") for other in others)
    as_a_word = sum(name.lower() in other.text.split() for other in others)
    return not as_a_name or as_a_word > len(others) / 4
