"""The web reader: a local server on the public API, and the page that it serves."""
