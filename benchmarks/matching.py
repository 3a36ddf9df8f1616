"""Whether a reply is right, by rule. It misjudges a few in a hundred, both ways."""

import ast
import math
import re
from difflib import SequenceMatcher

from stackroom.text.terms import words

_FIGURE = r"\d[\d,]*(?:\.\d+)?"


def is_right(question, answer, sentences):
    """`question` is a line of a set's questions.jsonl."""
    answer, prose = answer or "", " ".join(sentences)
    if "must" in question:
        text = f"{answer} {prose}" if question.get("long") else answer
        has = [bool(re.search(p, text, re.I)) for p in question["must"] + question["must_not"]]
        return has == [True] * len(question["must"]) + [False] * len(question["must_not"])
    if question.get("kind") == "long":
        return any(_shared(prose, accepted) >= 0.35 for accepted in question["answers"])
    if "items" in question or question.get("answer_format") == "List":
        items = question.get("items") or ast.literal_eval(question["answers"][0])
        return all(_gives(answer, str(item), len(items)) for item in items)
    return any(_gives(answer, accepted, 1) for accepted in question["answers"])


def _shared(one, other):
    """The share of their words that both have in the same order."""
    return SequenceMatcher(None, words(one), words(other), autojunk=False).ratio()


def _gives(answer, item, items):
    if figure := re.fullmatch(rf"\W*({_FIGURE})\W*", item):
        wanted, *given = (
            float(f.replace(",", "")) for f in (figure[1], *re.findall(_FIGURE, answer))
        )
        slack = 0.005 * ("." in item)
        return len(given) <= 2 * items and any(
            math.isclose(g, wanted, rel_tol=slack) for g in given
        )
    said, wanted = words(answer), words(item)
    is_within = set(wanted) <= set(said) and len(said) <= items * (2 * len(wanted) + 5)
    return is_within or _shared(answer, item) >= 0.6
