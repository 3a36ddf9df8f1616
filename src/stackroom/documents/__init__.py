"""Bytes to elements that know their place."""
