"""Taking documents out of a library, leaving no trace of their text."""

import glob
from collections.abc import Sequence

from stackroom.core.errors import InputError
from stackroom.index.store import Store


def withdraw(store: Store, patterns: Sequence[str], roots: Sequence[str]) -> tuple[str, ...]:
    """Withdraw matching documents with their copies, forget these roots, and list what went."""
    names = store.ledger.names()
    for root in roots:
        store.ledger.require_root(root)
    contents = set()
    for pattern in patterns:
        named = [name for name in names if name.is_named_by(pattern)]
        # "scan [1].pdf" is also a glob for "scan 1.pdf".
        exactly = [name for name in named if name.is_named_by(glob.escape(pattern))]
        matched = {twin for n in exactly or named for twin in store.contents.twins(n.content)}
        if not matched:
            raise InputError(
                f"No document matches {pattern!r}, so nothing was removed. "
                "`stackroom status --all` lists them."
            )
        contents |= matched
    for content in contents:
        store.contents.withdraw(content)
    for root, file in {(name.root, name.file) for name in names if name.content in contents}:
        store.ledger.relink(root, file)
    for root, file in store.ledger.targets():
        if root in roots:
            store.ledger.unfollow(root, file)
    store.purge()
    kept = {name for name in store.ledger.names() if name.content not in contents}
    return tuple(name.doc for name in names if name not in kept)
