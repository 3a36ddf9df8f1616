"""What OpenDocument's form controls show, and the fields that it keeps from Word."""

from stackroom.documents.markup import Node, attribute, find_all, name_of, whole_number
from stackroom.documents.office.fields import chosen_entry
from stackroom.documents.symbols import tick_box


def control_texts(forms: Node) -> dict[str, str]:
    """By the id that places each in the text."""
    controls = (node for form in forms.iter("{*}form") for node in form)
    return {attribute(control, "id"): _control_text(control) for control in controls}


def _control_text(control: Node) -> str:
    name, label = name_of(control), attribute(control, "label")
    if name in ("checkbox", "radio"):
        state = attribute(control, "current-state") or attribute(control, "current-selected")
        return f"{tick_box(state in ('checked', 'true'))} {label}"
    if name == "listbox":
        options = find_all(control, "option")
        chosen = (option for option in options if attribute(option, "current-selected") == "true")
        return ", ".join(attribute(option, "label") for option in chosen)
    if name in ("button", "hidden", "password"):
        return ""
    return attribute(control, "current-value") or attribute(control, "value") or label


def fieldmark_text(mark: Node) -> str:
    parameters = [(attribute(node, "name"), attribute(node, "value")) for node in mark]
    values, kind = dict(parameters), attribute(mark, "type")
    if kind.endswith("FORMCHECKBOX"):
        return f" {tick_box(values.get('Checkbox_Checked') == 'true')} "
    entries = [value for name, value in parameters if name == "Dropdown_ListEntry"]
    return chosen_entry(entries, whole_number(values.get("Dropdown_Selected"), 0))
