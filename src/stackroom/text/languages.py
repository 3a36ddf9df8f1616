"""Which language a text is in, told by each language's commonest words."""

from collections import Counter

from stackroom.text.terms import words

_COMMONEST = {
    "English": "the and of to is that with for was are this by shall",
    "German": "der die das und ist nicht von mit für den ein eine zu im dem wird",
    "French": "le les des du et est une dans pour qui sur pas au sont avec",
    "Spanish": "el los las del y es una por con para que se al más fue",
    "Italian": "il gli della di che è per non sono nel alla degli",
    "Portuguese": "os do da dos das não uma em com ao são foi",
    "Dutch": "het een van niet zijn voor op dat wordt aan bij",
    "Polish": "się nie na jest że oraz przez dla od jako",
    "Russian": "и в не на что с по для как из от это был",
    "Chinese": "的 是 在 了 和 为 有 与 这 于 个",
    "Japanese": "の は を に が と で た す る",
    "Arabic": "في من على إلى أن التي عن مع هذا الذي كان",
}
_SCRIPTS = {"Russian": "Ѐ-ӿ", "Chinese": "一-鿿", "Japanese": "぀-ヿ一-鿿", "Arabic": "ء-ي"}
COMMON_WORDS = {language: frozenset(words(listed)) for language, listed in _COMMONEST.items()}
_LEAST_WORDS = 2  # Distinct ones. A name or a table's row has too few to tell.
_LEAST_SHARE = 0.08


def language_of(text: str) -> str | None:
    used = Counter(words(text))
    held = {language: own & used.keys() for language, own in COMMON_WORDS.items()}
    counts = {language: sum(used[word] for word in own) for language, own in held.items()}
    best = max(held, key=lambda language: (counts[language], len(held[language])))
    is_plain = len(held[best]) >= _LEAST_WORDS and counts[best] >= _LEAST_SHARE * used.total()
    return best if is_plain else None


def corrected(language: str, question: str) -> str:
    """A small model takes German for Dutch, though no common word of Dutch is there."""
    used = set(words(question))
    if language == "English" or language not in COMMON_WORDS or used & COMMON_WORDS[language]:
        return language
    best = max(COMMON_WORDS, key=lambda each: len(used & COMMON_WORDS[each]))
    return best if used & COMMON_WORDS[best] and best != "English" else language


def script_of(language: str) -> str | None:
    """As a range of characters, unless it is Latin."""
    return _SCRIPTS.get(language)
