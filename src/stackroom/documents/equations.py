"""Equations on one line, with the brackets that their layout implies: (a+b)/2, √(2gh), x^(n+1).

Office writes them in OMML (ECMA-376 part 1, 22.1); web pages and OpenDocument in MathML.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from stackroom.documents.markup import Node, attribute, find, find_all, name_of, setting

_ATOM = re.compile(r"\d+(?:[.,]\d+)?|\S|[^\W\d_]{3,}|\([^()]*\)|\[[^\[\]]*\]")
_OPERAND_END = re.compile(r"[\w)\]/]$")
_OPERAND_START = re.compile(r"[\w(\[√∑∏∫]")
_UNREAD = {"del", "moveFrom", "annotation", "annotation-xml", "mphantom", "phant", "mathPict"}
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


class _Piece(NamedTuple):
    text: str
    # A fraction needs brackets beside an operand, and a script or a root a space after it.
    kind: Literal["plain", "fraction", "open"] = "plain"


def office_equation(node: Node | None) -> str:
    return _row(map(_office_piece, () if node is None else node))


def mathml_equation(node: Node) -> str:
    return _mathml_piece(node).text


def fraction_text(numerator: str, denominator: str) -> str:
    return f"{_grouped(numerator)}/{_grouped(denominator)}"


def root_text(radicand: str) -> str:
    return f"√({radicand})"


def _office_piece(node: Node) -> _Piece:
    name = name_of(node)

    def part(child: str) -> str:
        return office_equation(find(node, child))

    def sign(child: str, default: str) -> str:
        chosen = find(node, f"{name}Pr/{child}")
        return default if chosen is None else attribute(chosen, "val")

    match name:
        case "t":
            return _Piece(node.text or "")
        case "f" if sign("type", "bar") == "noBar":
            return _Piece(f"{part('num')}; {part('den')}")
        case "f":
            return _fraction(part("num"), part("den"))
        case "rad":
            return _root(part("e"), part("deg"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripted(_grouped(part("e")), part("sub"), part("sup"))
        case "sPre":
            return _Piece(f"{_scripted('', part('sub'), part('sup')).text} {part('e')}")
        case "limLow":
            return _scripted(part("e"), part("lim"), "")
        case "limUpp":
            return _scripted(part("e"), "", part("lim"))
        case "nary":
            operator = _scripted(sign("chr", "∫"), part("sub"), part("sup")).text
            return _Piece(f"{operator} {_grouped(part('e'))}", "open")
        case "func":
            return _Piece(f"{part('fName')} {_grouped(part('e'))}", "open")
        case "d":
            inside = sign("sepChr", "|").join(map(office_equation, find_all(node, "e")))
            return _Piece(sign("begChr", "(") + inside + sign("endChr", ")"))
        case "acc" | "bar":
            return _Piece(
                _grouped(part("e")) + sign("chr", "\u0302" if name == "acc" else "\u0305")
            )
        case "m" | "eqArr" | "oMathPara":
            return _Piece("; ".join(filter(None, (_office_piece(row).text for row in node))))
        case "mr":
            return _Piece(", ".join(map(office_equation, find_all(node, "e"))))
    is_struck = find(node, "rPr/strike") is not None and setting(node, "rPr/strike") != "0"
    return _Piece("" if name in _UNREAD or is_struck else office_equation(node))


def _mathml_piece(node: Node) -> _Piece:
    name = name_of(node).rpartition(":")[2]  # An HTML parser leaves a prefix on.
    if name in _UNREAD:
        return _Piece("")
    pieces = [_mathml_piece(child) for child in node]
    first, second, third, *_ = (*(piece.text for piece in pieces), "", "", "")
    match name:
        case "mfrac":
            return _fraction(first, second)
        case "msqrt":
            return _root(_row(pieces), "")
        case "mroot":
            return _root(first, second)
        case "msup" | "mover":
            return _scripted(_grouped(first), "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripted(_grouped(first), second, third)
        case "mfenced":
            inside = ", ".join(piece.text for piece in pieces)
            return _Piece(node.get("open", "(") + inside + node.get("close", ")"))
        case "mtable" | "mtr":
            return _Piece(("; " if name == "mtable" else ", ").join(p.text for p in pieces))
    own = (node.text or "").translate(_INVISIBLE_OPERATORS)
    if len(pieces) == 1 and not own.strip():
        return pieces[0]
    is_word = name == "mi" and len(own.strip()) > 1  # As "sin".
    own = own if name == "mtext" else own.strip()
    return _Piece(own + _row(pieces), "open" if is_word else "plain")


def _grouped(text: str) -> str:
    text = text.strip()
    return text if not text or _ATOM.fullmatch(text) else f"({text})"


def _fraction(numerator: str, denominator: str) -> _Piece:
    return _Piece(fraction_text(numerator, denominator), "fraction")


def _root(radicand: str, degree: str) -> _Piece:
    if degree.strip() in ("", "2"):
        return _Piece(root_text(radicand))
    return _Piece(f"({radicand})^(1/{_grouped(degree)})", "open")


def _scripted(base: str, lower: str, upper: str) -> _Piece:
    scripts = (sign + _grouped(text) for sign, text in (("_", lower), ("^", upper)) if text)
    return _Piece(base + "".join(scripts), "open")


def _row(pieces: Iterable[_Piece]) -> str:
    filled = [piece for piece in pieces if piece.text]
    row = ""
    for (text, kind), after in zip(filled, [*filled[1:], _Piece("")], strict=False):
        is_followed = bool(_OPERAND_START.match(after.text))
        if kind == "fraction" and row[-1:].isdigit() and re.fullmatch(r"\d+/\d+", text):
            text = f" {text}{' ' * is_followed}"  # A mixed number.
        elif kind == "fraction" and (is_followed or _OPERAND_END.search(row)):
            text = f"({text})"
        elif kind == "open":
            text = " " * (row[-1:].isdigit() and text[0].isdigit()) + text + " " * is_followed
        row += text
    return row
