"""A document's text, a bounded part at a time."""

from itertools import groupby

from stackroom import InputError, Library
from stackroom.mcp import results

MOST_CHARACTERS = 12_000
_AROUND = 100  # Elements that are fetched on each side of a part's middle.


def read_part(library: Library, doc: str, page: int | None, start: int) -> results.Text:
    """`start` counts elements. One that is too long for a reply is cut, with a warning."""
    stored = library.show(doc, element=0, around=0)
    if start >= stored.elements:
        raise InputError(f"start must be below {stored.elements}, where the document ends.")
    following = None
    if page is None:
        middle = min(start + _AROUND, stored.elements - 1)
        stored = library.show(doc, element=middle, around=_AROUND)
        following = after if (after := middle + _AROUND + 1) < stored.elements else None
    else:
        stored = library.show(doc, page=page)
    text, last_page, warnings = "", None, list(stored.warnings)
    wanted = (hit for hit in stored.passages if hit.source.element >= start)
    for element, hits in groupby(wanted, key=lambda hit: hit.source.element):
        block = ""
        for hit in hits:
            block += f"[page {hit.source.page}]\n" * (hit.source.page != last_page)
            block += f"{results.words_of(hit)}\n"
            last_page = hit.source.page
        if text and len(text) + len(block) > MOST_CHARACTERS:
            following = element
            break
        if len(block) > MOST_CHARACTERS:
            warnings.append(f"Element {element} is cut short. `search` finds the rest of it.")
        text += results.cut(block, MOST_CHARACTERS)
    return results.Text(
        document=results.listed(stored.document),
        text=text,
        next_start=following,
        warnings=results.notes(warnings),
    )
