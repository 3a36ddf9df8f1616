"""Planning the searches that a question needs."""
