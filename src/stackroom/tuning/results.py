"""What `tune` reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Tuning:
    pairs: int = 0  # That the adapter has been trained on, in this run and the earlier ones.
    # Mean scores from 0 to 1, without the adapter and with it. None for what was not measured.
    before: float | None = None
    after: float | None = None
    tasks: int = 0  # From the documents kept aside.
    low: float | None = None  # The 95% interval of the gain.
    high: float | None = None
    adapter: str | None = None
    in_use: bool = False
    reason: str | None = None  # Why it is not.
    seconds: float = 0.0
    warnings: tuple[str, ...] = ()
