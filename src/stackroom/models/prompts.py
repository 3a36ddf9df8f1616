"""Prompt templates, kept as text files beside the code that uses them."""

import tomllib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from stackroom.models.roles import Message


def render(package: str, name: str, /, **values: object) -> str:
    """Fill in `<package>/prompts/<name>.txt`. A line that holds only a block tag leaves no gap."""
    return _environment(package).get_template(f"{name}.txt").render(values)


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def with_examples(package: str, name: str, request: str) -> list[Message]:
    """The request, after the instruction and examples of `<package>/prompts/<name>.toml`.

    Small models follow examples given as earlier turns far better than an instruction.
    """
    return [*_opening(package, name), Message("user", request)]


@cache
def _opening(package: str, name: str) -> tuple[Message, ...]:
    stored = tomllib.loads(files(package).joinpath(f"prompts/{name}.toml").read_text("utf-8"))
    opening = [Message("system", stored["system"].strip())]
    for example in stored["examples"]:
        opening.append(Message("user", example["request"].strip()))
        opening.append(Message("assistant", example["reply"].strip()))
    return tuple(opening)
