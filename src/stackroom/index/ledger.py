"""Which files the library follows, and what became of each document in them."""

import glob
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

from stackroom.core.errors import InputError
from stackroom.core.results import Document, State
from stackroom.index.marks import Marks

HIDDEN = "hidden"

_NOT_PLAIN = re.compile(r"^\./|\[.*\]|[*?/\ud800-\udfff]", re.DOTALL)
_ESCAPED = re.compile(r"\[([*?\[])\]")  # As glob.escape writes them.
# SQLite folds the case of ASCII only, but far more quickly than a call to Python.
_HOLDS_RUN = " OR ".join(
    f"instr(iif(length({path}) = length(CAST({path} AS BLOB)), lower({path}), folded({path})), ?1)"
    for path in ("doc", "file")
)
_EXPAND = """
    INSERT INTO documents
    WITH RECURSIVE tree(doc, content) AS (
        VALUES (:file, :content)
        UNION ALL
        SELECT iif(is_record, name, doc || '/' || name), members.content
        FROM members JOIN tree ON parent = tree.content
    ) SELECT :root, :file, doc, content FROM tree
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Root:
    name: str
    path: Path
    device: str


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownFile:
    signature: str | None
    content: int
    sha256: str | None
    stale: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Name:
    """One of the names that a content goes by."""

    root: str
    folder: str
    file: str
    doc: str
    content: int

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.file)  # noqa: PTH118 (a Path a line is slow)

    def is_named_by(self, pattern: str) -> bool:
        """Whether a path or glob is exactly this document's, or that of something holding it."""
        return _matches(pattern, (self.doc, self.file), (self.root, self.folder))

    def is_like(self, pattern: str) -> bool:
        """More loosely, for filters: in any letter case, and by its last name alone too."""
        paths = [self.doc, self.file]
        # A whole path does not mean a namesake in a subfolder.
        if not pattern.startswith((self.folder, glob.escape(self.folder))):
            paths.append(self.doc.rpartition("/")[2])
        homes = (self.root, self.folder)
        return _matches(pattern.casefold(), map(str.casefold, paths), map(str.casefold, homes))


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.create_function("folded", 1, _folded, deterministic=True)

    def roots(self) -> dict[str, Root]:
        return {
            name: Root(name=name, path=Path(os.fsdecode(path)), device=device)
            for name, path, device in self._db.execute("SELECT * FROM roots ORDER BY name")
        }

    def require_root(self, name: str) -> None:
        if name not in (roots := self.roots()):
            raise InputError(f"The library has no root {name!r}. Its roots: {', '.join(roots)}.")

    def save_root(self, root: Root) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO roots VALUES (?, ?, ?)",
            (root.name, os.fsencode(root.path), root.device),
        )

    def targets(self) -> list[tuple[str, str]]:
        """Each root with the file that is followed in it, or with "" for all of them."""
        return [tuple(row) for row in self._db.execute("SELECT * FROM targets ORDER BY 1, 2")]

    def follow(self, root: str, file: str) -> None:
        if not file:
            self._db.execute("DELETE FROM targets WHERE root = ?", (root,))
        self._db.execute("INSERT OR IGNORE INTO targets VALUES (?, ?)", (root, file))

    def unfollow(self, root: str, file: str) -> None:
        for known in [file] if file else self.files(root):
            self.forget(root, known)
        self._db.execute("DELETE FROM targets WHERE root = ? AND file = ?", (root, file))
        self._db.execute("DELETE FROM roots WHERE name NOT IN (SELECT root FROM targets)")

    def files(self, root: str, prefix: str = "") -> dict[str, KnownFile]:
        """All of a root's files, or those at or below `prefix`."""
        rows = self._db.execute(
            "SELECT file, signature, content, sha256, stale FROM files"
            f" JOIN contents ON content = id WHERE {_below(prefix)}",
            {"root": root, "at": prefix},
        )
        return {
            file: KnownFile(signature=signature, content=content, sha256=sha256, stale=bool(stale))
            for file, signature, content, sha256, stale in rows
        }

    def link(self, root: str, file: str, content: int, signature: str | None) -> None:
        """Enter a file, and every document inside it."""
        self.forget(root, file)
        self._db.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (root, file, signature, content))
        self._db.execute(_EXPAND, {"root": root, "file": file, "content": content})
        for doc, member in self._db.execute(
            "SELECT doc, content FROM documents JOIN contents ON content = id"
            " WHERE root = ? AND file = ? AND format != 'record'",
            (root, file),
        ).fetchall():
            Marks(self._db).name(member, root, file, doc)

    def relink(self, root: str, file: str) -> None:
        """List a file's documents again, after some lost their members."""
        query = "SELECT content, signature FROM files WHERE root = ? AND file = ?"
        self.link(root, file, *self._db.execute(query, (root, file)).fetchone())

    def keep_earlier(self, root: str, file: str, reason: str) -> None:
        """The file cannot be read just now, so what was read of it before stays."""
        self._db.execute(
            "INSERT OR REPLACE INTO facts VALUES (?, ?)", (outdated_key(root, file), reason)
        )
        self._db.execute(
            "UPDATE files SET signature = NULL WHERE root = ? AND file = ?", (root, file)
        )

    def outdated(self) -> dict[str, str]:
        """The reason for each such file, under a key of its own."""
        return dict(
            map(tuple, self._db.execute("SELECT * FROM facts WHERE name GLOB 'outdated *'"))
        )

    def forget(self, root: str, file: str) -> None:
        self._db.execute("DELETE FROM facts WHERE name = ?", (outdated_key(root, file),))
        for table in "files", "documents", "marks":
            self._db.execute(f"DELETE FROM {table} WHERE root = ? AND file = ?", (root, file))

    def names(self, content: int | None = None) -> list[Name]:
        """A content's names, or all; a file of its own comes before a member."""
        return self._names("1") if content is None else self._names("content = ?", content)

    def names_like(self, pattern: str) -> list[Name]:
        return [name for name in self.candidates(pattern) if name.is_like(pattern)]

    def names_around(self, contents: Iterable[int], roots: Iterable[str]) -> list[Name]:
        """All in these roots, and in the files that hold these contents."""
        return self._names(
            "root IN (SELECT value FROM json_each(?)) OR (root, file) IN ("
            " SELECT root, file FROM documents WHERE content IN (SELECT value FROM json_each(?)))",
            json.dumps(list(roots)),
            json.dumps(list(contents)),
        )

    def candidates(self, pattern: str) -> list[Name]:
        """Those that hold the pattern's longest plain run. No other can match it."""
        homes = _folded("/".join(f"{root.name}/{root.path}" for root in self.roots().values()))
        runs = [run for run in _NOT_PLAIN.split(_folded(pattern)) if run not in homes]
        return self._names(_HOLDS_RUN, max(runs, key=len)) if runs else self.names()

    def documents(self, *, unread_only: bool = False) -> Iterator[tuple[Name, Document]]:
        if unread_only and not self.outdated():
            return self._documents("state != 'read'", {})
        every = self._documents("1", {})
        return (each for each in every if not unread_only or each[1].state != "read")

    def documents_in(self, root: str, prefix: str) -> Iterator[tuple[Name, Document]]:
        return self._documents(_below(prefix), {"root": root, "at": prefix})

    def _documents(self, where: str, values: dict[str, str]) -> Iterator[tuple[Name, Document]]:
        outdated = self.outdated()
        for row in self._db.execute(
            "SELECT documents.*, path, state, reason, pages, unread_pages, sha256, withdrawn"
            " FROM contents JOIN documents ON content = id JOIN roots ON root = name"
            f" WHERE {where} ORDER BY root, file, doc",
            values,
        ):
            name = _name(row)
            document = Document(
                root=name.root,
                doc=name.doc,
                path=name.path,
                state=row["state"],
                reason=row["reason"],
                pages=row["pages"],
                unread_pages=tuple(json.loads(row["unread_pages"])),
                sha256=row["sha256"],
                left_out=bool(row["withdrawn"]) or row["reason"] == HIDDEN,
            )
            if outdated and name.doc == name.file and not document.left_out:
                document = _as_of_earlier(
                    document, outdated.get(outdated_key(name.root, name.file))
                )
            yield name, document

    def _names(self, where: str, *values: object) -> list[Name]:
        rows = self._db.execute(
            "SELECT documents.*, path FROM documents JOIN roots ON root = name"
            f" WHERE {where} ORDER BY doc != file, root, doc, file",
            values,
        )
        return [_name(row) for row in rows]


