"""One HTML file that loads nothing, with the cited pages inside it."""

import hashlib
from collections.abc import Mapping

from stackroom.export.cited_pages import CitedPages
from stackroom.export.paper import Paper
from stackroom.export.templating import as_base64, page_template, template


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
    return f"'sha256-{as_base64(hashlib.sha256(text.encode()).digest())}'"
