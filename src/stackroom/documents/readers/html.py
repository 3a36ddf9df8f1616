"""Web pages. Nothing that a page links to is fetched."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from stackroom.core.elements import Description, Gap, Part
from stackroom.documents.blocks import (
    MAX_SPAN,
    Block,
    FilledCell,
    Paragraph,
    Picture,
    table_blocks,
)
from stackroom.documents.decoding import decode, decode_undeclared
from stackroom.documents.equations import mathml_equation
from stackroom.documents.flow import Flow
from stackroom.documents.html.css import Cascade, styled
from stackroom.documents.html.forms import control_text, drawn_tick_box
from stackroom.documents.html.lists import GeneratedText, item_labels
from stackroom.documents.inline import Style, StyledText
from stackroom.documents.markup import Node, all_text, whole_number
from stackroom.documents.source import ReadOptions
from stackroom.text.dates import find_date

LinkedFiles = Callable[[str], bytes | None]

_BLOCK_TAGS = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption"
    r"|figure|footer|form|h[1-6r]|header|legend|li|main|[ou]l|option|p|pre|section|summary|t[dhr]"
)
_UNREAD = {
    "title",
    "script",
    "style",
    "template",
    "nav",
    "rt",
    "rp",
    "annotation",
    "ix:header",
    "xml",
    "datalist",
}
# A label that can be read as ASCII is not in UTF-16, whatever it says (HTML, 13.2.3.2).
_DECLARED = re.compile(
    rb"""<(?:meta|\?xml)\b[^>]*(?:charset|encoding)\s*=\s*["']?(?!utf-16)([\w:.-]+)""", re.I
)
_DATE_TAGS = re.compile(r"(dc\.|dcterms\.|article:)?(date|published_time|issued)", re.IGNORECASE)


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    data = path.read_bytes()
    page, doubts = (decode_page(data), []) if _label(data) else decode_undeclared(data)
    yield from Flow(options).parts(html_blocks(page))
    yield from doubts


def decode_page(data: bytes, label: str | None = None) -> str:
    """`label` is what a mail declares for the page, which counts before the page's own."""
    return decode(data, label or _label(data))


def _label(data: bytes) -> str | None:
    declared = _DECLARED.search(data[:4096])
    return declared[1].decode() if declared else None


def html_blocks(page: str, linked: LinkedFiles = lambda _: None) -> Iterator[Block]:
    """`linked` gives a picture or a style sheet that travels with the page, by its address."""
    # Pages often go on after their closing tags, and XHTML closes empty elements in place.
    page = re.sub(r"(?i)</(?:body|html)\s*>", "<br>", page)
    page = re.sub(r"(?i)<(?:title|script|style)\b[^<>]*/>", "", page)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(f"{page}<p>".encode(errors="replace"), parser)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    yield _describe(root)
    cascade = Cascade(root, linked)
    yield from _Walker(linked, cascade, GeneratedText(cascade), cascade.page_style).blocks(root)
    if cascade.lacks_styles:
        yield Gap(
            reason="It links to a style sheet that is not inside it, so text that only the style "
            "sheet hides or strikes was read. Save the page as PDF."
        )
    if fatal := parser.error_log.filter_from_fatals():
        yield Gap(reason=f"The page was not read past line {fatal[0].line}: {fatal[0].message}")


def _describe(root: Node) -> Description:
    dates = (
        meta.get("content", "")
        for meta in root.iter("meta")
        if _DATE_TAGS.fullmatch(meta.get("name") or meta.get("property") or "")
    )
    title = " ".join(all_text(root.find("head/title")).split())
    return Description(title=title, file_date=find_date(" ".join(dates)))


