"""Word's fields that store no result, because the program draws them: in DOCX and in RTF."""

import re
from collections.abc import Sequence

from stackroom.documents.markup import Node, attribute, find, find_all, setting, whole_number
from stackroom.documents.symbols import as_drawn, tick_box

_SYMBOL = re.compile(r'\s*SYMBOL\s+(0x[0-9a-f]{1,4}|[1-9]\d{0,4})(?:.*\\f\s*"([^"]*)")?', re.I)
_OFF = ("0", "false", "off")


def is_on(switch: Node | None) -> bool:
    """A property that is on by being there, unless its value says otherwise."""
    return switch is not None and attribute(switch, "val") not in _OFF


def symbol_field(instruction: str) -> str:
    """Nothing for any other kind of field."""
    symbol = _SYMBOL.match(instruction)
    return as_drawn(chr(int(symbol[1], 0)), symbol[2] or "") if symbol else ""


def chosen_entry(entries: Sequence[str], index: int) -> str:
    return entries[index] if 0 <= index < len(entries) else ""


def form_field(data: Node) -> str:
    """What a legacy tick box or drop-down shows."""
    if (box := find(data, "checkBox")) is not None:
        state = find(box, "checked")
        return f" {tick_box(is_on(find(box, 'default') if state is None else state))} "
    entries = [attribute(entry, "val") for entry in find_all(data, "ddList/listEntry")]
    index = setting(data, "ddList/result") or setting(data, "ddList/default")
    return chosen_entry(entries, whole_number(index, 0))
