"""One module a file format, each turning content into the same bytes on every run."""
