"""What `doctor` reports."""

from dataclasses import dataclass
from typing import Literal

# A warning limits what can be done; a fault gives errors or wrong results, or exposes the text.
Health = Literal["ok", "warning", "fault"]


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    state: Health
    detail: str
    advice: str | None = None  # What to do; None when all is well.


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkup:
    ok: bool  # No check found a fault.
    checks: tuple[Check, ...]
