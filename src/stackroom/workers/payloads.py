"""A value packed with the files that its paths name, for a machine that cannot see them."""

import io
import os
import pickle
import shutil
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import ZipFile

CHUNK_BYTES = 4 * 1024**2  # Dask warns of tasks over 10 MB.
_VALUE = "value"


class Payload:
    """A call, ready to send. It lies in a file with no name, so a killed run leaves nothing."""

    def __init__(
        self, folder: Path, task: Callable[..., object], /, *args: object, **kwargs: object
    ) -> None:
        """`folder` is the one to spool in: the library's, as a payload holds documents' text."""
        self.folder = folder
        self._file = spool(folder)
        self._lock = threading.Lock()
        self._paths: list[Path] = []
        try:
            pack((task, args, kwargs), self._file, self._name)
        except BaseException:
            self.close()
            raise
        self.size = self._file.seek(0, io.SEEK_END)

    def read(self, offset: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(CHUNK_BYTES)

    def place(self, name: str) -> Path:
        """Where a file that the task made in one of its folders belongs on this machine."""
        number, _, below = name.partition("/")
        folder = self._paths[int(number)]
        if not folder.is_dir():
            raise ValueError(f"a task may not send back {folder}, which it was only to read")
        return folder / below

    def close(self) -> None:
        self._file.close()

    def _name(self, path: Path) -> str:
        self._paths.append(path)
        return str(len(self._paths) - 1)


def spool(folder: Path) -> IO[bytes]:
    return SpooledTemporaryFile(
        CHUNK_BYTES, dir=str(folder) if os.access(folder, os.W_OK) else None
    )


def pack(value: object, file: IO[bytes], name_of: Callable[[Path], str | None]) -> None:
    """A path that is given no name travels without its file."""
    with ZipFile(file, "w", strict_timestamps=False) as archive:

        class Pickler(pickle.Pickler):
            def persistent_id(self, found: object) -> str | None:
                if not isinstance(found, Path) or (name := name_of(found)) is None:
                    return None
                for path in _tree(found):
                    archive.write(path, Path(name, path.relative_to(found)))
                return name

        pickled = io.BytesIO()
        Pickler(pickled).dump(value)
        archive.writestr(_VALUE, pickled.getvalue())


def unpack(file: IO[bytes], place_of: Callable[[str], Path]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Path:
            return place_of(name)

    with ZipFile(file) as archive:
        for entry in archive.infolist():
            if entry.is_dir():
                place_of(entry.filename).mkdir(parents=True, exist_ok=True)
            elif entry.filename != _VALUE:
                with archive.open(entry) as source, place_of(entry.filename).open("wb") as target:
                    shutil.copyfileobj(source, target)
        return Unpickler(io.BytesIO(archive.read(_VALUE))).load()


def _tree(path: Path) -> Iterator[Path]:
    yield path
    if path.is_dir():
        yield from sorted(path.rglob("*"))
