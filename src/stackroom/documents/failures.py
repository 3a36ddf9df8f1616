"""Words for the ways a file can fail."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from stackroom.core.errors import StackroomError, UnreadableError
from stackroom.documents.source import ReadOptions


def damaged(kind: str, cause: object) -> UnreadableError:
    return UnreadableError(f"The file is damaged, or is not {kind} ({cause}).")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, which on bad input may raise anything at all."""
    try:
        yield
    except (StackroomError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # A full disk is no fault of the file's.
        raise damaged(kind, str(error) or type(error).__name__) from error


def password_needed(options: ReadOptions) -> str:
    tried = ", and none of those given opens it" if options.passwords else ""
    return f"A password is needed{tried}. Supply it with --passwords FILE."
