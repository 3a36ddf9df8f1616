"""The documents that mention what a question names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import LexicalQuery, Phrase
from stackroom.index.marks import Field, marks_in
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.scope import Scope, is_period
from stackroom.retrieval.view import View
from stackroom.text.names import names_in
from stackroom.text.terms import holds_phrase, key_terms, stem, terms, words

_MOST_MENTIONS = 2_000  # A name in more passages picks out only the documents that it heads.
_SAMPLED = 12
_LONGEST_NAME = 3  # Words.
_FEW_DOCUMENTS = 3
_MOST_OF_A_NAME = 0.6  # Of its weight: "Tessel" for "Tessel Labs Inc.", but not "Labs Inc.".
_MISSPELT = 0.85


@dataclass(frozen=True, slots=True)
class Subject:
    holders: Mapping[str, frozenset[int]] = field(default_factory=dict)  # Most particular first.
    absent: tuple[str, ...] = ()  # Names that no document has.
    # Documents with a name in their own name, title or opening: all of each is about it.
    headed: Mapping[str, frozenset[int]] = field(default_factory=dict)

    @property
    def documents(self) -> frozenset[int] | None:
        """Those with the most particular name, and with as many of the others as can be had."""
        found: frozenset[int] | None = None
        for name, contents in self.holders.items():
            if found is None:
                found = contents
            elif self.headed.get(name) or not _is_initials(name):  # Else a term, such as VAT.
                found = found & contents or found
        return found

    def scope(self, query: str) -> Scope | None:
        """Within a contract, its party's name says nothing of which clause is wanted."""
        rest, favoured = query, set[int]()
        for at, (name, contents) in enumerate(self.headed.items()):
            # A term such as "EPS" opens a few of the many documents that use it.
            is_term = (at or _is_initials(name)) and 2 * len(contents) < len(self.holders[name])
            if not is_term and (own := contents & (self.documents or frozenset())):
                rest = re.sub(rf"(?<!\w){re.escape(name)}(?:['’]s)?(?!\w)", "", rest, flags=re.I)
                favoured = favoured & own or favoured or set(own)
        if not favoured or not key_terms(rest):
            return None
        return Scope(preference=dict.fromkeys(favoured, 1.0), rest=" ".join(rest.split()))

    def is_about(self, content: int) -> bool:
        return not self.holders or content in next(iter(self.holders.values()))

    def names_in(self, content: int) -> list[str]:
        return [name for name, contents in self.holders.items() if content in contents]


def find_subject(names: Iterable[str], view: View) -> Subject:
    """Bare numbers, periods and ordinary words are no names, whoever listed them."""
    holders, absent, shouted = {}, [], set()
    for name in names:
        if not any(map(str.isalpha, name)) or is_period(name) or not key_terms(name):
            continue
        files = {each.content for each in view.store.ledger.names_like(name) if "." in name}
        if files := set(filter(view.allows, files)):
            holders[name] = frozenset(files)
            continue
        mentions = _mentions(name, view)
        if _is_initials(name) and any(name.title() in each.text.split() for each in mentions):
            shouted.add(name)  # It is typed in capitals, but is a word.
        # The same words in lower case are not the name, if any document has it with capitals.
        proper = [
            passage
            for passage in mentions
            if name.lower() not in passage.text or _has_capitals(name, passage)
        ]
        contents = {passage.content for passage in proper or mentions} | _marked(name, view, "name")
        if not contents:
            # A long run of capitals, all of known words, is a heading in the user's own order.
            is_known = all(map(view.store.lexical.frequency, key_terms(name)))
            absent += [name] * (len(name.split()) <= _LONGEST_NAME or not is_known)
        elif len(mentions) == _MOST_MENTIONS:  # As a long report's title is, in each passage.
            if own := _marked(name, view, "name", "title", "opening"):
                holders[name] = frozenset(own)
        elif not _is_ordinary(name, mentions[:_SAMPLED]):
            holders[name] = frozenset(contents)
    titled = {n: held & _marked(n, view, "name", "title") for n, held in holders.items()}
    # A report that has one of the names in its title is not about a term on its first page.
    taken = frozenset[int]().union(*titled.values())
    headed = {
        n: titled[n] | (held & _marked(n, view, "name", "title", "opening") - taken)
        for n, held in holders.items()
    }

    def particularity(name: str) -> tuple[bool, bool, bool, int, int]:
        """Initials, as NDA, may stand for what other documents spell out."""
        is_initials = _is_initials(name) and name not in shouted
        is_term = is_initials and not headed[name]
        is_in_passing = 2 * len(titled[name]) <= len(holders[name])
        return is_initials, is_term, is_in_passing, len(holders[name]), -len(name)

    order = sorted(holders, key=particularity)
    return Subject({n: holders[n] for n in order}, tuple(absent), {n: headed[n] for n in order})


def _is_initials(name: str) -> bool:
    return name.replace("&", "").isalpha() and name.isupper()


