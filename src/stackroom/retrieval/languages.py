"""Which languages a library is in, and how a document writes its numbers and dates.

The lexical index can be asked for each language's commonest words, so one German letter among a
million English pages is found at once, and nothing need be stored.
"""

from stackroom.index.lexical.backend import LexicalQuery
from stackroom.retrieval.view import View
from stackroom.text.conventions import Conventions, conventions_of
from stackroom.text.languages import COMMON_WORDS, language_of
from stackroom.text.terms import stem

_PROBED = 5
_SAMPLED = 40  # Passages.


def languages_in(view: View) -> list[str]:
    def is_used(language: str) -> bool:
        phrases = tuple((stem(word),) for word in sorted(COMMON_WORDS[language]))
        query = LexicalQuery(optional=phrases, contents=view.contents)
        found = view.store.passages.get(id for id, _ in view.store.lexical.search(query, _PROBED))
        return any(language_of(passage.text) == language for passage in found.values())

    return list(filter(is_used, COMMON_WORDS))


def conventions_in(content: int, view: View) -> Conventions:
    ((first, last),) = view.store.passages.ranges_in([content])
    ids = range(first, last + 1, (last - first) // _SAMPLED + 1)
    return conventions_of([passage.text for passage in view.store.passages.get(ids).values()])
