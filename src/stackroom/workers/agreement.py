"""Whether a worker has what this machine has, without which results would depend on the worker."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import TypeVar

from stackroom.core.checksums import code_version
from stackroom.core.errors import StackroomError

R = TypeVar("R", bound=str)


class ClusterError(StackroomError):
    """The cluster cannot be reached, has no workers, or has one that is unfit."""


def program() -> dict[str, str]:
    """With a checksum, since builds from different commits may share a version."""
    return {"Stackroom": f"{version('stackroom')} (code {code_version()[:12]})"}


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
