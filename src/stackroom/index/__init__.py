"""A library on disk: SQLite, and the indexes derived from it."""
