"""The implementations of the roles. None of them imports torch or transformers."""

import os

# Idle OpenMP threads spin by default, which starves the other runtimes and other programs.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
