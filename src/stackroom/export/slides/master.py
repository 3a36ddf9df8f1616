"""An empty 16:9 deck with Stackroom's theme and layouts, and nothing of python-pptx's template."""

from typing import Any, get_args

import pptx
from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE as RELATIONSHIP
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.util import Pt

from stackroom.export.slides import parts
from stackroom.export.templating import page_template, template

LABEL, BODY, SOURCE, NUMBER = 13, 1, 14, 12  # The placeholders' indexes in the layouts.
TABLE_STYLE = "{7B1D5C52-3E0A-4F6B-9A47-51C0DE5A7AB1}"
_LEFT_OVER = (
    RELATIONSHIP.THUMBNAIL,
    RELATIONSHIP.EXTENDED_PROPERTIES,
    RELATIONSHIP.PRINTER_SETTINGS,
    RELATIONSHIP.VIEW_PROPS,
)


def empty_deck() -> Presentation:
    deck: Any = pptx.Presentation()  # It has no calls for masters or themes, so this works on XML.
    design = _design()
    deck.slide_width, deck.slide_height = Pt(parts.SLIDE.width), Pt(parts.SLIDE.height)
    deck.element.sldSz.attrib.pop("type", None)  # Which says 4:3.
    for owner in deck.part.package, deck.part:
        for id in [id for id, each in owner._rels.items() if each.reltype in _LEFT_OVER]:
            owner._rels.pop(id)
    names = get_args(parts.Layout)
    for layout in list(deck.slide_layouts)[len(names) :]:
        deck.slide_layouts.remove(layout)
    for layout, name in zip(deck.slide_layouts, names, strict=True):
        _overwrite(layout.element, design.find(f"layout[@name='{name}']/*"))
    for element in design.find("master"):
        _overwrite(deck.slide_master.element.find(element.tag), element)
    deck.part.part_related_by(RELATIONSHIP.TABLE_STYLES)._blob = _part(design.find("tables/*"))
    deck.slide_master.part.part_related_by(RELATIONSHIP.THEME)._blob = _part(design.find("theme/*"))
    _list_notes_master(deck)
    presentation: Presentation = deck
    return presentation


def _design() -> Any:
    xml = page_template(template("slides.xml")).render(
        namespaces=nsdecls("a", "p"),
        at=parts,
        emu=Pt,
        index={"label": LABEL, "body": BODY, "source": SOURCE, "number": NUMBER},
        table_style=TABLE_STYLE,
    )
    return parse_xml(xml)


def _overwrite(element: Any, model: Any) -> None:
    element.clear()
    element.attrib.update(model.attrib)
    element.extend(list(model))


def _part(element: Any) -> bytes:
    data: bytes = etree.tostring(element, xml_declaration=True, encoding="UTF-8", standalone=True)
    return data


def _list_notes_master(deck: Any) -> None:
    """python-pptx makes one without listing it, which the standard requires."""
    id = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP.NOTES_MASTER)
    entry = f'<p:notesMasterId r:id="{id}"/>'
    listed = parse_xml(f"<p:notesMasterIdLst {nsdecls('p', 'r')}>{entry}</p:notesMasterIdLst>")
    deck.element.find(qn("p:sldMasterIdLst")).addnext(listed)
