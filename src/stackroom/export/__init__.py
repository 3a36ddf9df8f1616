"""Saving an answer or a report. `content` decides what is shown, and each format how."""

import tempfile
from importlib import import_module
from pathlib import Path

from stackroom.core.errors import InputError
from stackroom.core.files import replacing
from stackroom.core.results import Answer, Report
from stackroom.core.serial import to_json
from stackroom.core.settings import PathLike

_MODULES = {".md": "markdown", ".docx": "word", ".pdf": "pdf"}
SUFFIXES = (".html", *_MODULES, ".pptx", ".json")


def save(
    result: Report | Answer,
    path: PathLike,
    *,
    with_workings: bool = False,
    full_pages: bool = False,
) -> None:
    """Write the file whole or not at all. It may be .html, .md, .docx, .pdf, .pptx or .json.

    It holds only what the result cites. `with_workings` adds the research, other documents' names
    and the originals' paths; `full_pages` shows whole pages in place of the part around a quote.
    """
    if not isinstance(result, Report | Answer):
        raise InputError(f"Only a Report or an Answer can be saved, not {type(result).__name__}.")
    write(result, Path(path).expanduser(), with_workings=with_workings, full_pages=full_pages)


def write(
    result: Report | Answer, target: Path, *, with_workings: bool, full_pages: bool, index: str = ""
) -> None:
    """As `save`. `index` names a page in the same folder, to which an HTML file leads back."""
    check_destination(target)
    data = _rendered(result, target.suffix.lower(), with_workings, full_pages, index)
    with replacing(target) as draft:
        draft.write_bytes(data)


def check_destination(path: PathLike) -> None:
    """Refuse now what `save` would refuse later. Nothing is left behind."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {target}: end its name with one of {', '.join(SUFFIXES)}."
        )
    try:
        if target.is_dir():
            raise InputError(f"Cannot write {target}: it is a folder.")
        nearest = next(folder for folder in target.absolute().parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error


def _rendered(
    result: Report | Answer, suffix: str, with_workings: bool, full_pages: bool, index: str
) -> bytes:
    from stackroom.export.content import present
    from stackroom.export.redaction import redacted

    shown = result if with_workings else redacted(result)
    if suffix == ".json":
        return f"{to_json(shown)}\n".encode()
    paper = present(shown)
    if suffix == ".html":
        from stackroom.export import html
        from stackroom.export.cited_pages import cited_pages

        sources = [citation.source for citation in result.citations]
        return html.render(paper, cited_pages(sources, full_pages=full_pages), index)
    if suffix == ".pptx":
        from stackroom.export.slides import powerpoint
        from stackroom.export.slides.storyline import storyline

        return powerpoint.render(storyline(shown, paper))
    data: bytes = import_module(f"{__name__}.{_MODULES[suffix]}").render(paper)
    return data
