"""What the documents say. Every name, place and figure is invented."""
