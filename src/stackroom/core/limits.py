"""Input past these is refused. They are set well above real use."""

MAX_FILE_BYTES = 2 * 1024**3
MAX_PAGES = 10_000
MAX_PIXELS = 250_000_000
MAX_ARCHIVE_BYTES = 8 * 1024**3  # All that one file expands to, nested archives included.
MAX_ARCHIVE_MEMBERS = 200_000
MAX_NESTING = 8
MAX_SILENT_SECONDS = 180  # A parser that yields nothing for this long is taken to hang.
MAX_QUERY_CHARACTERS = 2_000
