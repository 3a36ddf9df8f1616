"""Keeping Rust's report of a panic off the terminal. Python's binding has no hook for it."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STDERR = 2
_PANIC = b"panicked at"
_holding = threading.RLock()  # The descriptor belongs to the whole process.


@contextmanager
def panics_unprinted() -> Iterator[None]:
    """Standard error is held back, and printed afterwards unless it tells of a panic."""
    if sys.__stderr__ is None:
        yield
        return
    with _holding, tempfile.TemporaryFile() as held, os.fdopen(os.dup(_STDERR), "wb", 0) as real:
        try:
            os.dup2(held.fileno(), _STDERR)
            yield
        finally:
            os.dup2(real.fileno(), _STDERR)
            held.seek(0)
            if (said := held.read()) and _PANIC not in said:
                with suppress(OSError):
                    real.write(said)
