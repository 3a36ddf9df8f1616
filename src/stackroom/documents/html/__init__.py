"""What a browser would show of a web page."""
