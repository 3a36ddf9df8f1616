"""What the controls of a web form show."""

from stackroom.documents.markup import Node, all_text
from stackroom.documents.symbols import tick_box

_TICKABLE = ("checkbox", "radio")
_WITHOUT_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "file")


def control_text(node: Node) -> str | None:
    """None for an element that is not a control."""
    if node.tag == "select":
        options = list(node.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        if node.get("multiple") is None:
            chosen = chosen[-1:] or options[:1]
        return ", ".join(option.get("label") or all_text(option).strip() for option in chosen)
    if node.tag != "input":
        return None
    kind = node.get("type", "").lower()
    if node.get("role") == "button":  # It opens a menu.
        return ""
    if kind in _TICKABLE:
        return tick_box(node.get("checked") is not None)
    return "" if kind in _WITHOUT_VALUE else node.get("value", "")


def drawn_tick_box(node: Node) -> str:
    """For an ordinary element that is styled to look like one."""
    if node.get("role") not in _TICKABLE:
        return ""
    return f" {tick_box(node.get('aria-checked') == 'true')} "
