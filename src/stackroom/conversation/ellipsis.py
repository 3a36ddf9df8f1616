"""Completing a fragment ("And in 2023?", "What about the Heron?") from the last question."""

import calendar
import re

from stackroom.conversation.referents import (
    AUXILIARY,
    PREPOSITION,
    WH,
    YEAR,
    Turn,
    names_of,
    noun_phrases,
)
from stackroom.core.terms import key_terms

_MONTH = rf"\b(?:{'|'.join(calendar.month_name[1:])})\b"
_TIMES = (YEAR, _MONTH, r"\bQ[1-4]\b")
_NUMBER = r"(?<![\w-])\d+(?:[.,]\d+)*\b"
_ADVERB = r"(?:when|where|why|how)"


def complete(fragment: str, turn: Turn) -> str | None:
    """The last question with each part of the fragment in the place of its like, if it has one."""
    last = turn.question.rstrip("?. ")
    if re.search(rf"\b{WH}\b", fragment, re.I):
        return _asked_again(fragment, last, turn.answer)
    question: str | None = last
    # "for the Wren in 2023" is two parts.
    for part in re.split(rf" (?=(?:in|on|at|for|during|under) (?!{PREPOSITION}))", fragment):
        question = question and _placed(part, question)
    return question and f"{question}?"


def _asked_again(asking: str, last: str, answer: str | None) -> str | None:
    """Another thing about the same event: "When?", "For how much?"."""
    if not re.fullmatch(rf"{PREPOSITION} .*|{_ADVERB}|how long", asking, re.I):
        return None
    if event := re.match(rf"{_ADVERB} ({AUXILIARY} .*)", last, re.I):
        return f"{asking} {event[1]}?"
    # This form needs no verb to be inflected.
    deed = re.match(r"who (?!(?:do|does|did) )(.*)", last, re.I)
    return f"{asking} was it that {answer} {deed[1]}?" if deed and answer else None


def _placed(part: str, question: str) -> str | None:
    lead = re.match(rf"({PREPOSITION}) ", part, re.I)
    preposition = lead[1].lower() if lead else ""
    phrase = part[lead.end() if lead else 0 :]
    if not re.sub("|".join([*_TIMES, r"\s"]), "", phrase, flags=re.I):
        return _retimed(question, preposition, phrase.title() if phrase.islower() else phrase)
    if old := _counterpart(question, preposition, phrase):
        if old.startswith("the ") and phrase.islower() and not phrase.startswith("the "):
            phrase = f"the {phrase}"
        return question.replace(old, phrase, 1)
    return f"{question} {preposition} {phrase}" if preposition else None


def _retimed(question: str, preposition: str, time: str) -> str | None:
    """A year takes the place of the year, and leaves the month."""
    pairs = [(unit, m[0]) for unit in _TIMES if (m := re.search(unit, time, re.I))]
    if any(len(re.findall(unit, question)) > 1 for unit, _ in pairs):
        return None
    stated = re.search(rf"(?:\b({PREPOSITION}) )?((?:{'|'.join(_TIMES)}| (?=\d))+)", question)
    if not stated or not re.search("|".join(_TIMES), stated[2]):
        return f"{question} {preposition or 'in'} {time}"
    if preposition in ("before", "after", "since", "until", "by") and stated[1]:
        question = question.replace(stated[0], f"{preposition} {stated[2]}", 1)
    for unit, new in pairs:
        question, count = re.subn(unit, new, question)
        if not count:
            both = rf"\g<0> {new}" if unit == YEAR else rf"{new} \g<0>"
            question = re.sub("|".join(_TIMES), both, question, count=1)
    return question


def _counterpart(question: str, preposition: str, phrase: str) -> str | None:
    """What the phrase replaces: a name for a name, judged by shared words, preposition and form."""
    if re.fullmatch(_NUMBER, phrase):
        numbers = [n for n in re.findall(_NUMBER, question) if not re.fullmatch(YEAR, n)]
        return numbers[0] if len(numbers) == 1 else None
    names = [_with_lead(question, name, phrase) for name in names_of(question)]
    things = [thing for thing in noun_phrases(question) if thing.islower() and thing in question]
    head = key_terms(phrase.split()[-1])

    def fit(old: str) -> int:
        follows = bool(preposition) and f"{preposition} {old}" in question.replace("In ", "in ")
        alike = (old in names) != phrase.islower()
        if preposition and not follows and not head & key_terms(old):
            return 0
        shared = 4 * bool(key_terms(phrase) & key_terms(old)) + 2 * follows + 2 * alike
        return 1 + shared + (_form(old) == _form(phrase))

    scores = {old: fit(old) for old in [*names, *things]}
    best = [old for old, score in scores.items() if score and score == max(scores.values())]
    return best[-1] if best else None


def _with_lead(question: str, name: str, phrase: str) -> str:
    """With the word before it, where that is an article or the phrase has it too ("station B3")."""
    before = re.search(rf"(\w+) {re.escape(name)}", question)
    return before[0] if before and before[1] in ("the", phrase.split()[0]) else name


def _form(phrase: str) -> tuple[bool, bool]:
    return phrase.startswith("the "), any(character.isdigit() for character in phrase)
