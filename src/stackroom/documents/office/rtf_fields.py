"""RTF's form fields, symbol fields and equations, each replaced by the text that it shows."""

from collections.abc import Iterator, Sequence

from lxml import etree

from stackroom.documents.equations import office_equation
from stackroom.documents.markup import Node
from stackroom.documents.office.fields import chosen_entry, symbol_field
from stackroom.documents.office.rtf_syntax import Token
from stackroom.documents.symbols import tick_box

_TICK_BOX, _DROP_DOWN = 1, 2
_UNSET = 25  # The result of a form field that shows its default.


def with_fields_shown(tokens: Iterator[Token]) -> Iterator[Token]:
    is_shown = False
    for token in tokens:
        if token.word == "fldinst":
            text = _field(_rest_of_group(tokens))
            is_shown = bool(text)
        elif token.word == "mmath":
            text = office_equation(_equation(_rest_of_group(tokens)))
        elif token.word == "fldrslt" and is_shown:
            _rest_of_group(tokens)
            text = ""
        else:
            yield token
            continue
        yield from (Token(text=text), Token("}"))


def _rest_of_group(tokens: Iterator[Token]) -> list[Token]:
    taken, depth = [], 0
    for token in tokens:
        depth += (token.word == "{") - (token.word == "}")
        if depth < 0:
            break
        taken.append(token)
    return taken


def _field(instruction: Sequence[Token]) -> str:
    numbers = {token.word: token.number or 0 for token in instruction}
    result = numbers.get("ffres", _UNSET)
    result = numbers.get("ffdefres", 0) if result == _UNSET else result
    if numbers.get("fftype") == _TICK_BOX:
        return f" {tick_box(result == 1)} "
    if numbers.get("fftype") == _DROP_DOWN:
        starts = (n for n, token in enumerate(instruction, 1) if token.word == "ffl")
        return chosen_entry([_text(_rest_of_group(iter(instruction[n:]))) for n in starts], result)
    return symbol_field(_text(instruction))


def _text(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens)


def _equation(tokens: Sequence[Token]) -> Node:
    r"""RTF spells each element of OMML as a group: <m:num> is {\mnum ...}."""
    open_nodes = [etree.Element("oMath")]
    for token in tokens:
        node = open_nodes[-1]
        if token.word == "{":
            open_nodes.append(etree.SubElement(node, "group"))
        elif token.word == "}":
            open_nodes.pop()
        elif token.word.startswith("m") and node.tag == "group":
            node.tag = token.word[1:]
        elif text := "".join(filter(str.isprintable, token.text)):
            if any(above.tag == "r" for above in open_nodes):
                etree.SubElement(node, "t").text = text
            else:
                node.set("val", text.strip())
    etree.strip_tags(open_nodes[0], "group")
    return open_nodes[0]
