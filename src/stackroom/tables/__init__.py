"""Tables as data: gathered from their rows, typed, and queried read-only."""
