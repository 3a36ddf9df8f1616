"""PDF, set by typst. Text reaches it as JSON data, so none of it can be read as markup."""

import dataclasses
import json
import re

import typst

from stackroom.core.errors import StackroomError
from stackroom.export.paper import Paper, Paragraph, Run, with_text
from stackroom.export.templating import template

_PROBE = b"#for character in json(bytes(sys.inputs.characters)) [#box(character) ]"
_UNDRAWN = re.compile(r'the text `"(.+?)"` could not be displayed')
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
_LONG_WORD = re.compile(r"(?<!\S)(?![0-9a-f]{64}(?!\S))[!-~]{30,}")  # But not a checksum.
_PIECE = re.compile(r"[^/_-]{1,12}[/_-]?|.")
_DERIVED = ("kind", "reference", "rtl", "shares")  # What the template needs besides the fields.


def render(paper: Paper) -> bytes:
    fonts = typst.Fonts()
    paper = with_text(_drawable(paper, fonts), _breakable)
    # Handed over in memory, so that no quote or figure is written to the temporary folder.
    inputs = {"paper": json.dumps(paper, default=_plain)}
    try:
        return typst.compile(template("report.typ").encode(), font_paths=fonts, sys_inputs=inputs)
    except typst.TypstError as error:
        raise StackroomError(f"The PDF could not be set: {error.message}") from error


def _drawable(paper: Paper, fonts: typst.Fonts) -> Paper:
    """A character that no font has would be an empty box. It is spelt out, under a notice."""
    lacking = _lacking(set(json.dumps(paper, default=_plain, ensure_ascii=False)), fonts)
    if not lacking:
        return paper
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in lacking}
    notice = (
        "No font on the computer that made this PDF has some of its characters, so they are shown "
        f"as codes such as {codes[min(codes)]}. Install a font for their script, such as Noto, and "
        "save it again; or use the HTML or DOCX format."
    )
    paper = with_text(paper, lambda text: text.translate(codes))
    return dataclasses.replace(paper, blocks=(Paragraph((Run(notice),), "notice"), *paper.blocks))


def _lacking(characters: set[str], fonts: typst.Fonts) -> set[str]:
    """Typst names such characters only when asked for PDF/A, which forbids them."""
    unusual = sorted(character for character in characters if not character.isascii())
    inputs = {"characters": json.dumps(unusual)}
    try:
        typst.compile(
            _PROBE, font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0
        )
    except typst.TypstError as error:
        named = "".join(_UNDRAWN.findall(error.diagnostic))
        return set(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), named)) & set(unusual)
    return set()


def _breakable(text: str) -> str:
    """Typst lets a word that is too long for its line run off the page."""
    return _LONG_WORD.sub(lambda word: "\x1f".join(_PIECE.findall(word[0])), text)


def _plain(value: object) -> object:
    if not dataclasses.is_dataclass(value):
        return list(value) if isinstance(value, bytes) else None
    names = [field.name for field in dataclasses.fields(value) if field.name != "source"]
    names += [name for name in _DERIVED if hasattr(value, name)]
    return {name: getattr(value, name) for name in names}
