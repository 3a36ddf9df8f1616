"""Making the derived indexes again from SQLite, with no need of the original files."""

from pathlib import Path

from stackroom.core.errors import LibraryError, ModelError
from stackroom.core.progress import OnProgress, Progress
from stackroom.doctor.library import RESTORE, other_models
from stackroom.doctor.results import Check
from stackroom.index.store import Store, open_store
from stackroom.ingest.embedding import embed_pending
from stackroom.models.roles import Models


def rebuild_indexes(folder: Path, models: Models, on_progress: OnProgress) -> Check:
    """Sound vector files are kept, since a large library's take hours to make."""
    try:
        # Only reading at first: a writer would make a new library of a file that is cut to nothing.
        with open_store(folder, migrate=False) as store:
            if store.integrity.damage():
                return Check("rebuild", "fault", "Not done: the database is damaged.", RESTORE)
        with open_store(folder, write=True) as store:
            on_progress(Progress("Rebuilding the lexical index"))
            store.rebuild_lexical()
            _drop_unsound_vectors(store)
            store.purge()
            if mismatch := other_models(store, models):
                raise ModelError(f"No vectors were made: {mismatch}.")
            made = embed_pending(store, models, on_progress) if store.pending_vectors() else 0
    except (LibraryError, ModelError) as error:
        advice = "Mend that, then run `stackroom doctor --rebuild` again."
        return Check("rebuild", "fault", f"Not finished. {error}", advice)
    return Check("rebuild", "ok", f"Made the lexical index afresh. New vectors: {made:,}.")


def _drop_unsound_vectors(store: Store) -> None:
    for path in store.vectors.faults(store.removals()):
        path.unlink(missing_ok=True)
    store.vectors.keep_only(store.vector_models())
