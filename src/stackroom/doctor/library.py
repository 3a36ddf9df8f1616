"""Checks of a library: its database, the indexes derived from it, its memory and its roots."""

import os
import shlex
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from stackroom.core.errors import LibraryError, ModelError
from stackroom.doctor.results import Check
from stackroom.index.ledger import Root
from stackroom.index.lexical.backend import DamagedIndexError
from stackroom.index.lexical.opening import open_lexical
from stackroom.index.privacy import exposed
from stackroom.index.sqlite.database import DATABASE, is_being_written
from stackroom.index.store import Store, open_store
from stackroom.memory import database as memory_database
from stackroom.memory.store import Memory
from stackroom.models.roles import Models

RESTORE = "Restore the library from a backup, or delete its folder and ingest again."
_REBUILD = "Run `stackroom doctor --rebuild`."


def ocr_language(folder: Path) -> str | None:
    with suppress(LibraryError, OSError), open_store(folder, migrate=False) as store:
        return store.fact("ocr_language")
    return None


def check_library(folder: Path, models: Models) -> Iterator[Check]:
    try:
        if not (folder / DATABASE).exists():
            advice = "Make one with `stackroom ingest FOLDER`, or name another with --library."
            yield Check("library", "warning", f"There is no library at {folder}.", advice)
            return
        yield _permissions(folder)
        with open_store(folder, migrate=False) as store:
            if damage := store.integrity.damage():
                yield Check("database", "fault", f"{DATABASE} is damaged: {damage}.", RESTORE)
                return
            yield Check("database", "ok", f"Sound. Passages: {store.passages.count():,}.")
            for check in _lexical(store), _vectors(store, models):
                yield _unless_changing(check, folder)
            yield _memory(store)
            yield from (_root(store, root) for root in store.ledger.roots().values())
    except LibraryError as error:
        yield _refused("database", error)
    except OSError as error:
        yield Check("permissions", "fault", f"{error}.", "Run Stackroom as the library's owner.")


def _permissions(folder: Path) -> Check:
    if found := list(exposed(folder)):
        return Check(
            "permissions",
            "fault",
            f"Other users have access to {found[0]}" + " and more" * (len(found) > 1) + ".",
            f"Run `chmod -R go-rwx {shlex.quote(str(folder))}`. If this drive keeps no "
            "permissions, move the library to one that does.",
        )
    if not os.access(folder, os.W_OK):
        detail = "The library is read-only: it answers, but cannot change or remember."
        return Check("permissions", "warning", detail, "To change it, copy it to another folder.")
    if os.name != "posix":
        advice = "Keep it in your own user folder."
        return Check("permissions", "warning", "Access is that of the folder above it.", advice)
    return Check("permissions", "ok", "Only the library's owner can read it.")


def _lexical(store: Store) -> Check:
    name = "lexical index"
    try:
        with closing(open_lexical(store.folder, store.backend, write=False, verify=True)) as index:
            if store.removals():
                detail = "Removed text is not yet erased from all of the library's files."
                return Check(name, "fault", detail, _REBUILD)
            unfinished = bool(store.unfinished())
            if difference := store.integrity.disagreement(index, may_lag=unfinished):
                return Check(name, "fault", f"Out of step: {difference}.", _REBUILD)
    except DamagedIndexError as error:
        return Check(name, "fault", f"Damaged: {error.cause}.", _REBUILD)
    except LibraryError as error:
        return _refused(name, error)
    if unfinished:
        detail = "An ingest has not finished, so some files may be missing."
        return Check(name, "warning", detail, "Run `stackroom ingest`.")
    return Check(name, "ok", f"Sound, and in step with the database ({store.backend}).")


def _vectors(store: Store, models: Models) -> Check:
    if faults := store.vectors.faults(store.removals()):
        listed = "; ".join(f"{path.name} {fault}" for path, fault in faults.items())
        return Check("vectors", "fault", f"Damaged: {listed}.", _REBUILD)
    if mismatch := other_models(store, models):
        advice = "Choose that one with --model, or run `stackroom ingest` to make new vectors."
        return Check("vectors", "fault", f"They cannot be searched: {mismatch}.", advice)
    if pending := store.pending_vectors():
        detail = f"Pending: {pending:,}. Those passages match by their words only."
        return Check("vectors", "warning", detail, "Run `stackroom ingest` or `doctor --rebuild`.")
    return Check("vectors", "ok", "Sound, and in step with the database.")


def other_models(store: Store, models: Models) -> str | None:
    """Says so if the installed models are not those that made the vectors."""
    with suppress(ModelError):  # The check of the models reports that.
        makers = store.model_of("text"), store.model_of("image")
        for made, model in zip(makers, (models.embedder, models.image), strict=True):
            if made and model and made != model.identity:
                return f"the vectors were made by {made}, but the model is now {model.identity}"
    return None


def _unless_changing(check: Check, folder: Path) -> Check:
    """A writer's indexes move on, while the checks see the database as it was when they began."""
    if check.state != "fault" or not is_being_written(folder):
        return check
    detail = "Not checked, as another process is changing the library."
    return replace(check, state="warning", detail=detail, advice="Try again when it has finished.")


def _memory(store: Store) -> Check:
    memory = Memory(store.folder)
    try:
        memory_database.verify(store.folder)
        with memory.reading() as table:
            table.verify()
            findings = len(table.wear())
    except LibraryError as error:
        advice = "Run `stackroom memory forget --all`. The documents are not affected."
        return Check("memory", "fault", str(error).partition("; ")[0].rstrip(".") + ".", advice)
    if lingering := memory.backlog(store):
        return _refused("memory", lingering[0])
    return Check("memory", "ok", f"Sound. Findings: {findings:,}.")


def _root(store: Store, root: Root) -> Check:
    name = f"root {root.name}"
    files = [file for file, known in store.ledger.files(root.name).items() if known.sha256]
    absent = sum(not os.access(root.path / file, os.F_OK) for file in files)
    if not absent:
        return Check(name, "ok", f"{root.path} has all of its files.")
    if absent < len(files):
        detail = f"Files that are no longer in {root.path}: {absent:,} of {len(files):,}."
        return Check(name, "warning", detail, "`stackroom ingest` removes them from the library.")
    return Check(
        name,
        "warning",
        f"Its files are not at {root.path}. Questions are answered all the same.",
        "Connect its drive or, if it has moved, run "
        f"`stackroom ingest --root {shlex.quote(root.name)}=FOLDER`.",
    )


def _refused(name: str, error: LibraryError | str) -> Check:
    """An error's first sentence is its cause, and the rest says what to do."""
    cause, _, advice = str(error).partition(". ")
    return Check(name, "fault", f"{cause}.", advice)
