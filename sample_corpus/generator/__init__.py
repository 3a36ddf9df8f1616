"""Builds the fictional archive: `content` holds the words, `render` makes the files."""
