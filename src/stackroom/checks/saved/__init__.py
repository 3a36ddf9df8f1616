"""Checking a saved result against the original files."""
