"""One HTML file that loads nothing, with the cited pages inside it."""

import base64
import hashlib
from collections.abc import Mapping

import jinja2

from stackroom.export import template
from stackroom.export.cited_pages import CitedPages
from stackroom.export.direction import is_rtl
from stackroom.export.paper import Paper


def page_template(source: str) -> jinja2.Template:
    """Whatever it is given stays text, unless the template marks it safe."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = _base64
    environment.filters["direction"] = lambda text: "rtl" if is_rtl(text) else "ltr"
    return environment.from_string(source)


def render(paper: Paper, cited_pages: Mapping[str, CitedPages], index: str) -> bytes:
    style, script = template("base.css") + template("report.css"), template("report.js")
    page = page_template(template("report.html")).render(
        paper=paper,
        cited_pages=cited_pages,
        index=index,
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; img-src data:; style-src {_allowed(style)}; "
            f"script-src {_allowed(script)}; base-uri 'none'; form-action 'none'"
        ),
    )
    return page.encode()


def _allowed(text: str) -> str:
    """The Content-Security-Policy source that admits this inline text and no other."""
    return f"'sha256-{_base64(hashlib.sha256(text.encode()).digest())}'"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
