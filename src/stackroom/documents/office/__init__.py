"""What the Office and OpenDocument readers share."""
