"""What the public calls accept, made plain."""

from collections.abc import Iterable
from typing import TypeVar, cast

from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike

Patterns = str | Iterable[str]
T = TypeVar("T", bound=PathLike)


def one_or_several(given: T | Iterable[T]) -> list[T]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return list(cast("Iterable[T]", given)) if several else [cast("T", given)]


def require_count(name: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise InputError(f"{name} must be at least 1.")
