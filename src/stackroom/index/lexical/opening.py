"""Choosing the back end that a library was made with."""

from pathlib import Path

from stackroom.index.lexical.backend import LexicalIndex


def open_lexical(library: Path, backend: str, *, write: bool, verify: bool = False) -> LexicalIndex:
    """Each back end keeps its files in a folder of its own name.

    `verify` reads every byte against its checksum, however large the file.
    """
    if backend == "lucene":
        from stackroom.index.lexical.lucene_index import LuceneIndex

        return LuceneIndex(library / backend, write=write, verify=verify)
    from stackroom.index.lexical.tantivy_index import TantivyIndex

    return TantivyIndex(library / backend, write=write, verify=verify)
