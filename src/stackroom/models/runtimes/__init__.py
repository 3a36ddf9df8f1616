"""The implementations of the roles. None of them imports torch or transformers."""

import os

# Idle OpenMP threads spin by default, which starves the other runtimes and other programs. But a
# token takes hundreds of short steps, and waking a thread for each can cost more than the step. So
# GNU's OpenMP, which can be told to, spins for a thirtieth of its usual time before it sleeps.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
