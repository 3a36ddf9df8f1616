"""What earlier research found. It is a short cut to the originals, never a source."""
