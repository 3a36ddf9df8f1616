"""Whether a sentence keeps to the quotes that it restates.

Verifiers pass a sentence that is stitched from two quotes' words, or that has lost its "not
always". A restatement can be held to more than entailment: little lost, and little added.
"""

import re
from collections import Counter
from collections.abc import Sequence

from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, key_terms, stem, words
from stackroom.writer.prose import leans_back
from stackroom.writer.quantities import find_quantities

_KEPT = 0.75  # Of a quote's terms, in a sentence that tells it.
_KEPT_IN_ORDER = 0.5
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|[Mm]y|me|I(?= [a-z])|[Yy]our?)\b")
_ASIDE = re.compile(r" ?\((?:see )?(?:Figure|Table|Note|Section|Appendix|page) [\w.]+\)", re.I)
_QUALIFIERS = [
    re.compile(rf"\b(?:{spellings})\b", re.IGNORECASE)
    for spellings in (
        r"not|no|never|none|nobody|nothing|neither|cannot|without|\w+n['’]t",
        r"may|might|could|would|appear\w*|seem\w*|probabl\w+|likely|think|thought|believe\w*"
        r"|estimat\w+|expect\w*|alleg\w+|claim\w*|propos\w+",
        r"should|must|shall|advis\w+|recommend\w*|need\w*|required?|ha(?:s|ve) to",
        r"half|some|few|most|partly|partially|mainly|mostly|primarily|largely|generally|usually",
        r"if|unless|except|provided|subject to",
        r"about|around|roughly|nearly|almost|approximately|up to|at least|more than|less than",
    )
]
_SPEAKERS = key_terms("company authors")  # What takes the place of "we".
_SWEEPING = frozenset({"all", "every", "always", "only"})
_CONNECTIVES = key_terms("therefore however also addition additionally furthermore moreover")


def told_by(sentence: str, cited: Sequence[Quote]) -> list[Quote]:
    """The quotes that it restates; none if it strays. Others may only say who "it" is."""
    told = [quote for quote in cited if _keeps(sentence, quote)]
    borrows = len(told) < len(cited)
    if not told or (borrows and not leans_back(told[0])):
        return []
    return told if _adds_little(sentence, cited) and is_plain(sentence, cited) else []


def is_abridged(sentence: str, cited: Sequence[Quote]) -> bool:
    """Whether it was made by leaving words out, though no doubt or denial."""
    text = " ".join(quote.text for quote in cited)
    remaining = iter(_terms(text))
    in_order = all(term in remaining for term in _terms(sentence) if term not in _SPEAKERS)
    return in_order and _is_qualified_alike(sentence, text) and is_plain(sentence, cited)


def is_plain(sentence: str, cited: Sequence[Quote]) -> bool:
    """It does not stammer, overstate, or say "we", which would be taken for the report's author."""
    held = Counter(term for quote in cited for term in _terms(quote.body))
    said = Counter(term for term in _terms(sentence) if term not in _SPEAKERS)
    sweeps = _SWEEPING.intersection(words(sentence)).difference(*(words(q.body) for q in cited))
    stammers = any(count > max(held[term], 1) for term, count in said.items())
    return not stammers and not sweeps and not _FIRST_PERSON.search(sentence)


def _keeps(sentence: str, quote: Quote) -> bool:
    """More may be left out where the rest keeps its order, and so its sense."""
    text = _ASIDE.sub("", quote.text)
    stated = find_quantities(sentence)
    wanted = set(_terms(text)) - _CONNECTIVES
    least = _KEPT_IN_ORDER if is_abridged(sentence, [quote]) else _KEPT
    return (
        len(wanted & key_terms(sentence)) >= least * len(wanted)
        and all(any(map(quantity.equals, stated)) for quantity in find_quantities(text))
        and _is_qualified_alike(sentence, text)
    )


def _adds_little(sentence: str, cited: Sequence[Quote]) -> bool:
    """A plainer word may take another's place, once a quote."""
    new = key_terms(sentence) - _SPEAKERS - key_terms(" ".join(quote.text for quote in cited))
    return len(new) <= len(cited)


def _is_qualified_alike(sentence: str, text: str) -> bool:
    return all(kind.search(sentence) for kind in _QUALIFIERS if kind.search(text))


def _terms(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in STOP_WORDS and word != "us"]
