"""A library of any size, of generated text and clustered synthetic vectors.

Nothing is parsed or embedded, but all of it is written through the real store, in the batches
that an ingest uses. Document n is the same in a library of any size.
"""

import datetime
import hashlib
import itertools
from dataclasses import dataclass

import numpy as np

from stackroom.core.elements import Description, Element
from stackroom.core.passages import Cut
from stackroom.index.contents import Outcome
from stackroom.index.ledger import Root
from stackroom.index.store import open_store
from stackroom.text.terms import STOP_WORDS

ROOT = "archive"
PARAGRAPHS, ROWS = 35, 15
PASSAGES = PARAGRAPHS + ROWS  # A document.
DIMENSIONS = 384
_PARAGRAPH_WORDS = 60
_TOPICS = 200
_TOPIC_WORDS = 100
_DOCUMENTS_A_PARTY = 10
_DOCUMENTS_A_PUBLISH = 200
_VECTOR_BATCH = 256
_KINDS = ("report", "minutes", "contract", "letter", "survey")
_COLUMNS = ("Item", "Quantity", "Cost")

_fixed = np.random.default_rng(0)
_SYLLABLES = ["".join(pair) for pair in itertools.product("bdfghklmnprtvz", "aiou")]
_INVENTED = _fixed.permutation(["".join(each) for each in itertools.product(_SYLLABLES, repeat=3)])
_WORDS = np.r_[_fixed.permutation(sorted(STOP_WORDS)), _INVENTED[:100_000]]
_PARTIES = _INVENTED[100_000:]
_ZIPF = np.cumsum(1 / np.arange(2, len(_WORDS) + 2))
_JARGON = _fixed.integers(1_000, 30_000, (_TOPICS, _TOPIC_WORDS))
# As in a real embedder, all vectors share a direction, and some directions vary more than others.
_SPREAD = np.linalg.qr(_fixed.normal(size=(DIMENSIONS, DIMENSIONS)))[0].astype(np.float32)
_SPREAD *= (np.arange(DIMENSIONS, dtype=np.float32)[:, None] + 10) ** -0.5
_COMMON, *_CENTRES = _fixed.standard_normal((_TOPICS + 1, DIMENSIONS), np.float32)


@dataclass(frozen=True)
class Document:
    number: int

    @property
    def party(self):
        return _PARTIES[self.number // _DOCUMENTS_A_PARTY].title()

    @property
    def date(self):
        return datetime.date(2000 + self.number * 7 % 25, 1 + self.number % 12, 1)

    @property
    def title(self):
        return f"{self.party} {_KINDS[self.number % len(_KINDS)]} {self.date.year}"

    @property
    def file(self):
        return f"{self.party}/{self.title}.txt"

    def elements(self):
        """Four words in five follow Zipf's law; the fifth is of the document's topic."""
        random = np.random.default_rng([1, self.number])
        shape = PASSAGES, _PARAGRAPH_WORDS
        general = _ZIPF.searchsorted(random.random(shape) * _ZIPF[-1])
        topical = random.choice(_JARGON[self.number % _TOPICS], shape)
        lines = _WORDS[np.where(random.random(shape) < 0.2, topical, general)].tolist()
        for words in lines[:PARAGRAPHS]:
            yield Element(kind="text", text=" ".join(words).capitalize() + ".")
        for words in lines[PARAGRAPHS:]:
            cells = " ".join(words[:4]), *map(str, random.integers(1, 100_000, 2))
            yield Element(kind="table", text="\t".join(cells), columns=_COLUMNS)

    def vectors(self, count=PASSAGES):
        """Around the document's own centre, which is near its topic's."""
        own, *noise = np.random.default_rng([2, self.number]).standard_normal(
            (count + 1, DIMENSIONS), np.float32
        )
        mixed = (
            2.5 * _COMMON + 0.7 * _CENTRES[self.number % _TOPICS] + 0.5 * own + noise
        ) @ _SPREAD
        return mixed / np.linalg.norm(mixed, axis=1, keepdims=True)


def build(library, folder, passages, embedder):
    """`folder` becomes the root, though the documents have no files. `embedder` is an identity."""
    with open_store(library, write=True, create=True) as store:
        store.record("embedder", embedder)
        store.ledger.save_root(Root(name=ROOT, path=folder, device=str(folder.stat().st_dev)))
        store.ledger.follow(ROOT, "")
        for number in range(passages // PASSAGES):
            _add(store, Document(number))
            if (number + 1) % _DOCUMENTS_A_PUBLISH == 0:
                store.publish()
        store.publish()
        store.purge()
        for space in ("text", "table"):
            pending = np.array(store.vectors.pending(space, embedder))
            for ids in np.split(pending, range(_VECTOR_BATCH, len(pending), _VECTOR_BATCH)):
                store.vectors.append(space, embedder, ids, vectors_of(ids))


def vectors_of(ids):
    """Passage ids count from 1, in the documents' order."""
    numbers, places = np.divmod(ids - 1, PASSAGES)
    return np.vstack([Document(int(n)).vectors()[places[numbers == n]] for n in np.unique(numbers)])


def _add(store, document):
    about = Description(title=document.title, date=document.date)
    sha256 = hashlib.sha256(document.file.encode()).hexdigest()
    content = store.contents.add(Outcome(state="read"), sha256, "text", about)
    elements = list(document.elements())
    for number, element in enumerate(elements):
        text, columns = element.text, element.columns
        cut = Cut(span=(0, len(text)), page=None, context=about.title, text=text, columns=columns)
        store.contents.add_element(content, number, element)
        store.contents.add_passages(content, number, element, [cut])
    store.marks.describe(content, about, " ".join(element.text for element in elements[:3]))
    store.ledger.link(ROOT, document.file, content, None)
