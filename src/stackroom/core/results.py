"""The values that callers get back. Their fields mirror the command line's JSON."""

from typing import Literal

Kind = Literal["text", "table", "figure"]
