"""Office files with a password."""

import tempfile
from pathlib import Path

import msoffcrypto
import olefile
from msoffcrypto.exceptions import DecryptionError, FileFormatError

from stackroom.core.errors import UnreadableError
from stackroom.documents.failures import password_needed
from stackroom.documents.source import ReadOptions

# Office locks files that it opens without asking with these: Excel's, then PowerPoint's.
_BUILT_IN_PASSWORDS = ("VelvetSweatshop", "/01Hannes Ruescher/01")


def unlocked(path: Path, options: ReadOptions) -> Path:
    """The file itself if it has no password, else an opened copy in the scratch folder."""
    with path.open("rb") as file:
        if file.read(len(olefile.MAGIC)) != olefile.MAGIC:
            return path
        try:
            office_file = msoffcrypto.OfficeFile(file)
            if not office_file.is_encrypted():
                return path
        except FileFormatError:  # From before 1997.
            return path
        for password in (*options.passwords, *_BUILT_IN_PASSWORDS):
            with tempfile.NamedTemporaryFile(dir=options.scratch, delete=False) as copy:
                try:
                    office_file.load_key(password=password)
                    office_file.decrypt(copy)
                except DecryptionError:
                    continue
            return Path(copy.name)
    raise UnreadableError(password_needed(options))
