"""Questions turned into statements, since a verifier judges only those.

The grammar is rough. Entailment models forgive a wrong inflection, but not a question.
"""

import re

_BE = "is|are|was|were"
_DO = "do|does|did"
_AUXILIARY = rf"{_BE}|{_DO}|has|have|had|can|could|may|will|would|shall|should|must"
_WH = r"what|which|who|whom|whose|when|where|why|how(?: (?:many|much|long|old|far|often|big))?"
_PREPOSITION = "on|in|at|by|from|to|until|for|under|with|within"
_OPEN = re.compile(rf"(?:(?P<preposition>{_PREPOSITION}) )?(?P<wh>{_WH}) (?P<rest>.+)", re.I)
_INVERTED = re.compile(rf"(?P<noun>(?:\S+ ){{0,4}}?)(?P<verb>{_AUXILIARY}) (?P<rest>.+)", re.I)
_POLAR = re.compile(rf"(?P<before>.*?[,.:;] )??(?P<verb>{_AUXILIARY}) (?P<rest>.+)", re.I)
_DETERMINER = r"(?i:the|this|that|an?|any|either|each|its)"
_NOUN = rf"(?:{_DETERMINER} )?(?:\S+['’]s? )?\S+(?: [A-Z\d]\S*)*"
_SUBJECT = re.compile(rf"{_NOUN}(?: of {_NOUN})?")
_PARTICIPLE = re.compile(r"(?<!the) (?=(?:\w{3,}ed|due|made|paid|held|sent|payable)\b)")
_PASSIVE = re.compile(rf"(?:\w+ed|due|paid|responsible|liable)(?: (?:{_PREPOSITION}|as|the)\b|$)")
_COMMAND = re.compile(
    r"(?:name|list|state|give|identify|describe|extract|find) (?=the |all )", re.I
)


def as_question(text: str) -> str:
    """A column may be given by a label, as "Effective date", or by an order."""
    if re.search(rf"\b(?:{_WH})\b", text, re.IGNORECASE) or _POLAR.fullmatch(text):
        return text
    return f"What is the {_COMMAND.sub('', _bare(text)).removeprefix('the ')}?"


def answered(question: str, answer: str) -> str:
    """ "The fee is £9", from "What is the fee?" and "£9"."""
    asked = _OPEN.fullmatch(_bare(question))
    if not asked:
        return f"{question} {answer}."
    wh, inverted = asked["wh"].lower(), _INVERTED.fullmatch(asked["rest"])
    if not inverted or _PASSIVE.match(inverted["rest"]):  # It asks for the subject.
        said = answer.lower().split()
        rest = (word for n, word in enumerate(asked["rest"].split()) if n or word not in said)
        return _sentence(answer, *rest)
    counted = inverted["noun"] if wh == "how many" and not re.search(r"[a-z]{3}", answer) else ""
    preposition = asked["preposition"] or {"when": "on", "where": "in"}.get(wh, "")
    clause = _uninverted(inverted["verb"], inverted["rest"])
    return _sentence(
        clause, "" if re.search(rf" (?:{_BE})$", clause) else preposition, answer, counted
    )


def affirmed(question: str, *, negated: bool = False) -> str:
    """ "The licence is exclusive", or "is not", from "Is the licence exclusive?"."""
    asked = _POLAR.fullmatch(_bare(question))
    if not asked:
        return _sentence("It is not true that" * negated, _bare(question))
    verb, rest = asked["verb"].lower(), asked["rest"]
    subject = _SUBJECT.match(rest)
    cut = subject.end() if subject else 0
    if re.fullmatch(_BE, verb) and (participle := _PARTICIPLE.search(rest, cut)):
        cut = participle.start()
    verb = f"{verb} not" if negated else "" if re.fullmatch(_DO, verb) else verb
    return _sentence(asked["before"] or "", rest[:cut], verb, rest[cut:])


def _uninverted(verb: str, rest: str) -> str:
    if re.fullmatch(_BE, verb, re.IGNORECASE) and not _PARTICIPLE.search(rest):
        return f"{rest} {verb}"
    return _bare(affirmed(f"{verb} {rest}"))


def _bare(text: str) -> str:
    """The question itself, without instructions that follow it."""
    return text.split("?")[0].strip(" .:") or text


def _sentence(*parts: str) -> str:
    text = " ".join(" ".join(parts).split())
    return f"{text[:1].upper()}{text[1:]}."
