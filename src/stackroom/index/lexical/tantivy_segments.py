"""Building tantivy's segments aside, and publishing them in the index's own list.

Erasing a passage means making its segment again. A writer on the index itself would merge
segments until one held most of the library, and the Python binding has no way to stop it.
"""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import tantivy

from stackroom.index.lexical.tantivy_files import META, files_of

Segment = dict[str, Any]  # As meta.json lists it.

MOST_PASSAGES = 32_768  # In a segment.
# Tantivy merges segments when it is shown this many, of up to this size.
_MERGED_AT_ONCE, _SMALL = 8, 10_000
_HEAP_BYTES = 32_000_000
_MANAGED = ".managed.json"  # The files that tantivy may delete once no segment has them.


class Segments:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._staging = folder / "staging"
        self._meta = json.loads((folder / META).read_bytes())
        self.published: list[Segment] = self._meta["segments"]  # In a searcher's order.

    def build(
        self, documents: Iterable[tantivy.Document], merging: Sequence[Segment] = ()
    ) -> list[Segment]:
        """New segments, whose files lie in the index's folder but are not yet published."""
        shutil.rmtree(self._staging, ignore_errors=True)  # A killed writer leaves it.
        self._staging.mkdir()
        try:
            for name in _names(merging):
                shutil.copyfile(self._folder / name, self._staging / name)
            _write(self._staging / META, self._meta | {"segments": merging})
            writer = _writer(self._staging)
            try:
                for document in documents:
                    writer.add_document(document)
                writer.commit()
            finally:
                writer.wait_merging_threads()
            built: list[Segment] = json.loads((self._staging / META).read_bytes())["segments"]
            for name in _names(built) - _names(merging):
                (self._staging / name).replace(self._folder / name)
            return built
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def publish(self, segments: list[Segment]) -> None:
        """Make these the index, in one step, and delete the files of any other."""
        small = [each for each in segments if each["max_doc"] <= _SMALL and not each["deletes"]]
        merging = sorted(small, key=lambda each: each["max_doc"])[:_MERGED_AT_ONCE]
        size = sum(each["max_doc"] for each in merging)
        if len(merging) == _MERGED_AT_ONCE and size <= MOST_PASSAGES:
            segments = [each for each in segments if each not in merging] + self.build((), merging)
        _write(self._folder / META, self._meta | {"segments": segments})
        shutil.rmtree(self._staging, ignore_errors=True)
        held = {path.name for path in self._folder.glob("[!.]*") if path.stem != Path(META).stem}
        if held != _names(segments):
            # Tantivy deletes under a lock that readers take. Without a commit it merges nothing.
            _write(self._folder / _MANAGED, sorted(held))
            writer = _writer(self._folder)
            writer.garbage_collect_files()
            writer.wait_merging_threads()


def _writer(folder: Path) -> tantivy.IndexWriter:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index.writer(_HEAP_BYTES, num_threads=1)


def _names(segments: Iterable[Segment]) -> set[str]:
    return {name for segment in segments for name in files_of(segment)}


def _write(path: Path, value: object) -> None:
    with (draft := path.with_suffix(".part")).open("w", encoding="utf-8") as file:
        json.dump(value, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
