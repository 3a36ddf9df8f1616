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
    raised,
    table_blocks,
)
from stackroom.documents.dates import find_date
from stackroom.documents.decoding import decode_as
from stackroom.documents.flow import Flow
from stackroom.documents.html_lists import item_labels
from stackroom.documents.markup import Node, all_text, whole_number
from stackroom.documents.source import ReadOptions

PictureSource = Callable[[str], bytes | None]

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
}
_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_DATE_TAGS = re.compile(r"(dc\.|dcterms\.|article:)?(date|published_time|issued)", re.IGNORECASE)


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    return Flow(options).parts(html_blocks(decode_page(path.read_bytes())))


def decode_page(data: bytes) -> str:
    declared = _DECLARED.search(data[:4096])
    name = declared[1].decode().lower() if declared else None
    # Templates declare these whatever the page was then saved in.
    return decode_as(data, None if name in ("iso-8859-1", "latin1", "utf-16") else name)


def html_blocks(page: str, pictures: PictureSource = lambda _: None) -> Iterator[Block]:
    """`pictures` gives the bytes of a picture that travels with the page, by its address."""
    # Pages often go on after their closing tags, and XHTML closes empty elements in place.
    page = re.sub(r"(?i)</(?:body|html)\s*>", "<br>", page)
    page = re.sub(r"(?i)<(?:title|script|style)\b[^<>]*/>", "", page)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(f"{page}<p>".encode(errors="replace"), parser)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    yield _describe(root)
    yield from _Walker(pictures).blocks(root)
    if fatal := parser.error_log.filter_from_fatals():
        yield Gap(reason=f"The page was not read past line {fatal[0].line}: {fatal[0].message}")


def _describe(root: Node) -> Description:
    dates = (
        meta.get("content", "")
        for meta in root.iter("meta")
        if _DATE_TAGS.fullmatch(meta.get("name") or meta.get("property") or "")
    )
    title = " ".join(all_text(root.find("head/title")).split())
    return Description(title=title, date=find_date(" ".join(dates)))


class _Walker:
    """Walks without recursion, since unclosed tags can nest a page thousands deep."""

    def __init__(self, pictures: PictureSource) -> None:
        self._pictures = pictures
        self._text = ""
        self._found: list[Block] = []  # Pictures, which wait for the end of their paragraph.
        self._open: list[str] = []
        self._labels: dict[Node, str] = {}
        self._label = ""  # A list item's, which waits for its first words.

    def blocks(self, root: Node) -> Iterator[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, node in walk:
            tag = str(node.tag)
            if tag == "table" or _BLOCK_TAGS.fullmatch(tag):
                yield from self._end_paragraph()
                if event == "start":
                    self._open.append(tag)
                else:
                    self._open.pop()
                    self._label = "" if tag == "li" else self._label
            if event == "end":
                self._add(node.tail if node is not root else "")
            elif tag in _UNREAD or node.get("role") == "navigation":
                walk.skip_subtree()
            elif tag == "sup":
                self._add(raised(all_text(node)))
                walk.skip_subtree()
            elif tag == "table" and _is_regular(node):
                yield from self._table(node)
                walk.skip_subtree()
            else:
                self._start(node)
        yield from self._end_paragraph()

    def _start(self, node: Node) -> None:
        if node.tag == "br":
            self._text += "\n"
        elif node.tag == "ol":
            self._labels.update(item_labels(node))
        elif node in self._labels:
            self._label += f"{self._labels.pop(node)} "
        elif node.tag in ("img", "image"):
            source = node.get("src") or node.get("xlink:href") or ""
            self._found.append(Picture(self._picture(source), node.get("alt", "")))
        self._add(node.text)

    def _add(self, text: str | None) -> None:
        if text:
            text = text.replace("\xad", "")
            self._text += text if "pre" in self._open else text.replace("\n", " ")

    def _end_paragraph(self) -> Iterator[Block]:
        if self._text.strip():
            # A heading left unclosed must not make headings of all that follows.
            heading = re.fullmatch(r"h(\d)", self._open[-1]) if self._open else None
            level = int(heading[1]) if heading else None
            text, self._label = self._label + self._text.lstrip(), ""
            yield Paragraph(text, level, is_caption="figcaption" in self._open)
        yield from self._found
        self._text, self._found = "", []

    def _picture(self, source: str) -> bytes | None:
        if inline := re.fullmatch(
            r"data:image/(?:png|jpe?g|gif|webp);base64,([\w+/\s]+)=*", source
        ):
            try:
                return b64decode(f"{inline[1]}==")
            except ValueError:
                return source.encode()  # Reported as a damaged picture.
        return self._pictures(source)

    def _table(self, table: Node) -> list[Block]:
        rows = []
        busy_until: dict[int, int] = {}  # Columns taken by cells that reach down from above.
        for number, row in enumerate(table.xpath("tr | */tr")):
            cells: list[FilledCell] = []
            for node in row:
                while busy_until.get(len(cells), 0) > number:
                    cells.append(FilledCell())
                cell = FilledCell(
                    list(_Walker(self._pictures).blocks(node)),
                    across=min(whole_number(node.get("colspan"), 1) or 1, MAX_SPAN),
                    down=whole_number(node.get("rowspan"), 1),
                    header=node.tag == "th" or row.getparent().tag == "thead",
                )
                for column in range(len(cells), len(cells) + cell.across):
                    busy_until[column] = number + cell.down
                cells += [cell, *[FilledCell()] * (cell.across - 1)]
            rows.append(_with_signs_attached(cells))
        return table_blocks(rows, all_text(table.find("caption")))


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
