"""Taking documents out of a library, leaving no trace of their text."""

import glob
from collections.abc import Sequence

from stackroom.core.errors import InputError
from stackroom.index.store import Store


def withdraw(store: Store, patterns: Sequence[str], roots: Sequence[str]) -> tuple[str, ...]:
    """Withdraw matching documents with their copies, forget these roots, and list what went."""
    store.reconcile_lexical()
    for root in roots:
        store.ledger.require_root(root)
    contents = set()
    for pattern in patterns:
        named = [name for name in store.ledger.candidates(pattern) if name.is_named_by(pattern)]
        # "scan [1].pdf" is also a glob for "scan 1.pdf".
        exactly = [name for name in named if name.is_named_by(glob.escape(pattern))]
        matched = {name.content for name in exactly or named}
        if not matched:
            raise InputError(
                f"No document matches {pattern!r}, so nothing was removed. "
                "`stackroom status --all` lists them."
            )
        contents |= matched
    exclusions = store.exclusions
    # The same bytes may have been parsed as another format, and the same mail with other flags.
    contents |= {
        twin for each in contents for twin in exclusions.holders(exclusions.identity(each))
    }
    names = store.ledger.names_around(contents, roots)
    taken = {each: (exclusions.identity(each), exclusions.inside(each)) for each in contents}
    for content, (identity, _) in taken.items():
        store.contents.withdraw(content)
        store.marks.message(content, identity.message)
    for root, file in {(name.root, name.file) for name in names if name.content in contents}:
        store.ledger.relink(root, file)
    for root, file in store.ledger.targets():
        if root in roots:
            store.ledger.unfollow(root, file)
    store.contents.drop_unused()
    exclusions.note_withdrawn()
    for identity, members in taken.values():
        exclusions.note_members(identity, members)
    store.purge()
    left = store.ledger.names_around(contents, roots)
    kept = {name for name in left if name.content not in contents}
    return tuple(name.doc for name in names if name not in kept)
