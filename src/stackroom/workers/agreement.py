"""Whether a worker has what this machine has, without which results would depend on the worker."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from stackroom.core.errors import StackroomError

R = TypeVar("R", bound=str)

_PACKAGE = Path(__file__).parents[1]


class ClusterError(StackroomError):
    """The cluster cannot be reached, has no workers, or has one that is unfit."""


def program() -> dict[str, str]:
    """With a checksum, since builds from different commits may share a version."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_text(encoding="utf-8").encode())
    return {"Stackroom": f"{version('stackroom')} (code {digest.hexdigest()[:12]})"}


def model_facts(identities: Mapping[R, str]) -> dict[str, str]:
    return {f"{role.replace('_', ' ')} model": identity for role, identity in identities.items()}


def require_same(wanted: Mapping[str, str], found: Mapping[str, str]) -> None:
    """Called on a worker, with what the driving machine has as `wanted`."""
    differences = [
        f"its {name} is {found.get(name, 'missing')}, where this machine's is {value}"
        for name, value in wanted.items()
        if found.get(name) != value
    ]
    if differences:
        raise ClusterError(
            f"{'; '.join(differences)}. Install the same on every machine; `stackroom models "
            "export` and `stackroom models import` carry models."
        )
