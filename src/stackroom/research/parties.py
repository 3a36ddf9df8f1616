"""Whose documents a topic is about. Every firm's report has risks, and says "we"."""

import re
from collections.abc import Sequence
from functools import cache

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.terms import holds_phrase, terms
from stackroom.retrieval.scope import find_scope
from stackroom.retrieval.view import View

_NAME_TO_WORD = 5  # A name is sometimes in lower case too, as in a web address.
_LONG = 40  # Passages. So long a document has any one word of a name by chance.


class Parties:
    """The topic's names that head some document. The passages `found` tell a name from a word."""

    def __init__(self, topic: str, found: Sequence[Passage], view: View) -> None:
        self._view = view
        text = "\n".join(passage.text for passage in found)
        spelt = (name for name in find_names(text) if holds_phrase(topic, name))
        self.names = [name for name in spelt if _is_name(name, text)]
        headed = {name: find_scope(name, view).preference for name in self.names}
        self._headed = {name: contents for name, contents in headed.items() if contents}
        self.concern = cache(self._concern)

    def _concern(self, content: int) -> bool:
        """Any document does, if the topic has no such name."""
        return not self._headed or any(
            content in headed or self._mentions(content, name)
            for name, headed in self._headed.items()
        )

    def _mentions(self, content: int, name: str) -> bool:
        store = self._view.store
        phrase = tuple(terms(name))
        if len(store.passages.ids_in([content])) < _LONG:
            phrase = (min(phrase, key=store.lexical.frequency),)
        return self._view.holds(content, phrase)


def _is_name(name: str, text: str) -> bool:
    """It has its capital where no sentence or heading begins."""
    within = len(re.findall(rf"\b[a-z]+,? {re.escape(name)}\b", text))
    return within > _NAME_TO_WORD * len(re.findall(rf"\b{re.escape(name.lower())}\b", text))
