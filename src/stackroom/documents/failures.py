"""Words for the ways a file can fail."""

import errno
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from stackroom.core.elements import Element, Gap, Part
from stackroom.core.errors import StackroomError, UnreadableError
from stackroom.documents.source import ReadOptions

_LOST_CHARACTER = re.compile(r"\w\ufffd|\ufffd\w")  # One that stands alone is mostly a bullet.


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


def with_lost_characters_reported(parts: Iterable[Part]) -> Iterator[Part]:
    """Bytes outside a file's encoding, and glyphs that have no character, are both read as "�"."""
    is_lost = False
    for part in parts:
        if not is_lost and isinstance(part, Element) and "\ufffd" in part.text:
            is_lost = bool(_LOST_CHARACTER.search(part.text))
        yield part
    if is_lost:
        yield Gap(reason='Some characters could not be read, and stand as "�" in their words.')


def password_needed(options: ReadOptions) -> str:
    tried = ", and none of those given opens it" if options.passwords else ""
    return f"A password is needed{tried}. Supply it with --passwords FILE."
