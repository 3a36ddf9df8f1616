"""A cluster's address, and which connections to it the user has permitted."""

import re
from dataclasses import dataclass
from pathlib import Path

from stackroom.core.errors import InputError
from stackroom.core.settings import is_loopback

# Given anything else, Dask may start a cluster of its own, or probe a public address.
_ADDRESS = re.compile(r"((tcp|tls)://)?(?P<host>[\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>\d{1,5})")


@dataclass(frozen=True, slots=True)
class Scheduler:
    address: str
    library: Path  # Where what is sent and received waits meanwhile.
    allow_unencrypted: bool = False

    def __post_init__(self) -> None:
        parts = _ADDRESS.fullmatch(self.address)
        if not parts or int(parts["port"]) > 65_535:
            raise InputError(
                f"{self.address!r} is not a scheduler's address. Give it as tls://host:8786 or "
                "tcp://localhost:8786."
            )
        self.require_private(self.address)

    def require_private(self, address: str) -> None:
        """Of the scheduler or of a worker, since the documents travel to both."""
        parts = _ADDRESS.fullmatch(address)
        is_here = parts and is_loopback(parts["host"].strip("[]"))
        if not (is_here or address.startswith("tls://") or self.allow_unencrypted):
            raise InputError(
                f"{address} is not at localhost or a loopback address, and the documents would "
                "travel to it unencrypted. Use tls://, or add --allow-unencrypted to permit that."
            )
