"""Markdown: the words as a reader sees them, without the markup, at their source lines."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import takewhile
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from stackroom.core.elements import Description, Element, Part
from stackroom.documents.dates import find_date
from stackroom.documents.decoding import decode, split_lines
from stackroom.documents.grid import Cell
from stackroom.documents.outline import Outline
from stackroom.documents.source import ReadOptions
from stackroom.documents.tables import is_caption, table_elements

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_TAG = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|</?[a-zA-Z][^<>]*>", re.DOTALL)


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    source = re.sub(r"\r\n?", "\n", decode(path.read_bytes()))
    if front := _FRONT_MATTER.match(source):
        yield _describe(front[1])
        yield from _verbatim(front[1], 2, ())
        source = "\n" * front[0].count("\n") + source[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    # Unescaped, "[^1]: Ibid." would vanish as a link definition.
    source = re.sub(r"(?m)^\[\^", r"\\[^", source)
    yield from _blocks(iter(parser.parse(source)))


def _describe(front_matter: str) -> Description:
    fields = dict(re.findall(r"(?m)^(\w+): *[\"']?(.*?)[\"']? *$", front_matter))
    return Description(title=fields.get("title", ""), date=find_date(fields.get("date", "")))


def _blocks(tokens: Iterator[Token]) -> Iterator[Element]:
    outline = Outline()
    marker = paragraph = ""
    for token in tokens:
        line = token.map[0] + 1 if token.map else 0
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else ""
        elif token.type == "heading_open":
            heading = _inline(next(tokens), line, ())
            if heading.text:
                outline.enter(int(token.tag[1]), heading.text)
            yield Element(
                kind="text", text=heading.text, section=outline.section, anchors=heading.anchors
            )
            paragraph = ""
        elif token.type == "inline":
            element = _inline(token, line, outline.section, marker)
            marker, paragraph = "", element.text
            yield element
        elif token.type == "table_open":
            caption = paragraph if is_caption(paragraph) else ""
            yield from table_elements(_rows(tokens), section=outline.section, caption=caption)
            paragraph = ""
        elif token.type in ("fence", "code_block"):
            yield from _verbatim(token.content, line + (token.type == "fence"), outline.section)
        elif token.type == "html_block":
            bare = _TAG.sub(lambda tag: " " + "\n" * tag[0].count("\n"), token.content)
            yield from _verbatim(unescape(bare), line, outline.section)


def _verbatim(text: str, first_line: int, section: tuple[str, ...]) -> Iterator[Element]:
    for number, line in enumerate(split_lines(text), first_line):
        words = " ".join(line.split())
        yield Element(kind="text", text=words, section=section, anchors=((0, f"line {number}"),))


def _inline(token: Token, line: int, section: tuple[str, ...], text: str = "") -> Element:
    anchors = [(0, f"line {line}")]
    for child in token.children or ():
        if child.type in ("softbreak", "hardbreak"):
            text += " " if child.type == "softbreak" else "\n"
            anchors.append((len(text), f"line {line + len(anchors)}"))
        elif child.type == "html_inline":
            text += _inline_tag(child.content)
        else:
            text += child.content.replace("\t", " ")
    return Element(kind="text", text=text, section=section, anchors=tuple(anchors))


def _inline_tag(tag: str) -> str:
    """Formatting goes; anything else in angle brackets, such as List<Item>, is the author's."""
    if re.match(r"<br\b", tag):
        return " "
    return "" if re.match(r"<!--|</?(a|b|i|u|em|strong|span|su[bp]|img|kbd|code)\b", tag) else tag


def _rows(tokens: Iterator[Token]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    line = 0
    for token in takewhile(lambda token: token.type != "table_close", tokens):
        if token.type == "tr_open" and token.map:
            line = token.map[0] + 1
            rows.append([])
        elif token.type == "inline":
            text = _inline(token, line, ()).text
            rows[-1].append(Cell(text, header=len(rows) == 1, anchor=f"line {line}"))
    return rows
