"""Markdown, with footnotes and tables as GitHub and pandoc read them."""

import base64
import re
from collections.abc import Iterator, Sequence

from stackroom.export.paper import (
    Block,
    Contents,
    Heading,
    Item,
    Items,
    Line,
    Note,
    Paper,
    Paragraph,
    Picture,
    Run,
    Table,
)

# Inline markup, what turns bare addresses into links, and what starts a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]{}#|~^$@]|:(?=//)|(?<=www)\.|^[-+=:]|!$", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_EMPHASIS = {"strong": "**", "aside": "*", "inference": "**", "warning": "*"}


def render(paper: Paper) -> bytes:
    parts = [f"# {_escaped(paper.title)}", f"*{_escaped(paper.byline)}*"]
    parts += [_block(block, at, paper) for at, block in enumerate(paper.blocks)]
    parts += map(_footnote, paper.notes)
    # Pictures travel inside the one file, at its end, where they are out of a reader's way.
    parts += [
        f"[picture-{at}]: data:image/{block.format};base64,{base64.b64encode(block.data).decode()}"
        for at, block in enumerate(paper.blocks)
        if isinstance(block, Picture)
    ]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _block(block: Block, at: int, paper: Paper) -> str:
    match block:
        case Heading():
            return f"## {_escaped(block.text)}"
        case Paragraph():
            anchor = f'<a id="{block.anchor}"></a>' if block.anchor else ""
            return "> " * (block.role == "notice") + anchor + _line(block.line)
        case Items():
            title = f"### {_escaped(block.title)}\n\n" if block.title else ""
            return title + "\n".join(_items(block.items, ""))
        case Table():
            return "\n".join(_table(block))
        case Picture():
            return f"![{_escaped(block.description)}][picture-{at}]"
        case Contents():
            return "\n".join(["## Contents", "", *_contents(paper)])


def _contents(paper: Paper) -> Iterator[str]:
    """Linked by the names that GitHub and most previewers give to headings."""
    taken = [_slug(paper.title)]
    for text in paper.headings.values():
        slug = _slug(text)
        repeat = f"-{taken.count(slug)}" * (slug in taken)
        taken.append(slug)
        yield f"- [{_escaped(text)}](#{slug}{repeat})"


def _slug(text: str) -> str:
    return re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def _items(items: Sequence[Item], indent: str) -> Iterator[str]:
    for item in items:
        yield f"{indent}- {_line(item.line)}"
        yield from _items(item.children, f"{indent}  ")


def _table(table: Table) -> Iterator[str]:
    header = [_escaped(text) for text in table.header] or [""] * len(table.numeric)
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    for cells in (header, rule, *([_line(cell) for cell in row] for row in table.rows)):
        yield f"| {' | '.join(cells)} |"


def _footnote(note: Note) -> str:
    return f"[^{note.id}]: {_escaped(f'{note.reference}. {note.captioned}')}"


def _line(line: Line) -> str:
    return " ".join(map(_run, line))


def _run(run: Run) -> str:
    emphasis = _EMPHASIS.get(run.style, "") if run.text else ""
    marks = "".join(f"[^{id}]" for id in run.cites)
    text = f"{emphasis}{_escaped(run.text)}{emphasis}"
    return (f"[{text}](#{run.link})" if run.link else text) + marks


def _escaped(text: str) -> str:
    text = _ENTITY.sub("&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
