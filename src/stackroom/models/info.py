"""What `models list` and `models pull` report."""

from dataclasses import dataclass
from typing import Literal

from stackroom.core.settings import Role

State = Literal["ready", "missing", "unavailable", "damaged"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelInfo:
    profile: str
    role: Role
    source: str  # A hub id, a local path, or a server's address.
    state: State  # "unavailable": optional, and the last pull could not get it.
    reason: str | None  # Why it is not ready.
    path: str | None
    bytes: int  # On disk.
    sha256: str | None  # Of the checkpoint it was made from.
    active: bool  # Belongs to the profile in use.
