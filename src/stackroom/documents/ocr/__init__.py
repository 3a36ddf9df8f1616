"""Reading the words in scans and pictures."""
