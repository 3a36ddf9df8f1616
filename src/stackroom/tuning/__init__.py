"""Preference tuning of the chat model on one library. docs/tuning.md explains the method."""
