"""Bringing a library in line with its folders."""
