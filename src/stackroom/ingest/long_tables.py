"""Which rows of a long table get a vector: those that bring a new wording.

A row is embedded with its table's title, caption and headers, so any one of them stands for the
table's description. Figures, dates and codes mean little to an embedder: words and queries find
those.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from stackroom.index.store import Store
from stackroom.text.terms import words

LONG_ROWS = 200
_LABEL_WORDS = 3  # A cell of no more is a name or a label.


def mark_repeats(store: Store, content: int) -> None:
    """Before its passages are committed. Rows under the same headings and headers are a table."""
    sizes = Counter(table for _, table, _ in store.passages.rows_of(content))
    if max(sizes.values(), default=0) <= LONG_ROWS:
        return
    seen: dict[str, set[Hashable]] = defaultdict(set)
    repeats = []
    for id, table, text in store.passages.rows_of(content):
        if sizes[table] > LONG_ROWS:
            own = set(_wordings(text))
            if table in seen and own <= seen[table]:
                repeats.append(id)
            seen[table] |= own
    store.contents.mark_repeats(repeats)


def _wordings(row: str) -> Iterator[Hashable]:
    """Not whole cells, or "Paid NAME for ITEM" would be new for each name with each item."""
    for cell in row.split("\t"):
        # The letters of a code, as in 7F3A, are no words.
        spelt = words(" ".join(part for part in cell.split() if not _is_code(part)))
        said = [word for word in spelt if not word[0].isdigit()]
        yield from said
        if len(said) > _LABEL_WORDS:
            yield from pairwise(said)


def _is_code(part: str) -> bool:
    return part.isascii() and any(map(str.isdigit, part))
