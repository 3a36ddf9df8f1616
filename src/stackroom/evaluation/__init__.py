"""Scoring the engine on a question set."""
