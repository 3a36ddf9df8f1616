"""PDF."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Description, Element, Gap, Part, Tick
from stackroom.core.geometry import Box, Word, WordBoxes
from stackroom.documents.pages.artwork import read_artwork
from stackroom.documents.pages.pdf_file import open_pdf
from stackroom.documents.pages.render import as_picture, render_part
from stackroom.documents.pages.shapes import Frame
from stackroom.documents.pages.sheet import Token
from stackroom.documents.pages.typed_text import read_tokens
from stackroom.documents.source import ReadOptions


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_pdf(path, options.passwords) as document:
        labels = {n + 1: document.get_page_label(n) for n in range(len(document))}
        yield Description(
            title=document.get_metadata_value("Title"),
            pages=len(document),
            page_labels={n: label for n, label in labels.items() if label and label != str(n)},
        )
        for number in range(1, len(document) + 1):
            page = document[number - 1]
            tokens = read_tokens(page, number)
            yield from _paragraphs(tokens)
            frame = Frame.displayed(*page.get_size())
            pictures = read_artwork(page, frame).pictures
            for rect in pictures:
                if min(rect.width, rect.height) > 40:
                    place = frame.place(rect)
                    image = render_part(page, place, min(3, 768 / max(rect.width, rect.height)))
                    region = Box(page=number, **place._asdict())
                    picture = as_picture(image)
                    yield Element(
                        kind="figure", text="", page=number, picture=picture, region=region
                    )
            page.close()
            yield (
                Gap(reason="No text layer.", pages=(number,)) if pictures and not tokens else Tick()
            )


def _paragraphs(tokens: list[Token]) -> Iterator[Element]:
    groups: list[list[Token]] = []
    for token in tokens:
        if not groups or abs(token.top - groups[-1][-1].top) > 1.6 * token.size:
            groups.append([])
        groups[-1].append(token)
    for group in groups:
        words, start, line = [], 0, 0
        for last, token in zip([group[0], *group], group, strict=False):
            line += abs(token.top - last.top) > token.size / 2
            words.append(Word(start, start + len(token.text), line, token.page, 100, *token.place))
            start += len(token.text) + 1
        text = " ".join(token.text for token in group)
        yield Element(kind="text", text=text, page=group[0].page, words=WordBoxes.of(words))
