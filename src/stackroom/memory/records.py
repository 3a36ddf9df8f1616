"""A finding as it is stored."""

import json
from dataclasses import asdict, dataclass
from typing import Any, get_args

from stackroom.core.geometry import Span
from stackroom.core.results import Conflict, Effort, Operand, Planner, Sentence


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """Survives a rename, a moved root and a new cutting into passages."""

    sha256: str
    element: int
    span: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt:
    place: Place
    text: str
    names: tuple[str, ...]  # In the text, and in the title and headings above it.


@dataclass(frozen=True, slots=True, kw_only=True)
class KeptHit:
    """A hit with no text, so that a document which was not cited leaves nothing to erase."""

    place: Place
    score: float
    ranks: dict[str, int]
    similar: tuple[Place, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """A cited document. Its last known name tells an edit from a deletion once the hash is gone."""

    sha256: str
    root: str
    doc: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Method:
    """How well a question was researched, or is to be."""

    effort: Effort
    planner: Planner
    write: bool
    models: dict[str, str]
    all_vectors: bool
    reading: int = 1  # Which way of reading and checking it was.

    def tries_as_hard_as(self, other: "Method") -> bool:
        efforts = get_args(Effort)
        return efforts.index(self.effort) >= efforts.index(other.effort)

    def covers(self, wanted: "Method") -> bool:
        # Nothing says which of two models is the stronger, so only the same ones will do.
        return (
            self.tries_as_hard_as(wanted)
            and (self.planner, self.models) == (wanted.planner, wanted.models)
            and self.reading == wanted.reading
            and self.write >= wanted.write
            and self.all_vectors >= wanted.all_vectors
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach:
    """The documents that research could see."""

    horizon: int  # Contents with higher ids came later.
    filtered: str | None  # A digest of those up to the horizon that a filter let through.


@dataclass(frozen=True, slots=True, kw_only=True)
class Asking:
    """One question that led to a finding, and what is particular to it."""

    question: str
    borrowed: tuple[str, ...]  # Its terms that the library held, which a document may have lent.
    method: Method
    reach: Reach
    last_edit: int = 0  # The user's titles and dates with higher numbers came later.
    certainty: float
    sentences: tuple[Sentence, ...]
    conflicts: tuple[Conflict, ...] = ()
    evidence: tuple[KeptHit, ...]
    embedder: str
    vector: str  # Half-precision floats, in hexadecimal.


@dataclass(frozen=True, slots=True, kw_only=True)
class Rejection:
    """Digests, so that it outlasts an edit elsewhere in the document and keeps none of its text."""

    answer: str
    quotes: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    id: int | None = None  # None until it is saved.
    answer: str | None
    excerpts: tuple[Excerpt, ...]  # In the order of their citation numbers.
    origins: tuple[Origin, ...]
    askings: tuple[Asking, ...]  # Latest first.
    found_at: float  # Times are seconds since the epoch.
    used_at: float
    uses: int = 0
    invalid_at: float | None = None
    reason: str | None = None
    superseded_by: int | None = None
    rejection: Rejection | None = None

    @property
    def text(self) -> str:
        """All the words that it holds."""
        parts = [self.answer or "", self.reason or "" if self.rejection else ""]
        for excerpt in self.excerpts:
            parts += [excerpt.text, *excerpt.names]
        for asking in self.askings:
            parts += [asking.question, *(sentence.text for sentence in asking.sentences)]
        return "\n".join(parts)


_NESTED: dict[str, type] = {
    "place": Place,
    "similar": Place,
    "excerpts": Excerpt,
    "evidence": KeptHit,
    "origins": Origin,
    "method": Method,
    "reach": Reach,
    "rejection": Rejection,
    "askings": Asking,
    "sentences": Sentence,
    "conflicts": Conflict,
    "operands": Operand,
}


def encode(record: Record) -> bytes:
    return json.dumps(asdict(record), ensure_ascii=False, separators=(",", ":")).encode()


def decode(body: bytes) -> Record:
    record: Record = _built(json.loads(body), Record)
    return record


def _built(value: Any, kind: type | None) -> Any:
    if isinstance(value, list):
        return tuple(_built(each, kind) for each in value)
    if kind is None or value is None:
        return value
    return kind(**{name: _built(field, _NESTED.get(name)) for name, field in value.items()})
