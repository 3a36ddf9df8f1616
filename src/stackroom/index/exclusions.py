"""What the user has removed, noted so that it is known again however it comes back.

A removed document is known by several keys: its hash, its place and, for mail, its message.
Each key is a row of `facts`, whose value lists the removals that it belongs to.
A removal goes by the first key that was noted for it.
"""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from stackroom.index.contents import Contents
from stackroom.index.ledger import Ledger, Root

_PREFIX = "removed "
_STARTING = "name >= ?1 AND name < ?1 || char(127)"  # Keys are ASCII.
_MESSAGE = "(SELECT term FROM marks WHERE marks.content = contents.id AND field = 'message')"
_WITHDRAWN = f"""
    SELECT root, file, doc, sha256, {_MESSAGE} AS message
    FROM contents JOIN documents ON content = id WHERE state != 'read' AND withdrawn
"""
_INSIDE = f"""
    WITH RECURSIVE inside(id) AS (
        SELECT content FROM members WHERE parent = ?
        UNION SELECT content FROM members JOIN inside ON parent = inside.id
    ) SELECT sha256, {_MESSAGE} FROM contents WHERE id IN inside AND sha256 IS NOT NULL
"""


@dataclass(frozen=True, slots=True)
class DocumentPath:
    root: Root
    file: str
    doc: str


@dataclass(frozen=True, slots=True)
class Identity:
    sha256: str | None
    message: str | None = None  # The same for a mail whatever flags its mailbox gives it.


class Exclusions:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def exist(self) -> bool:
        query = f"SELECT 1 FROM facts WHERE {_STARTING} LIMIT 1"
        return bool(self._db.execute(query, (_PREFIX,)).fetchone())

    def covers(self, what: DocumentPath | Identity) -> bool:
        return bool(self._removals(_keys(what)))

    def note_withdrawn(self) -> None:
        """Learn the present keys of all that is withdrawn, which follow it as it changes."""
        roots = Ledger(self._db).roots()
        mailboxes: dict[tuple[str, str], tuple[str, ...]] = {}
        for root, file, doc, *identity in self._db.execute(
            f"{_WITHDRAWN} AND NOT stale"
        ).fetchall():
            if (root, file) not in mailboxes:
                mailboxes[root, file] = self._mailboxes(root, file)
            keys = _keys(Identity(*identity))
            # A message's name is only its number, which passes to another when one is deleted.
            if not doc.startswith(mailboxes[root, file]):
                keys += _keys(DocumentPath(roots[root], file, doc))
            self._note(keys, self._removals(keys) or keys[:1])
        for name, _ in self._starting(f"{_PREFIX}place "):
            if json.loads(name.removeprefix(f"{_PREFIX}place "))[0] not in roots:
                self._db.execute("DELETE FROM facts WHERE name = ?", (name,))

    def inside(self, content: int) -> list[Identity]:
        """Its members, to any depth."""
        return [Identity(*row) for row in self._db.execute(_INSIDE, (content,))]

    def note_members(self, container: Identity, members: Iterable[Identity]) -> None:
        """These left with the container, and return with it. Each can also return alone."""
        removals = self._removals(_keys(container))
        for member in members if removals else ():
            if not self.holders(member):
                self._note(keys := _keys(member), [*removals, keys[0]], "REPLACE")

    def holders(self, identity: Identity) -> list[int]:
        """The contents that are this document and are not withdrawn."""
        rows = self._db.execute(
            "SELECT id FROM contents WHERE NOT withdrawn AND id IN ("
            " SELECT id FROM contents WHERE sha256 = ?"
            " UNION SELECT content FROM marks WHERE term = ? AND field = 'message')",
            (identity.sha256, identity.message),
        )
        return [row[0] for row in rows]

    def identity(self, content: int) -> Identity:
        query = f"SELECT sha256, {_MESSAGE} FROM contents WHERE id = ?"
        return Identity(*self._db.execute(query, (content,)).fetchone())

    def known_by_hash_only(self, root: str, file: str) -> dict[str, str]:
        """The hashes of a file's removed documents that have no message noted, by name."""
        rows = self._db.execute(f"{_WITHDRAWN} AND root = ? AND file = ?", (root, file)).fetchall()
        return {
            row["doc"]: row["sha256"]
            for row in rows
            if not row["message"] and self.covers(Identity(row["sha256"]))
        }

    def restore(self, root: Root, file: str, identity: Identity) -> None:
        """Undo the removal of this file, of all in it, and of their copies."""
        rows = self._db.execute(f"{_WITHDRAWN} AND root = ? AND file = ?", (root.name, file))
        identities = [identity, *(Identity(row["sha256"], row["message"]) for row in rows)]
        keys = [key for each in identities for key in _keys(each)]
        for key in _keys(DocumentPath(root, file, "")):
            keys += [name for name, _ in self._starting(key.removesuffix('""]'))]
        # A member's last removal is its own. The others are those of what it was in.
        undone = {own for key in keys for own in self._listed(key)[-1:]}
        hashes = []
        for name, removals in self._starting(_PREFIX) if undone else ():
            if not undone.isdisjoint(json.loads(removals)):
                self._db.execute("DELETE FROM facts WHERE name = ?", (name,))
                hashes.append(name.removeprefix(f"{_PREFIX}sha256 "))
        Contents(self._db).restore(root.name, file, hashes)

    def _mailboxes(self, root: str, file: str) -> tuple[str, ...]:
        rows = self._db.execute(
            "SELECT doc || '/' FROM documents JOIN contents ON content = id"
            " WHERE root = ? AND file = ? AND format = 'mbox'",
            (root, file),
        )
        return tuple(row[0] for row in rows)

    def _starting(self, start: str) -> list[sqlite3.Row]:
        return self._db.execute(f"SELECT * FROM facts WHERE {_STARTING}", (start,)).fetchall()

    def _listed(self, key: str) -> list[str]:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else []

    def _removals(self, keys: Iterable[str]) -> list[str]:
        return next(filter(None, map(self._listed, keys)), [])

    def _note(self, keys: Iterable[str], removals: list[str], if_known: str = "IGNORE") -> None:
        rows = ((key, json.dumps(removals)) for key in keys)
        self._db.executemany(f"INSERT OR {if_known} INTO facts VALUES (?, ?)", rows)


def _keys(what: DocumentPath | Identity) -> list[str]:
    if isinstance(what, Identity):
        named = {"sha256": what.sha256, "message": what.message}
    else:
        # A root keeps its name when its folder moves; a file keeps its path in another root.
        within = what.doc.removeprefix(what.file)
        named = {
            "place": json.dumps([what.root.name, what.file, within]),
            "path": json.dumps([str(what.root.path / what.file), within]),
        }
    return [f"{_PREFIX}{kind} {value}" for kind, value in named.items() if value]
