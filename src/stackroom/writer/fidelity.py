"""Whether a sentence keeps to the quotes that it restates.

Verifiers pass a sentence that is stitched from two quotes' words, or that has lost its "not
always". A restatement can be held to more than entailment: it leaves words out and keeps the rest
in order, or moves the quote's own words about, or else says all that the quote says.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from stackroom.checks.quantities import Quantity, find_quantities
from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, key_terms, stem, words
from stackroom.models.roles import Verifier
from stackroom.writer.cuts import CLAUSE_END, is_miscut
from stackroom.writer.prose import is_sentence, leans_back

# Shares of a quote's terms that a sentence must keep.
_KEPT = 0.65
_KEPT_WITH_A_NEW_WORD = 0.8
_KEPT_OF_LONG = 0.4
_KEPT_PARAPHRASED = 0.4
_NEW_IN_A_PARAPHRASE = 4  # Terms.
_LONG = 25  # Words.
_MUTUAL = 0.8  # The verifier's probability that a paraphrase entails its quote.
_QUALIFYING_AFTER = 2  # Words past the last that was kept.

_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|[Mm]y|me|I(?= [a-z])|[Yy]our?)\b")
_SPEAKERS = key_terms("company authors")  # What takes the place of "we".
_ASIDE = re.compile(r" \((?![^()]*\b(?:not|no|except|unless|excluding)\b)[^()]*\)")
_CONNECTIVES = key_terms(
    "therefore however also addition furthermore moreover including like towards well currently"
)
_SWEEPING = frozenset({"all", "every", "always", "only", "than"})


def _kinds(*spellings: str) -> list[re.Pattern[str]]:
    return [re.compile(rf"\b(?:{each})\b", re.IGNORECASE) for each in spellings]


# These turn the sense of the whole sentence, wherever they stand in it.
_TURNS = _kinds(
    r"if(?! any)|unless|except|provided that|in the event|^(?:once|when|among|for those)",
    r"but|although|though|despite|whereas|(?<=, )yet",
    r"not|no|never|none|nobody|nothing|neither|cannot|without|\w+n['’ ]t",
    r"^(?:first|second|third|fourth|fifth)(?=ly|, )",
)
_QUALIFIERS = _kinds(
    r"may|might|could|would|appear\w*|seem\w*|probabl\w+|likely|think|thought|believe\w*"
    r"|estimat\w+|expect\w*|alleg\w+|claim\w*|propos\w+|suggest\w*",
    r"should|must|shall|advis\w+|recommend\w*|need\w*|required?|ha(?:s|ve) to",
    r"half|some|few|most|partly|partially|mainly|mostly|primarily|largely|generally|usually",
    r"(?:about|around|roughly|nearly|almost|approximately|up to|at least|(?:more|less) than)"
    r"(?= \W?\d)",
)


def told_by(sentence: str, cited: Sequence[Quote], verifier: Verifier) -> list[Quote]:
    """The quotes that it restates; none if it strays. Others may only say who "it" is."""
    if not all(is_sentence(quote) and not _moves_figure(sentence, quote.text) for quote in cited):
        return []
    if not is_plain(sentence, cited, verifier) or _loses_date(sentence, cited):
        return []
    is_close = _adds_little(sentence, cited)
    told = [
        quote
        for quote in cited
        if (is_close and _keeps(sentence, quote)) or _paraphrases(sentence, quote, verifier)
    ]
    if len(told) > 1 + len(CLAUSE_END.findall(sentence)):  # Each needs a clause of its own.
        return []
    return told if told and (len(told) == len(cited) or leans_back(told[0])) else []


def is_abridged(sentence: str, cited: Sequence[Quote], verifier: Verifier) -> bool:
    """Whether it was made by leaving words out, however many."""
    text = " ".join(quote.text for quote in cited)
    is_close = _adds_little(sentence, cited) and is_plain(sentence, cited, verifier)
    is_whole = not is_miscut(sentence, text) and not _loses_date(sentence, cited)
    return is_close and is_whole and _is_in_order(sentence, text)


def is_plain(sentence: str, cited: Sequence[Quote], verifier: Verifier) -> bool:
    """It does not stammer, overstate, or say "we", which would be taken for the report's author."""
    held = Counter(term for quote in cited for term in _terms(quote.body))
    said = Counter(term for term in _terms(sentence) if term not in _SPEAKERS)
    sweeps = _SWEEPING.intersection(words(sentence)).difference(*(words(q.body) for q in cited))
    if re.search(r"\b(?:just|merely|solely)\b", " ".join(quote.body for quote in cited)):
        sweeps -= {"only"}
    stammers = any(count > held[term] > 0 for term, count in said.items())
    source = " ".join(quote.in_context for quote in cited)
    # "The company" may stand for "we", but not for "they".
    intrudes = (key_terms(sentence) & _SPEAKERS) - key_terms(source) and not _FIRST_PERSON.search(
        source
    )
    return not (stammers or sweeps or intrudes or _FIRST_PERSON.search(sentence))


