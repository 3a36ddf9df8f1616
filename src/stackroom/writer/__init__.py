"""Writing from quotes, and checking what was written."""
