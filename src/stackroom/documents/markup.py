"""XML, parsed with no entity expanded and nothing fetched. Names go without their namespace,
which differs between editions of one format."""

from collections.abc import Iterator
from typing import IO

from lxml import etree

Node = etree._Element


def parse_xml(file: IO[bytes], *, recover: bool = False) -> Node:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, recover=recover
    )
    return etree.parse(file, parser).getroot()


def stream_xml(file: IO[bytes], *names: str) -> Iterator[Node]:
    """Each of the named elements when it is complete. It is emptied once the caller moves on."""
    tags = [f"{{*}}{name}" for name in names]
    for _, node in etree.iterparse(file, tag=tags, resolve_entities=False, no_network=True):
        yield node
        node.clear()
        parent, previous = node.getparent(), node.getprevious()
        if parent is not None and previous is not None and previous.tag == node.tag:
            parent.remove(previous)


def name_of(node: Node) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def _any_namespace(path: str) -> str:
    return "/".join(step if step in ("", ".", "*") else f"{{*}}{step}" for step in path.split("/"))


def find(node: Node | None, path: str) -> Node | None:
    return None if node is None else node.find(_any_namespace(path))


def find_all(node: Node | None, path: str) -> list[Node]:
    return [] if node is None else node.findall(_any_namespace(path))


def attribute(node: Node | None, name: str) -> str:
    pairs = () if node is None else node.items()
    return next((str(value) for key, value in pairs if str(key).rpartition("}")[2] == name), "")


def setting(node: Node | None, path: str) -> str:
    """The `val` of the element at `path`, which is how Office stores a property."""
    return attribute(find(node, path), "val")


def all_text(node: Node | None) -> str:
    return "" if node is None else "".join(map(str, node.itertext()))


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and text.strip().isdecimal() else default