def _keeps(sentence: str, quote: Quote) -> bool:
    text = _ASIDE.sub("", quote.text)
    kept, figures = _share_kept(sentence, text), _figures_kept(sentence, text)
    has_own_words = not _new_terms(sentence, [quote])
    if is_miscut(sentence, text):
        return False
    if _is_in_order(sentence, quote.text):
        # A short sentence makes its point at its end, so it may lose much only before that.
        keeps_point = len(text.split()) > _LONG or _terms(text)[-2:] == _terms(sentence)[-2:]
        least = _KEPT_OF_LONG if has_own_words and keeps_point else _KEPT
        return kept >= least and _figures_kept(sentence, text, _is_sum_or_date) >= 0.5
    is_whole = kept >= _KEPT and figures == 1 and _has_each(_TURNS + _QUALIFIERS, sentence, text)
    return is_whole and (has_own_words or kept >= _KEPT_WITH_A_NEW_WORD)


def _paraphrases(sentence: str, quote: Quote, verifier: Verifier) -> bool:
    text = _ASIDE.sub("", quote.text)
    return (
        _share_kept(sentence, text) >= _KEPT_PARAPHRASED
        and _figures_kept(sentence, text) == 1
        and _has_each(_TURNS + _QUALIFIERS, sentence, text)
        and not (_adds_little(sentence, [quote]) and is_miscut(sentence, text))
        and len(_terms(sentence)) <= len(_terms(quote.text)) + 1
        and len(_new_terms(sentence, [quote])) <= _NEW_IN_A_PARAPHRASE
        and verifier.support(text, [sentence]) >= _MUTUAL
    )


def _is_in_order(sentence: str, text: str) -> bool:
    """And it has lost no condition, nor a doubt about the part that is left."""
    source = words(text)
    stems = list(map(stem, source))
    end = 0
    for term in (term for term in _terms(sentence) if term in stems and term not in _SPEAKERS):
        if term not in stems[end:]:
            return False
        end = stems.index(term, end) + 1
    left = " ".join(source[: end + _QUALIFYING_AFTER])
    return _has_each(_TURNS, sentence, _ASIDE.sub("", text)) and _has_each(
        _QUALIFIERS, sentence, left
    )


def _adds_little(sentence: str, cited: Sequence[Quote]) -> bool:
    """A plainer word may take another's place, once a quote."""
    return len(_new_terms(sentence, cited)) <= len(cited)


def _new_terms(sentence: str, cited: Sequence[Quote]) -> set[str]:
    held = key_terms(" ".join(quote.text for quote in cited))
    return key_terms(sentence) - held - _SPEAKERS - _CONNECTIVES


def _share_kept(sentence: str, text: str) -> float:
    wanted = set(_terms(text)) - _CONNECTIVES
    return len(wanted & key_terms(sentence)) / (len(wanted) or 1)


def _is_sum_or_date(figure: Quantity) -> bool:
    return bool(figure.unit or figure.days)


def _figures_kept(sentence: str, text: str, counts: Callable[[Quantity], bool] = bool) -> float:
    stated = find_quantities(sentence)
    kept = [any(map(figure.equals, stated)) for figure in find_quantities(text) if counts(figure)]
    return sum(kept) / len(kept) if kept else 1


def _moves_figure(sentence: str, text: str) -> bool:
    """A date that goes from the main clause to a "which" clause dates another event."""
    (said, _, aside), (main, _, own) = (each.partition(", which ") for each in (sentence, text))
    if not aside or not own:
        return False
    return _figures_kept(said, main) < 1 and _figures_kept(own, aside) < 1


def _loses_date(sentence: str, cited: Sequence[Quote]) -> bool:
    """A sum or a share without the date that its source gives would pass for today's."""
    stated = find_quantities(sentence)
    is_dated = any(figure.days for quote in cited for figure in find_quantities(quote.text))
    return is_dated and any(f.unit for f in stated) and not any(f.days for f in stated)


def _has_each(kinds: Sequence[re.Pattern[str]], sentence: str, text: str) -> bool:
    return all(kind.search(sentence) for kind in kinds if kind.search(text))


def _terms(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in STOP_WORDS and word != "us"]
