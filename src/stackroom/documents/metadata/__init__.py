"""A document's own title and date."""
