"""Makes small files, and picks through what readers yield."""

import io
import struct
import zipfile

from PIL import Image

from stackroom.core.elements import Element


def only(kind, parts):
    """Parts of a type, or elements of a kind."""
    if isinstance(kind, str):
        return [part for part in parts if isinstance(part, Element) and part.kind == kind]
    return [part for part in parts if isinstance(part, kind)]


def text_of(parts):
    return "\n".join(element.text for element in only(Element, parts))


def anchor_of(phrase, parts):
    element = next(element for element in only(Element, parts) if phrase in element.text)
    return [place for start, place in element.anchors if start <= element.text.index(phrase)][-1]


def records(parts):
    """Each body row of a table, as its headers to its cells."""
    rows = (row for row in only("table", parts) if row.columns)
    return [dict(zip(row.columns, row.text.split("\t"), strict=True)) for row in rows]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def png(colour="red", size=(120, 90)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()


def compound_file(tree):
    """An OLE file of nested dicts of streams under 4 KB ([MS-CFB])."""
    end, none = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small_data, small_chain = [], bytearray(), []

    def chain(first, count):
        return [*range(first + 1, first + count), end]

    def add(name, content, sibling):
        index, child, start = len(entries), none, end
        entries.append(None)
        if isinstance(content, dict):
            for key, value in content.items():
                child = add(key, value, child)
        else:
            start, count = len(small_chain), -(-len(content) // 64)
            small_chain.extend(chain(start, count))
            small_data.extend(content.ljust(count * 64, b"\0"))
        kind, size = (1, 0) if isinstance(content, dict) else (2, len(content))
        if index == 0:
            kind, start, size = 5, 0, len(small_data)
        label = name.encode("utf-16-le")
        fields = (label, len(label) + 2, kind, none, sibling, child, start, size)
        entries[index] = struct.pack("<64sHBx3I36xIQ", *fields)
        return index

    add("Root Entry", tree, none)
    sectors, table, spans = b"", [], []
    for data in (small_data, b"".join(entries), struct.pack(f"<{len(small_chain)}I", *small_chain)):
        count = -(-len(data) // 512)
        spans.append((len(table), count))
        table += chain(len(table), count)
        sectors += data.ljust(count * 512, b"\0")
    fields = (0x3E, 3, 0xFFFE, 9, 6, 1, spans[1][0], 0, 4096, *spans[2], end, 0, len(table))
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x9I", *fields)
    allocation = struct.pack(f"<{len(table) + 1}I", *table, 0xFFFFFFFD)
    return header.ljust(512, b"\xff") + sectors + allocation.ljust(512, b"\xff")
