"""The files in `templates`, and filling them in."""

import base64
from importlib.resources import files

import jinja2

from stackroom.export.direction import is_rtl


def template(name: str) -> str:
    """Any page can take its colours, type and tables from "base.css"."""
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def page_template(source: str) -> jinja2.Template:
    """Whatever it is given stays text, unless the template marks it safe."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = as_base64
    environment.filters["direction"] = lambda text: "rtl" if is_rtl(text) else "ltr"
    return environment.from_string(source)


def as_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
