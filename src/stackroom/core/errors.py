"""Expected failures. Each message names the cause and, where there is one, the next step."""


class StackroomError(Exception):
    """Base of every failure that Stackroom expects."""


class InputError(StackroomError, ValueError):
    """A question, path, option or setting that cannot be used."""


class LibraryError(StackroomError):
    """The library is missing, empty, busy, damaged or cannot be written."""


class ModelError(StackroomError):
    """A model is missing, damaged, unsuitable or cannot be fetched."""


class UnreadableError(StackroomError):
    """A document of a known format cannot be read; the ledger lists it as failed."""


class UnsupportedError(StackroomError):
    """A file is not something Stackroom reads; the ledger lists it as skipped."""
