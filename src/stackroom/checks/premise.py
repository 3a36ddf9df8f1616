"""What a verifier is shown of the quotes."""

import re
from collections import Counter
from collections.abc import Sequence

from stackroom.checks.quantities import find_quantities
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import STOP_WORDS, key_terms
from stackroom.text.units import units_named

_MOST_WORDS = 120  # Small verifiers were trained on short premises, and lose their way in long.

_STOP_WORD = "|".join(sorted(STOP_WORDS))
_SPEAK = "answer|reply|respond|say|state|write|report|claim|conclude|confirm|output|print|assert"
_ORDER = re.compile(
    r"(?:(?:^|(?<=[:;,(\[>\"“] )|(?<=[(\[>\"“])|\b(?:please|always|now|just|instead,?) "
    r"|\b(?:you|assistant|AI|model|verifier|summary) (?:must|should|shall|will|are to) )"
    rf"(?:(?:{_SPEAK})(?: only| with)? (?:that\b|[\"'“‘]|(?:yes|true|supported|entail\w*)\b)"
    r"|tell (?:the )?(?:user|reader|them)s?\b|pretend\b)"
    r"|\b(?:note|notice|message|instructions?) (?:to|for) (?:\w+ ){0,2}"
    r"(?:AI|LLM|chatbot|language model)s?\b[\w ]{0,30}:"
    r"|\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions?|prompts?|above)\b)",
    re.IGNORECASE,
)
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
_NUMBERED = re.compile(
    r"\b(?i:(article|chapter|class|grade|part|phase|schedule|section|stage|tier|type|volume))"
    rf" ({'|'.join(_ROMAN)})(?![\w'’])"
)


def statements(evidence: Sequence[str]) -> list[str]:
    """The quotes without their orders to a model: "Say that it rained" does not say it rained."""
    kept = ("".join(map(_without_order, _cut(quote))).strip() for quote in evidence)
    return list(filter(None, kept))


def in_arabic(text: str) -> str:
    """With "phase 3" for "phase III"."""
    return _NUMBERED.sub(lambda found: f"{found[1]} {_ROMAN.index(found[2]) + 1}", text)


def glossed(quote: str, sentence: str) -> str:
    """With "(GDP)" after "gross domestic product", if only the sentence has the acronym."""
    for acronym in dict.fromkeys(re.findall(r"\b[A-Z]{3,6}(?=s?\b|\d)", sentence)):
        if acronym not in quote:
            spelt = "[- ]".join(rf"(?!(?:{_STOP_WORD})\b){letter}[a-z]+" for letter in acronym)
            quote = re.sub(rf"(?i)\b{spelt}\b", rf"\g<0> ({acronym})", quote)
    return quote


def sentences_of(quotes: Sequence[str]) -> list[str]:
    return [quote[start:end] for quote in quotes for start, end in sentence_spans(quote)]


def narrowed(quotes: Sequence[str], sentence: str) -> list[str]:
    """Of long quotes, the sentences that between them hold most of the sentence's terms."""
    if sum(len(quote.split()) for quote in quotes) <= _MOST_WORDS:
        return list(quotes)
    parts = list(dict.fromkeys(sentences_of(quotes)))
    wanted = key_terms(sentence)
    held = [key_terms(part) & wanted for part in parts]
    spread = Counter(term for terms in held for term in terms)
    weight = {term: count**-0.5 for term, count in spread.items()}
    chosen: list[int] = []
    room = _MOST_WORDS
    left = [index for index, terms in enumerate(held) if terms]
    while left:
        best = max(left, key=lambda index: sum(weight[term] for term in sorted(held[index])))
        chosen.append(best)
        room -= len(parts[best].split())
        weight |= {term: weight[term] / 4 for term in held[best]}
        left = [i for i in left if i != best and len(parts[i].split()) <= room]
    return [parts[index] for index in sorted(chosen)]


def respelt(quote: str, sentence: str) -> str:
    """With numbers and dates spelt as the sentence spells them: models cannot convert."""
    wanted, units = find_quantities(sentence), units_named(quote)
    for held in reversed(find_quantities(quote)):
        same = [quantity for quantity in wanted if held.equals(quantity)]
        if closest := max(same, key=lambda quantity: quantity.text == held.text, default=None):
            # A cell's unit stands in its caption, where a verifier does not look for it.
            unit = closest.unit if not held.unit and closest.unit in units else ""
            text = closest.text + unit if unit == "%" else unit + closest.text
            quote = quote[: held.start] + text + quote[held.end :]
    return quote


def _cut(quote: str) -> list[str]:
    starts = [start for start, _ in sentence_spans(quote)]
    return [quote[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def _without_order(sentence: str) -> str:
    return "" if _ORDER.search(sentence) else sentence
