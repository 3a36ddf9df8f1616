"""What the words of contracts and accounts mean, which small models do not know."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from stackroom.core.terms import key_terms, stem, terms, words

_NEAR = 3  # Words.
# "A change in its ultimate ownership" is a change in ownership.
_FILLERS = frozenset(
    terms("the its their any ultimate beneficial effective majority direct indirect")
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sought:
    names: tuple[str, ...]
    effects: tuple[str, ...]  # Statements, any of which the wanted sentence entails.
    cues: frozenset[str]  # Words that it is likely to have.
    not_of: frozenset[str] = frozenset()
    needs_cue: bool = False  # The cues are full enough to pass over a sentence that has none.
    contingent: bool = False  # It says what follows from some event.
    binding: bool = True  # A mere mention of it does not count.

    def cues_in(self, text: str) -> int:
        """But for those said of the wrong thing: a vessel's sale is not a change of control."""
        said = words(text)
        cues, wrong = set(map(stem, self.cues)), set(map(stem, self.not_of))
        return sum(
            stem(word) in cues
            and (word in self.cues or not word.endswith("er"))  # A purchaser is no purchase.
            and wrong.isdisjoint(map(stem, said[max(at - _NEAR, 0) : at + _NEAR + 1]))
            for at, word in enumerate(said)
        )

    def name_in(self, text: str) -> str:
        """The first of its names that the text has, or ""."""
        said = spelt(text)
        return next((name for name in self.names if spelt(name) in said), "")


def spelt(text: str) -> str:
    """Such that one text holds a phrase of another's just where it holds that string."""
    said = terms(text)
    return f" {' '.join([term for term in said if term not in _FILLERS] or said)} "


def known_clause(name: str) -> Sought | None:
    return next(
        (kind for kind in _clauses() if key_terms(name) in map(key_terms, kind.names)), None
    )


def cues_for(text: str) -> frozenset[str]:
    """Those of the clauses that it names in passing."""
    return frozenset(cue for kind in _clauses() if kind.name_in(text) for cue in kind.cues)


def other_words(question: str) -> list[str]:
    """The question's terms of art in other words, to search by."""
    effects = [effect for kind in _clauses() if kind.name_in(question) for effect in kind.effects]
    return [*effects, *(", ".join(said) for _, said in synonyms_in(question))]


@cache
def synonyms_in(question: str) -> list[tuple[set[str], list[str]]]:
    """The terms of the question that a document may put otherwise, each with the other ways."""
    asked = f" {' '.join(terms(question))} "
    found = (
        ([word for word in group["asked"] if f" {' '.join(terms(word))} " in asked], group)
        for group in _glossary()["synonyms"]
    )
    return [
        (key_terms(" ".join(used)), [*group["asked"], *group.get("said", ())])
        for used, group in found
        if used
    ]


@cache
def _clauses() -> list[Sought]:
    return [
        Sought(
            names=tuple(clause["names"]),
            effects=tuple(clause["effects"]),
            cues=frozenset(clause["cues"].split()),
            not_of=frozenset(clause.get("not_of", "").split()),
            contingent=clause.get("contingent", False),
            needs_cue=clause.get("needs_cue", False),
        )
        for clause in _glossary()["clause"]
    ]


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "glossary.toml").read_text(encoding="utf-8"))
