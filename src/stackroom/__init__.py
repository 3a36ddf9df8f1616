"""Offline research over a private collection of documents."""

from stackroom.core import offline as offline
