"""An outline drawn from the passages that were found: code groups them, and each group is named."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from stackroom.core.passages import Passage
from stackroom.core.terms import holds_phrase, key_terms
from stackroom.models.roles import Chat
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.view import View
from stackroom.writer.compose import prompt
from stackroom.writer.prose import statements

SUMMARY = "Summary"
FINDINGS = "Findings"

_ALIKE = 0.24  # Cosine of weighted terms, at which two groups are on one subject.
_SAME_HEADING = 0.3
_OTHER_HEADING = 0.1
_LEAST_STATEMENTS = 2
_SHOWN_WORDS = 70
_HEADING_TOKENS = 14
_HEADING_WORDS = 9
_UNNAMED = "Further findings"
_NUMBERING = re.compile(
    r"^(?:(?:note|item|part|section|chapter|article)\s+[\dIVX]+[A-Z]?|\d+(?:\.\d+)*|[A-Z]\.)[\s.:)–—-]+",
    re.IGNORECASE,
)
_LINKS = frozenset({"among", "against", "across", "within", "without", "upon", "including"})
_SUMMARIES = key_terms("summary executive abstract")
_GENERAL = _SUMMARIES | key_terms(
    "introduction overview background general notes contents additional further considerations"
)
_WHOLE_TOPIC = _GENERAL | key_terms("main key findings results conclusions discussion")


@dataclass(frozen=True, slots=True)
class Part:
    heading: str
    passages: tuple[Passage, ...] = ()  # What the survey found for it; none for a user's heading.

    @property
    def is_whole_topic(self) -> bool:
        """As a user's "Background" is, which says nothing of what to look for."""
        return not self.passages and key_terms(self.heading) <= _WHOLE_TOPIC


def is_summary(heading: str) -> bool:
    return bool(key_terms(heading)) and key_terms(heading) <= _SUMMARIES


def is_question(heading: str) -> bool:
    return heading.endswith(("?", "？"))


def draft_outline(
    topic: str, standings: Mapping[Passage, float], most: int, view: View, chat: Chat
) -> list[Part]:
    groups = _grouped(list(standings), topic, view)
    full = [g for g in groups if sum(len(statements(view, p)) for p in g) >= _LEAST_STATEMENTS]
    best = sorted(full or groups, key=lambda g: -max(map(standings.__getitem__, g)) - len(g))[:most]
    # A document's own order tells its story, so the best document's parts lead, in that order.
    contents = list(dict.fromkeys(passage.content for passage in standings))
    best.sort(key=lambda group: min((contents.index(p.content), p.order) for p in group))
    named: dict[str, list[Passage]] = {}
    for group in best:
        named.setdefault(_heading(group, view, chat), []).extend(group)
    if list(named) == [_UNNAMED]:
        named = {FINDINGS: named[_UNNAMED]}
    last = sorted(named, key=lambda heading: heading == _UNNAMED)
    return [Part(heading, tuple(named[heading])) for heading in last]


def _grouped(passages: Sequence[Passage], topic: str, view: View) -> list[list[Passage]]:
    """Average-linkage clustering. The topic's own words tell no group from another."""
    vectors = {passage: _vector(passage, key_terms(topic), view) for passage in passages}
    headings = {
        passage: key_terms(_own_heading(passage, view)) - key_terms(topic) for passage in passages
    }

    def likeness(one: Passage, other: Passage) -> float:
        cosine = sum(value * vectors[other].get(term, 0) for term, value in vectors[one].items())
        shared = len(headings[one] & headings[other]) / (len(headings[one] | headings[other]) or 1)
        is_parted = headings[one] and headings[other] and shared < 0.5
        return cosine + (-_OTHER_HEADING if is_parted else _SAME_HEADING * shared)

    alike = {frozenset(pair): likeness(*pair) for pair in combinations(passages, 2)}

    def linkage(pair: tuple[list[Passage], list[Passage]]) -> float:
        total = sum(alike[frozenset((one, other))] for one in pair[0] for other in pair[1])
        return total / (len(pair[0]) * len(pair[1]))

    groups = [[passage] for passage in passages]
    while len(groups) > 1 and linkage(pair := max(combinations(groups, 2), key=linkage)) >= _ALIKE:
        groups.remove(pair[1])
        pair[0].extend(pair[1])
    return groups


