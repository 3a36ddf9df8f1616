"""What a question such as "Is there a change-of-control clause?" is looking for."""

import re

from stackroom.batch.grid.glossary import Sought, cues_for, known_clause
from stackroom.core.terms import key_terms, words
from stackroom.reader.answers import is_polar

_PAPER = r"(?:contract|agreement|document|lease|licen[cs]e|deed|charter|policy|report|filing|it)"
_OF_THE_PAPER = rf"(?:does|do|did) (?:(?:the|this) )?(?:[\w-]+ ){{0,2}}?{_PAPER}s?"
_CLAUSE = r"(?:clause|provision|term|section|covenant|language|wording|restriction|obligation)s?"
_SPEAKS_OF = "mention|discuss|refer to"
_HOLDS = rf"have|contain|include|provide for|cover|address|deal with|{_SPEAKS_OF}"
_LAYS_DOWN = re.compile(
    rf"{_OF_THE_PAPER} (?P<does>(?:allow|permit|let|give|grant|require|oblige|impose|restrict|limit"
    r"|cap|prohibit|forbid|prevent) .+)",
    re.IGNORECASE,
)
_PRESENCE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_OF_THE_PAPER} (?:{_HOLDS}) (?P<subject>.+)",
        r"(?:is|are) there (?P<subject>.+)",
        rf"(?:is|are) (?P<subject>.+ {_CLAUSE}) (?:present|included)\b.*",
        rf"(?:.+ )?(?:has|have|got|contains?|includes?) (?P<subject>.+ {_CLAUSE})",
    )
]
_TRIMMINGS = re.compile(
    rf"^(?:an?|any|the) | (?:anywhere )?in (?:the|this) {_PAPER}$| (?:present|included)$", re.I
)
_DESCRIBED = re.compile(
    rf".*?\b{_CLAUSE} (?:(?:that|which) (?P<does>.+)|(?P<doing>\w+ing .+)"
    r"|(?:under which|whereby|where) (?P<whole>.+))",
    re.IGNORECASE,
)
_ON = re.compile(
    rf"^{_CLAUSE} (?:on|about|for|regarding|concerning|covering|governing|addressing|dealing with"
    rf"|relating to) (?:an? )?|(?<=\w) {_CLAUSE}$",
    re.IGNORECASE,
)


def sought_by(question: str) -> Sought | None:
    """None unless the question asks whether the document has something."""
    asked = question.split("?")[0].strip(" .")
    if laid := _LAYS_DOWN.fullmatch(asked):
        return _described(f"The agreement does {laid['does']}.")
    found = next(filter(None, (pattern.fullmatch(asked) for pattern in _PRESENCE)), None)
    if not found and is_polar(asked):
        return None
    subject = _TRIMMINGS.sub("", found["subject"] if found else asked)
    topic = _ON.sub("", subject)
    if not _ON.match(subject) and (described := _DESCRIBED.fullmatch(subject)):
        does = described["does"] or (described["doing"] and f"is {described['doing']}")
        return _described(f"The agreement {does}." if does else f"{described['whole']}.")
    choices = (_TRIMMINGS.sub("", part.strip()) for part in re.split(r" or |[/()]", topic))
    kinds = [_kind(choice, topic != subject) for choice in choices if key_terms(choice)]
    if not kinds:
        return None
    return Sought(
        names=tuple(name for kind in kinds for name in kind.names),
        effects=tuple(dict.fromkeys(effect for kind in kinds for effect in kind.effects)),
        cues=frozenset().union(*(kind.cues for kind in kinds)),
        not_of=frozenset().union(*(kind.not_of for kind in kinds)),
        contingent=all(kind.contingent for kind in kinds),
        needs_cue=all(kind.needs_cue for kind in kinds),
        binding=any(kind.binding for kind in kinds)
        and not re.match(rf"{_OF_THE_PAPER} (?:{_SPEAKS_OF})", asked, re.IGNORECASE),
    )


def _described(effect: str) -> Sought:
    return Sought(names=(), effects=(effect,), cues=cues_for(effect) | set(words(effect)))


def _kind(subject: str, is_clause: bool) -> Sought:
    name = _ON.sub("", subject)
    return known_clause(name) or Sought(
        names=(name,),
        effects=(f"This text is about {name}.",),
        cues=cues_for(name),
        binding=is_clause,
    )
