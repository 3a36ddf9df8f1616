"""The colours of DrawingML and of an Office theme. One that is not known is ""."""

import colorsys
import re
from collections.abc import Mapping

from stackroom.documents.markup import Node, attribute, find, find_all, name_of, whole_number

Colours = Mapping[str, str]  # By their names in the theme, such as "accent1".

CLEAR = "clear"
_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_PRESETS = {"white": "FFFFFF", "black": "000000"}
_WHOLE = 100_000


def theme_colours(theme: Node | None) -> dict[str, str]:
    slots = find_all(theme, "themeElements/clrScheme/*")
    return {name_of(slot): colour_in(slot, {}) for slot in slots}


def fill_of(properties: Node | None) -> Node | None:
    return next((node for node in find_all(properties, "*") if name_of(node) in _FILLS), None)


def fill_colour(fill: Node | None, colours: Colours) -> str:
    if fill is None or name_of(fill) == "noFill":
        return CLEAR
    return colour_in(fill, colours) if name_of(fill) == "solidFill" else ""


def colour_in(owner: Node | None, colours: Colours) -> str:
    node = find(owner, "*")
    if node is None:
        return ""
    value = attribute(node, "lastClr") or attribute(node, "val")
    colour = {"schemeClr": colours, "prstClr": _PRESETS}.get(name_of(node), {}).get(value, value)
    changes = {name_of(each): whole_number(attribute(each, "val"), -1) for each in node}
    opacity = changes.pop("alpha", _WHOLE)
    scale, offset = changes.pop("lumMod", _WHOLE), changes.pop("lumOff", 0)
    if opacity == 0:
        return CLEAR
    if changes or opacity != _WHOLE or min(scale, offset) < 0:
        return ""
    return lightened(colour, scale / _WHOLE, offset / _WHOLE)


def lightened(colour: str, scale: float, offset: float) -> str:
    """With its luminance scaled and then raised, which is how Office's palette makes its rows."""
    if not re.fullmatch("[0-9A-Fa-f]{6}", colour):
        return ""
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour)))
    parts = colorsys.hls_to_rgb(hue, min(max(light * scale + offset, 0), 1), saturation)
    return "".join(f"{round(255 * part):02X}" for part in parts)
