"""Markdown: the words as a reader sees them, without the markup, at their source lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from lxml import etree
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.token import Token

from stackroom.core.elements import Description, Element, Gap, Part
from stackroom.documents.blocks import Paragraph, Picture, Table
from stackroom.documents.decoding import decode, split_lines
from stackroom.documents.html.css import is_undisplayed, own_declarations, styled
from stackroom.documents.html.forms import control_text
from stackroom.documents.inline import WHITE, Style, StyledText
from stackroom.documents.outline import Outline
from stackroom.documents.readers.html import html_blocks
from stackroom.documents.source import ReadOptions
from stackroom.documents.symbols import tick_box
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.elements import is_caption, table_elements

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_FORMATTING = re.compile(
    r"<(/?)(a|b|i|u|s|em|strong|strike|del|ins|span|font|small|mark|su[bp]|kbd|code|label"
    r"|img|input|br)(?=[\s/>])",
    re.IGNORECASE,
)
_TASK = re.compile(r"\[([ xX])\](?= )")
_MAX_NESTING = 100  # The parser drops what lies deeper, and the rest of the file with it.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    source = re.sub(r"\r\n?", "\n", decode(path.read_bytes()))
    if front := _FRONT_MATTER.match(source):
        yield _describe(front[1])
        yield from _verbatim(front[1], 2, ())
        source = "\n" * front[0].count("\n") + source[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    parser.block.ruler.before("blockquote", "too_deep", _as_paragraph_if_too_deep)
    # Unescaped, "[^1]: Ibid." would vanish as a link definition.
    source = re.sub(r"(?m)^\[\^", r"\\[^", source)
    yield from _blocks(iter(parser.parse(source)))


def _as_paragraph_if_too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.level > _MAX_NESTING - 5 and paragraph(state, start, end, silent)


def _describe(front_matter: str) -> Description:
    fields = dict(re.findall(r"(?m)^(\w+): *[\"']?(.*?)[\"']? *$", front_matter))
    return Description(title=fields.get("title", ""))


def _blocks(tokens: Iterator[Token]) -> Iterator[Element | Gap]:
    outline = Outline()
    marker: str | None = None  # Of a list item that has just begun.
    above = ""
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
            above = ""
        elif token.type == "inline":
            element = _inline(token, line, outline.section, marker)
            marker, above = None, element.text
            yield element
        elif token.type == "table_open":
            caption = above if is_caption(above) else ""
            yield from table_elements(_rows(tokens), section=outline.section, caption=caption)
            above = ""
        elif token.type in ("fence", "code_block"):
            yield from _verbatim(token.content, line + (token.type == "fence"), outline.section)
        elif token.type == "html_block":
            yield from _html(token.content, line, outline.section)


def _html(source: str, line: int, section: tuple[str, ...]) -> Iterator[Element | Gap]:
    for block in html_blocks(source):
        if isinstance(block, Paragraph | Picture):
            start = line + max(block.line - 1, 0) if isinstance(block, Paragraph) else line
            yield from _verbatim(block.text, start, section)
        elif isinstance(block, Table):
            rows = ([replace(cell, anchor=f"line {line}") for cell in row] for row in block.rows)
            yield from table_elements(rows, section=section, caption=block.caption)
        elif isinstance(block, Gap):
            yield block


def _verbatim(text: str, first_line: int, section: tuple[str, ...]) -> Iterator[Element]:
    for number, line in enumerate(split_lines(text), first_line):
        words = " ".join(line.split())
        yield Element(kind="text", text=words, section=section, anchors=((0, f"line {number}"),))


def _inline(
    token: Token, line: int, section: tuple[str, ...], marker: str | None = None
) -> Element:
    anchors = [(0, f"line {line}")]
    text, styles = StyledText(), [Style(ground=WHITE)]
    text.add(marker or "")
    for index, child in enumerate(token.children or ()):
        if child.type in ("softbreak", "hardbreak"):
            text.add(" " if child.type == "softbreak" else "\n")
            anchors.append((len(text.text), f"line {line + len(anchors)}"))
        elif child.type in ("s_open", "s_close"):
            _apply_tag("<s>" if child.type == "s_open" else "</s>", text, styles)
        elif child.type == "html_inline":
            _apply_tag(child.content, text, styles)
        else:
            words = child.content.replace("\t", " ")
            if marker is not None and index == 0 and (task := _TASK.match(words)):
                words = tick_box(task[1] != " ") + words[task.end() :]
            text.add(words, styles[-1])
    return Element(kind="text", text=text.text, section=section, anchors=tuple(anchors))


def _apply_tag(tag: str, text: StyledText, styles: list[Style]) -> None:
    """Anything in angle brackets but formatting, such as List<Item>, is the author's."""
    if not (formatting := _FORMATTING.match(tag)):
        text.add("" if tag.startswith("<!--") else tag, styles[-1])
    elif formatting[1]:
        del styles[max(len(styles) - 1, 1) :]
    elif (name := formatting[2].lower()) == "br":
        text.add(" ")
    else:
        node = next(etree.HTML(tag).iter(name))
        declared = own_declarations(node)
        if name in ("img", "input"):
            text.add(control_text(node) or "", styles[-1])
        else:
            style = styled(styles[-1], name, declared)
            styles.append(replace(style, hidden=True) if is_undisplayed(declared) else style)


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
