"""Models: their roles, runtimes, profiles, download and conversion."""
