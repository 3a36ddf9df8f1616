"""The library's SQLite file: opening, migrating and scrubbing it."""