def _vector(passage: Passage, ignored: set[str], view: View) -> dict[str, float]:
    weights = term_weights(view, key_terms(passage.text) - ignored)
    length = math.hypot(*weights.values()) or 1
    return {term: weight / length for term, weight in weights.items()}


def _heading(group: Sequence[Passage], view: View, chat: Chat) -> str:
    """The sources' own where they have one; else the model's, if it uses only their words."""
    own = Counter(filter(None, (_own_heading(passage, view) for passage in group)))
    if own.total() * 3 >= len(group):
        return max(own, key=lambda heading: (own[heading], -len(heading)))
    opening = (quote.text for passage in group for quote in statements(view, passage)[:3])
    shown = " ".join(" ".join(opening).split()[:_SHOWN_WORDS])
    messages = prompt("heading", [shown])
    if chat.room(messages) >= _HEADING_TOKENS:
        reply = chat.complete(messages, max_tokens=_HEADING_TOKENS, grammar=_grammar(shown))
        heading = reply.text.strip()
        if reply.finished and _is_fair(heading, shown):
            return heading[0].upper() + heading[1:]
    return next(iter(own), None) or _shared_title(group) or _UNNAMED


def _shared_title(group: Sequence[Passage]) -> str:
    """One whose words most of the others have, as a reply has those of its mail's subject."""
    titles = [passage.title.rstrip(".") for passage in group]
    for title in sorted(titles, key=len):
        sharing = sum(key_terms(title) <= key_terms(other) for other in titles)
        if 2 * sharing > len(titles) and 0 < len(title.split()) <= 2 * _HEADING_WORDS:
            return title
    return ""


def _grammar(text: str) -> str:
    """A few of the text's own words. The last is one that ends a phrase there, as a noun does."""
    tokens = re.findall(r"\w+(?:[-'’&]\w+)*|[^\w\s]", f"{text} .")
    usable = [pair for pair in pairwise(tokens) if key_terms(pair[0]) and pair[0] not in _LINKS]
    closing = [word for word, after in usable if not key_terms(after) or after.endswith("ed")]

    def any_of(words: Sequence[str]) -> str:
        forms = (form for word in words for form in (word, word[0].upper() + word[1:]))
        return " | ".join(f'"{form}"' for form in dict.fromkeys(forms)) or f'"{_UNNAMED}"'

    return f"""
root ::= (word " " (("of" | "and" | "in" | "on" | "for") " " "the "?)?){{0,4}} last
word ::= {any_of([word for word, _ in usable])}
last ::= {any_of([word for word in closing if not word.endswith("ed")])}
"""


def _is_fair(heading: str, text: str) -> bool:
    """It is made of the text's own phrases, and says nothing twice."""
    plain = re.fullmatch(r"[\w ,'’&-]+", heading) and 2 <= len(heading.split()) <= _HEADING_WORDS
    phrases = re.split(r" (?:of|and|in|on|for) (?:the )?", heading)
    repeats = sum(len(key_terms(phrase)) for phrase in phrases) > len(key_terms(heading))
    is_own = all(holds_phrase(text, phrase) for phrase in phrases)
    return bool(plain) and is_own and not repeats and not _is_general(heading)


def _own_heading(passage: Passage, view: View) -> str:
    section = view.element(passage.content, passage.element).section
    heading = _NUMBERING.sub("", section[-1]).strip(" .:") if section else ""
    heading = heading.capitalize() if heading.isupper() else heading
    usable = len(heading.split()) <= _HEADING_WORDS and heading != passage.title
    return heading if usable and not _is_general(heading) else ""


def _is_general(heading: str) -> bool:
    """Whether it could stand over anything."""
    return key_terms(heading) <= _GENERAL
