"""Prompt templates, kept as text files beside the code that uses them."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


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
