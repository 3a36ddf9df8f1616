"""The opening sentence by which an instrument dates itself: "This Lease is made on 3 May 2021"."""

import re
from collections.abc import Iterable

from stackroom.documents.metadata.lines import Line
from stackroom.text.dates import Date, find_dates
from stackroom.text.sentences import sentence_spans

_LONGEST = 1_500  # Characters: the parties may all come before the date.
_MADE = r"made|entered(?: into)?|executed|dated|signed|concluded"
_VERB = rf"(?:{_MADE}|effective)"
_LINK = r"(?:and|but|is|as|of|on|from|this|the|with effect|to be|\w*day|date)"
_IS = r"(?:is|has been|shall be(?:come)?|will be(?:come)?)(?: hereby| being)?"
_FLAGS = re.IGNORECASE
# A title may run into the sentence, where a page has no paragraphs.
_THIS = re.compile(r"(?:(?:[^a-z ]\S*|and|of|\S+\.[a-z]{3}) +){0,40}?(?:This|THIS) ")
_NAMED = re.compile(rf"(?=[A-Z].{{0,200}}?\b(?i:{_MADE})\b.*\b(?i:between|among))(The )?")
_SAYS_SO = re.compile(rf".{{0,300}}?\b{_VERB}\b", _FLAGS)
_CUE = re.compile(rf"\b(?P<is>{_IS} )?{_VERB}(?:[ ,]+(?:{_VERB}|{_LINK}))*[ ,:]*$", _FLAGS)
_PARTIES = re.compile(r"\b(?:by|between|among(?:st)?)\b", _FLAGS)
_AFTER_PARTIES = re.compile(
    rf"\b{_IS} (?:(?:{_MADE}|and) )*{_PARTIES.pattern}(?P<parties>.*?)"
    # Not "a company formed on": a bare "on" must follow a name or a comma.
    rf"(?:\band (?:{_IS} )?{_VERB}|\beffective|\bas of|, dated|\bthis"
    r"|(?:,|\b(?-i:[A-Z])\S*|(?=on this)) ?\bon)"
    rf"(?:[ ,]+{_LINK})*[ ,]*$",
    _FLAGS,
)
_NAMED_DATE = re.compile(r",? ?\([\w ]{0,30}[\"“'](?:Effective|Agreement) Date\b")
_BRACKETED = re.compile(r" ?\([^()]*\)")
_DEFINED = re.compile(r"(\w+)\W*\)[ ,]*$")
_OBJECT = re.compile(r"\b(?:(?<!referred )to|under(?! the laws)|pursuant|amend(?:s|ing))\b", _FLAGS)
_CLAUSE = re.compile(rf"\b(?:that|which|who|is|was|if|when|because|{_MADE})\b", _FLAGS)
_DETERMINER = re.compile(r"(?<!\bof )\b(?:the|an?|y?our|my|its|their)\b")


def preamble_date(lines: Iterable[Line], *, or_effective: bool) -> Date | None:
    """Once one has said that it is made, with a date or without, any other is an exhibit's."""
    for line in lines:
        text = line.text[:_LONGEST].replace("\t", " ")
        subject = _THIS.match(text) or _NAMED.match(text)
        if not subject or not _SAYS_SO.match(text, subject.end()):
            continue
        sentence = _first_sentence(text[subject.end() :])
        is_defined = not sentence[:1].islower() or "(" in sentence  # Not "This change is ...".
        for date in find_dates(sentence, short_years=True):
            before = sentence[: date.span[0]]
            if not date.days[0].year or not _is_own(before, needs_verb=subject[0] == "The "):
                continue
            if re.search(rf"\b(?:{_MADE})\b", before, _FLAGS) or (or_effective and is_defined):
                return date
        verbs = re.finditer(rf"\b(?:{_MADE})\b", sentence, _FLAGS)
        if any(_is_own(sentence[: verb.end()], needs_verb=True) for verb in verbs):
            break
    return None


def defined_date(paragraph: str) -> Date | None:
    """One that a first paragraph names as the instrument's, or on which the parties agree."""
    text = paragraph[:_LONGEST]
    is_agreed = re.search(r"\bagree\b", text)
    for date in find_dates(text, short_years=True):
        start, end = date.span
        opens = is_agreed and (cue := _CUE.match(text[:start])) and not cue["is"]
        if date.days[0].year and (opens or _NAMED_DATE.match(text, end)):
            return date
    return None


def _first_sentence(text: str) -> str:
    """The stop after "Inc." or "Corp." ends none, though a capital may follow it."""
    ends = (end for _, end in sentence_spans(text))
    return text[: next((e for e in ends if not re.search(r"\b[A-Z]\w{0,3}\.$", text[:e])), None)]


def _is_own(before: str, *, needs_verb: bool) -> bool:
    """Whether the date that follows is said of the subject, not of something that it refers to."""
    plain = _BRACKETED.sub("", _BRACKETED.sub("", before.replace(") on ", "), on ")))
    if (later := _AFTER_PARTIES.search(plain)) and _is_name(plain[: later.start()]):
        return not (_OBJECT.search(later["parties"]) or _CLAUSE.search(later["parties"]))
    if not (cue := _CUE.search(plain)) or not _is_name(subject := plain[: cue.start()]):
        return False
    if cue["is"]:
        return not re.search(r"\b(?:that|which|is)\b", subject, _FLAGS)
    name, *other = _OBJECT.split(subject, maxsplit=1)
    if not other:
        return not (needs_verb or _CLAUSE.search(name))
    # In 'Amendment to the Lease (this "Amendment"), dated', the brackets say which is dated.
    defined = _DEFINED.search(_CUE.sub("", before))
    return bool(defined and defined[1].casefold() in name.casefold())


def _is_name(text: str) -> bool:
    """Up to what it is to or between, a subject has no verb and no second noun phrase."""
    name = _PARTIES.split(_OBJECT.split(text)[0])[0]
    return bool(name.strip()) and not (_CLAUSE.search(name) or _DETERMINER.search(name))