def outdated_key(root: str, file: str) -> str:
    return f"outdated {json.dumps([root, file])}"


def _as_of_earlier(document: Document, reason: str | None) -> Document:
    if reason is None:
        return document
    reasons = [reason, "the library holds the version that was last read", document.reason]
    state: State = "partial" if document.state == "read" else document.state
    return replace(document, state=state, reason="; ".join(filter(None, reasons)))


def _below(prefix: str) -> str:
    """The files of :root at or below :at, as a range for the key, in which "0" follows a slash."""
    within = "AND file >= :at AND file < :at || '0' AND (file = :at OR file > :at || '/')"
    return f"root = :root {within if prefix else ''}"


def _folded(text: str) -> str:
    return normalize("NFC", text.casefold())


def _name(row: sqlite3.Row) -> Name:
    return Name(
        root=row["root"],
        folder=os.fsdecode(row["path"]),
        file=row["file"],
        doc=row["doc"],
        content=row["content"],
    )


def _matches(pattern: str, paths: Iterable[str], homes: Iterable[str]) -> bool:
    """A home counts only when spelt out, or "*2019*" would match all of a root named "2019"."""
    pattern = normalize("NFC", pattern).removeprefix("./").rstrip("/")
    spelt = (f"{pattern}/", _ESCAPED.sub(r"\1", f"{pattern}/"))
    starts = [""] + [
        f"{home}/"
        for home in (normalize("NFC", home) for home in homes)
        if any(each.startswith(f"{home}/") for each in spelt)
    ]
    starts += ["/"] * pattern.startswith("**/")  # So that "**/a.pdf" matches at the top too.
    return bool(pattern) and any(
        f"{path}/".startswith(spelt) or fnmatchcase(path, pattern)
        for path in (start + normalize("NFC", path) for path in paths for start in starts)
    )
