"""Ruled and borderless tables for the PDFs."""

from reportlab import platypus

from ..model import Table
from .style import GREY, MIST, NAVY, SANS, SANS_BOLD

Command = tuple[object, ...]  # ReportLab's (name, first cell, last cell, *arguments).


def draw(table: Table, width: float) -> platypus.Table:
    header = [_group_row(table), table.header] if table.groups else [table.header]
    last_header_cell = (-1, len(header) - 1)
    style: list[Command] = [
        ("FONT", (0, 0), (-1, -1), SANS, 8.5),
        ("FONT", (0, 0), last_header_cell, SANS_BOLD, 8.5),
        ("TEXTCOLOR", (0, 0), last_header_cell, NAVY),
        ("TOPPADDING", (0, 0), (-1, -1), 4),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 4),
        ("ALIGN", (table.text_columns, 0), (-1, -1), "RIGHT"),
        *_group_spans(table),
    ]
    if table.ruled:
        style.append(("GRID", (0, 0), (-1, -1), 0.4, GREY))
        style.append(("BACKGROUND", (0, 0), last_header_cell, MIST))
    else:
        style.append(("LEFTPADDING", (0, 0), (0, -1), 0))
    if table.ends_in_total:
        style.append(("FONT", (0, -1), (-1, -1), SANS_BOLD, 8.5))
    widths = [width * share / sum(table.widths) for share in table.widths]
    return platypus.Table([*header, *table.rows], colWidths=widths, style=style)


def _group_columns(table: Table) -> list[range]:
    span = (len(table.header) - table.text_columns) // len(table.groups)
    starts = range(table.text_columns, len(table.header), span)
    return [range(start, start + span) for start in starts]


def _group_row(table: Table) -> tuple[str, ...]:
    names = {
        columns[0]: name for columns, name in zip(_group_columns(table), table.groups, strict=True)
    }
    return tuple(names.get(column, "") for column in range(len(table.header)))


def _group_spans(table: Table) -> list[Command]:
    if not table.groups:
        return []
    spans: list[Command] = [("SPAN", (c[0], 0), (c[-1], 0)) for c in _group_columns(table)]
    # The padding centres each name over its right-aligned numbers.
    first = (table.text_columns, 0)
    return [*spans, ("ALIGN", first, (-1, 0), "CENTER"), ("LEFTPADDING", first, (-1, 0), 36)]
