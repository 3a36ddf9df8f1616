"""Letting requests have the processor ahead of background work."""

import os
import sys
from contextlib import suppress

_NICENESS = 5  # A third of a request's share. More would let other programs starve the work.


def lower_priority() -> None:
    """Of this thread, and the threads that models start from it. Only Linux keeps one a thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)
