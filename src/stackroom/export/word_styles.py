"""The page and the styles of a DOCX."""

from dataclasses import dataclass
from typing import Any

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

TEXT_WIDTH = Mm(160)
_SERIF, _SANS, _MONO = "Cambria", "Calibri", "Consolas"
_INK, _MUTED, _ACCENT, _WARNING = "1D2329", "59636E", "1F4E79", "7A4B00"


@dataclass(frozen=True, slots=True)
class _Look:
    font: str
    points: float
    colour: str
    before: float = 0
    after: float = 0
    bold: bool = False


_PARAGRAPHS = {
    "Normal": _Look(_SERIF, 11, _INK, after=8),
    "Title": _Look(_SERIF, 24, _INK, after=4, bold=True),
    "Subtitle": _Look(_SANS, 10, _MUTED, after=16),
    "Heading 1": _Look(_SERIF, 15, _ACCENT, 18, 6, bold=True),
    "Heading 2": _Look(_SANS, 11, _INK, 10, 4, bold=True),
    "TOC Heading": _Look(_SERIF, 15, _ACCENT, 18, 6, bold=True),
    "Contents Entry": _Look(_SERIF, 11, _INK, after=2),
    "Lead": _Look(_SERIF, 16, _INK, after=6),
    "Notice": _Look(_SANS, 10.5, _WARNING, after=8),
    "Caption": _Look(_SANS, 10, _INK, 10, 4),
    "Small": _Look(_SANS, 9, _MUTED, 4, 10),
    "Table Text": _Look(_SANS, 9.5, _INK, 2, 2),
    "Source": _Look(_SANS, 9.5, _INK, after=5),
    "Footer": _Look(_SANS, 9, _MUTED),
    **dict.fromkeys(
        ["List Bullet", "List Bullet 2", "List Bullet 3"], _Look(_SERIF, 10, _INK, 0, 3)
    ),
}
_RULES = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:color="{colour}"/>'
    for side, colour in (("top", _MUTED), ("bottom", _MUTED), ("insideH", "D5D9DE"))
)
_TABLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ReportTable">
  <w:name w:val="Report Table"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders>{_RULES}</w:tblBorders></w:tblPr>
</w:style>"""


def set_up(document: Document) -> None:
    styles = document.styles
    for name, look in _PARAGRAPHS.items():
        _restyle(
            styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH),
            look,
        )
    styles["Caption"].paragraph_format.keep_with_next = True
    hanging = styles["Source"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Pt(28), Pt(-28)
    styles.element.append(parse_xml(_TABLE))
    _character(document, "Citation", _SANS, None, _ACCENT).superscript = True
    _character(document, "Aside", _SANS, Pt(9.5), _MUTED)
    _character(document, "Inference", _SANS, Pt(9.5), _ACCENT).bold = True
    _character(document, "Warning", _SANS, Pt(9.5), _WARNING)
    _character(document, "Checksum", _MONO, Pt(7.5), _MUTED)
    _page(document)


def _restyle(style: Any, look: _Look) -> None:
    # The template's theme fonts, colours and rules would override these.
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        inherited.getparent().remove(inherited)
    font, spacing = style.font, style.paragraph_format
    font.name, font.size, font.bold = look.font, Pt(look.points), look.bold
    font.color.rgb = RGBColor.from_string(look.colour)
    # Right-to-left scripts have a weight and a size of their own.
    font.cs_bold = look.bold
    size = style.element.rPr.sz
    size.addnext(OxmlElement("w:szCs", dict(size.attrib)))
    spacing.space_before, spacing.space_after = Pt(look.before), Pt(look.after)
    spacing.line_spacing = 1.12


def _character(document: Document, name: str, face: str, size: Pt | None, colour: str) -> Any:
    font = document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font
    font.name, font.size, font.color.rgb = face, size, RGBColor.from_string(colour)
    return font


def _page(document: Document) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(25)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(footer.add_run("1")._r)
    footer._p.append(number)