class _Walker:
    """Walks without recursion, since unclosed tags can nest a page thousands deep."""

    def __init__(
        self, linked: LinkedFiles, cascade: Cascade, generated: GeneratedText, style: Style
    ) -> None:
        self._linked = linked
        self._cascade = cascade
        self._generated = generated
        self._styles = [style]  # Of each open element.
        self._text = StyledText()
        self._line = 0
        self._found: list[Block] = []  # Pictures, which wait for the end of their paragraph.
        self._open: list[str] = []
        self._labels: dict[Node, str] = {}
        self._label = ""  # A list item's, which waits for its first words.

    def blocks(self, root: Node) -> Iterator[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, node in walk:
            tag = str(node.tag)
            if event == "end":
                self._add(self._generated.after(node))
            if tag == "table" or _BLOCK_TAGS.fullmatch(tag):
                yield from self._end_paragraph()
                if event == "start":
                    self._open.append(tag)
                    self._line = node.sourceline or 0
                else:
                    self._open.pop()
                    self._label = "" if tag == "li" else self._label
            if event == "end":
                self._styles.pop()
                self._add(node.tail if node is not root else "")
                continue
            declared = self._cascade.declared(node)
            self._styles.append(styled(self._styles[-1], tag, declared))
            if tag in _UNREAD or node.get("role") == "navigation":
                walk.skip_subtree()
            elif tag.rpartition(":")[2] == "math":
                self._add(mathml_equation(node))
                walk.skip_subtree()
            elif (shown := control_text(node)) is not None:
                self._add(f" {shown} ")
                walk.skip_subtree()
            elif tag == "table" and _is_regular(node):
                yield from self._table(node)
                walk.skip_subtree()
            else:
                self._start(node, self._generated.before(node, declared))
        yield from self._end_paragraph()

    def _start(self, node: Node, before: str) -> None:
        if node.tag == "br":
            self._text.add("\n")
        elif node.tag in ("ol", "ul"):
            self._labels.update(item_labels(node, self._cascade))
        elif node.tag == "li":
            self._label += f"{self._labels.pop(node, '')} {before}".lstrip()
            before = ""
        elif node.tag in ("img", "image") and self._styles[-1].is_read:
            source = node.get("src") or node.get("xlink:href") or ""
            self._found.append(Picture(self._picture(source), node.get("alt", "")))
        self._add(before + drawn_tick_box(node) + (node.text or ""))

    def _add(self, text: str | None) -> None:
        if text:
            text = text.replace("\xad", "")
            text = text if "pre" in self._open else text.replace("\n", " ")
            self._text.add(text, self._styles[-1])

    def _end_paragraph(self) -> Iterator[Block]:
        if text := self._text.text.strip():
            # A heading left unclosed must not make headings of all that follows.
            heading = re.fullmatch(r"h(\d)", self._open[-1]) if self._open else None
            yield Paragraph(
                self._label + text,
                level=int(heading[1]) if heading else None,
                is_caption="figcaption" in self._open,
                bold=self._text.bold,
                line=self._line,
            )
            self._label = ""
        yield from self._found
        self._text, self._found = StyledText(), []

    def _picture(self, source: str) -> bytes | None:
        if inline := re.fullmatch(
            r"data:image/(?:png|jpe?g|gif|webp);base64,([\w+/\s]+)=*", source
        ):
            try:
                return b64decode(f"{inline[1]}==")
            except ValueError:
                return source.encode()  # Reported as a damaged picture.
        return self._linked(source)

    def _table(self, table: Node) -> list[Block]:
        rows = []
        busy_until: dict[int, int] = {}  # Columns taken by cells that reach down from above.
        for number, row in enumerate(table.xpath("tr | */tr")):
            cells: list[FilledCell] = []
            style = self._styles[-1]
            for owner in (row,) if row.getparent() is table else (row.getparent(), row):
                style = styled(style, owner.tag, self._cascade.declared(owner))
            for node in row:
                walker = _Walker(self._linked, self._cascade, self._generated, style)
                while busy_until.get(len(cells), 0) > number:
                    cells.append(FilledCell())
                cell = FilledCell(
                    list(walker.blocks(node)),
                    across=min(whole_number(node.get("colspan"), 1) or 1, MAX_SPAN),
                    down=whole_number(node.get("rowspan"), 1),
                    header=node.tag == "th" or row.getparent().tag == "thead",
                )
                for column in range(len(cells), len(cells) + cell.across):
                    busy_until[column] = number + cell.down
                cells += [cell, *[FilledCell()] * (cell.across - 1)]
            rows.append(_with_signs_attached(cells))
        walker = _Walker(self._linked, self._cascade, self._generated, self._styles[-1])
        titles = (block for node in table.findall("caption") for block in walker.blocks(node))
        return table_blocks(rows, " ".join(b.text for b in titles if isinstance(b, Paragraph)))


def _is_regular(table: Node) -> bool:
    """Whether all its text is in its cells, as it may not be on a hand-written page."""
    cells = table.xpath("caption | tr/td | tr/th | */tr/td | */tr/th")
    inside = sum(len("".join(all_text(cell).split())) for cell in cells)
    is_shallow = len(list(table.iterancestors("table"))) < 20
    return is_shallow and inside == len("".join(all_text(table).split()))


def _with_signs_attached(cells: list[FilledCell]) -> list[FilledCell]:
    """Filings align figures by giving "$", ")" and "%" cells of their own."""
    last, last_text = -1, ""
    for column, cell in enumerate(cells):
        if not cell.blocks:
            continue
        only = cell.blocks[0] if len(cell.blocks) == 1 else None
        text = only.text.strip() if isinstance(only, Paragraph) else ""
        opens = last_text in ("$", "€", "£", "¥", "$(") and re.match(r"[-−—(.\d]", text)
        closes = text in (")", "%", ")%", "%)") and re.search(r"\d$", last_text)
        if opens or closes:
            last_text += text
            cells[last] = replace(cells[last], blocks=[Paragraph(last_text)])
            cells[column] = FilledCell()
        else:
            last, last_text = column, text
    return cells