def with_uncapitalised(names: Sequence[str], question: str, view: View) -> tuple[str, ...]:
    """And the names that only the library can tell. They replace a padded one, as "tessel nda"."""
    found = _uncapitalised(question, view)

    def is_padded(name: str) -> bool:
        is_known = all(map(view.store.lexical.frequency, key_terms(name)))
        has_one = name.islower() and any(holds_phrase(name, each) for each in found)
        return has_one and is_known and not _mentions(name, view)

    kept = [name for name in names if not is_padded(name)]
    known = key_terms(" ".join(kept))
    return (*kept, *(word for word in found if key_terms(word) - known))


def _uncapitalised(question: str, view: View) -> list[str]:
    """Words typed in lower case that a few documents open with, and write only as names."""
    found = []
    for word in dict.fromkeys(re.findall(r"(?<![\w.-])[a-z]{3,}(?![\w-]|\.\w)", question)):
        may_name = key_terms(word) and names_in(word.title())  # A month does not.
        if may_name and 0 < len(_marked(word, view, "title", "opening")) <= _FEW_DOCUMENTS:
            text = "\n".join(passage.text for passage in _mentions(word, view))
            spelt = re.findall(rf"(?<![\w@./]){stem(word)}\w*(?![@.]\w)", text, re.IGNORECASE)
            within = re.search(rf"(?:[a-z,)]| [A-Z]\.) (?!{word})(?i:{word})\b", text)
            if within and not any(map(str.islower, spelt)):
                pairs = re.findall(rf"(?=\b(\w+ {word}|{word} \w+)\b)", question)
                found.append(next((pair for pair in pairs if _is_a_name(pair, text)), word))
    return list(dict.fromkeys(found))


def _is_a_name(typed: str, text: str) -> bool:
    """So "north quay" is one name, though "north" is an ordinary word too."""
    return all(map(key_terms, typed.split())) and typed.title() in text and typed not in text


def is_headed(passage: Passage, name: str) -> bool:
    """Whether the name is most of the title or of one of the headings."""
    return any(_is_most_of(heading, name) for heading in _headings(passage))


def is_titled(passage: Passage, name: str) -> bool:
    return _is_most_of(_headings(passage)[0], name)


def _headings(passage: Passage) -> list[str]:
    """A passage that opens with its document's title has no context."""
    own = passage.text.partition("\n")[0] if passage.kind == "text" and "\n" in passage.text else ""
    return (passage.context or own).split(" > ")


def _is_most_of(heading: str, name: str) -> bool:
    wanted, held = key_terms(name), key_terms(heading)
    return len(wanted & held) > 0.6 * len(wanted | held)


def respelt(name: str, passages: Sequence[Passage]) -> str:
    """As these passages spell it, where it is a slip of the keyboard or their words' initials."""
    text = "\n".join(passage.indexed for passage in passages)
    if name.isalpha() and len(name) > 2:
        initials = r"[- ]".join(rf"{letter}[^\W\d]+" for letter in name)
        if (long := re.search(rf"\b{initials}", text, re.IGNORECASE)) and long[0][0].isupper():
            return long[0]
    # "COVER" is no slip for "over".
    alike = text if name.islower() else " ".join(names_in(text))
    known = {word for word in words(alike) if word.isalpha()}
    return " ".join(
        next(iter(get_close_matches(word, sorted(known), 1, _MISSPELT)), word)
        for word in words(name)
    )


def _mentions(name: str, view: View) -> list[Passage]:
    """Of the name as a phrase; failing that, of its words; failing that, of its rarest ones."""
    weights = term_weights(view, key_terms(name))
    rarest = sorted(weights, key=lambda term: -weights[term])
    held = [term for term in rarest if view.store.lexical.frequency(term)]
    tries: list[tuple[Phrase, ...]] = [(tuple(terms(name)),)]
    for count in range(len(held), 0, -1):
        if sum(weights[term] for term in held[:count]) >= _MOST_OF_A_NAME * sum(weights.values()):
            tries.append(tuple((term,) for term in held[:count]))
    is_code = any(map(str.isdigit, name)) and len(name.split()) == 1
    for required in tries[:1] if is_code else tries:
        query = LexicalQuery(required=required, contents=view.contents)
        if ids := [id for id, _ in view.store.lexical.search(query, _MOST_MENTIONS)]:
            return [p for p in view.store.passages.get(ids).values() if view.names(p.content)]
    return []


def _marked(name: str, view: View, *fields: Field) -> set[int]:
    wanted = marks_in(name)
    marks = view.store.marks.find(wanted, fields)
    held = [{mark.content for mark in marks if mark.term == term} for term in wanted]
    return set(filter(view.allows, set.intersection(*held))) if held else set()


def _has_capitals(name: str, passage: Passage) -> bool:
    return passage.indexed.lower().count(name.lower()) > passage.indexed.count(name.lower())


def _is_ordinary(name: str, mentions: Sequence[Passage]) -> bool:
    """Whether the documents mostly write all its words in lower case."""
    wanted = key_terms(name)
    found = [word for p in mentions for word in re.findall(r"(?<![\w@./])\w+", p.text)]
    own = [word for word in found if stem(word.lower()) in wanted]
    lower = [word for word in own if word.islower()]
    return 2 * len(lower) > len(own) and wanted <= {stem(word) for word in lower}
