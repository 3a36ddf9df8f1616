"""Asking each index for its own ranked list."""

from collections.abc import Collection
from functools import cache

from stackroom.core.errors import ModelError
from stackroom.core.results import Kind, Mode
from stackroom.index.lexical.backend import LexicalQuery, Scored
from stackroom.index.store import Store
from stackroom.index.vectors import Space
from stackroom.models.roles import Models, Vectors
from stackroom.retrieval.query import Query
from stackroom.retrieval.repeated_rows import RepeatedRows
from stackroom.text.terms import terms

_TEXT_SPACES: tuple[Space, ...] = ("text", "table", "figure")
_OTHER_IMAGE_MODEL = (
    "Figures were found by their words only, as the library's picture vectors were made by {}. "
    "Run `stackroom models pull` and then `stackroom ingest`, or name it with --model image=..."
)


class Indexes:
    def __init__(self, store: Store, models: Models, notes: dict[str, None]) -> None:
        self._store = store
        self._models = models
        self._notes = notes
        self._vector = cache(lambda text: models.embedder.embed_query(text))
        self._picture_vector = cache(self._embed_for_pictures)
        self._ranges_in = cache(store.passages.ranges_in)
        self._repeated = RepeatedRows(store, models)

    def require(self, mode: Mode) -> None:
        """One index alone must not answer "nothing found" when it has nothing to look in."""
        if mode == "image" and self._models.image is None:
            raise ModelError(
                "No image model is installed, so figures are found by their words only. "
                "`stackroom models pull` gets one, or name your own with --model image=PATH."
            )
        if mode == "image" and self._store.model_of("image") is None:
            raise ModelError("The library has no picture vectors yet. Run `stackroom ingest`.")
        if mode == "image" and (installed := self._models.image):
            _require_same("image", self._store.model_of("image") or "", installed.identity)

    def lexical(
        self, query: Query, kind: Kind | None, contents: Collection[int] | None, limit: int
    ) -> Scored:
        required = tuple(tuple(terms(phrase)) for phrase in query.exact)
        wanted = LexicalQuery(
            optional=query.phrases, required=required, kind=kind, contents=contents
        )
        return self._store.lexical.search(wanted, limit)

    def dense(
        self, text: str, kind: Kind | None, contents: frozenset[int] | None, limit: int
    ) -> Scored:
        model = self._store.model_of("text")
        spaces = [
            space
            for space in ((kind,) if kind else _TEXT_SPACES)
            if model and self._store.vectors.has(space, model)
        ]
        if not model or not spaces:
            return []
        _require_same("embedder", model, self._models.embedder.identity)
        among = None if contents is None else self._ranges_in(contents)
        found = [
            hit
            for space in spaces
            for hit in self._store.vectors.search(space, model, self._vector(text), limit, among)
        ]
        if "table" in spaces:
            found += self._repeated.scored(text, self._vector(text), contents)
        return sorted(found, key=lambda hit: -hit[1])[:limit]

    def image(self, wanted: str | bytes, contents: frozenset[int] | None, limit: int) -> Scored:
        """Figures like a description, or like a picture. A score of 1 is a likely match."""
        model = self._store.model_of("image")
        if not model or not self._store.vectors.has("image", model):
            return []
        if (installed := self._models.image) is None or installed.identity != model:
            self._notes[_OTHER_IMAGE_MODEL.format(model.rpartition("@")[0])] = None
            return []
        among = None if contents is None else self._ranges_in(contents)
        found = self._store.vectors.search(
            "image", model, self._picture_vector(wanted), limit, among
        )
        return [(id, cosine / installed.match) for id, cosine in found]

    def _embed_for_pictures(self, wanted: str | bytes) -> Vectors:
        image = self._models.image
        assert image is not None
        return (
            image.embed_query(wanted) if isinstance(wanted, str) else image.embed_pictures([wanted])
        )


def _require_same(role: str, recorded: str, installed: str) -> None:
    if recorded != installed:
        raise ModelError(
            f"The library's vectors were made by {recorded}, but the {role} model is now "
            f"{installed}. Choose the first with --model {role}=..., or run `stackroom ingest` "
            "to make new vectors. `stackroom search --mode lexical` needs neither."
        )
