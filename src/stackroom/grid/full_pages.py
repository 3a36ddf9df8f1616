"""A grid's quotes with the rest of their pages. Its files have no pictures, so that is text."""

from dataclasses import replace

from stackroom.core.results import Citation
from stackroom.grid.values import GridRow
from stackroom.retrieval.view import View


def with_full_pages(row: GridRow, content: int, view: View) -> GridRow:
    cells = (
        replace(cell, citations=tuple(_on_its_page(each, content, view) for each in cell.citations))
        for cell in row.cells
    )
    return replace(row, cells=tuple(cells))


def _on_its_page(citation: Citation, content: int, view: View) -> Citation:
    """In a format without pages, the quote's own run of prose or row stands for one."""
    source = citation.source
    on_page = view.store.passages.on_page(content, source.page) if source.page else []
    text = view.element(content, source.element).text
    before = [p.text for p in on_page if p.element < source.element] + [text[: source.span[0]]]
    after = [text[source.span[1] :]] + [p.text for p in on_page if p.element > source.element]
    return replace(citation, before="\n".join(before), after="\n".join(after))
