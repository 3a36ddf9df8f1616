"""Sentences that cite numbered lines: the grammar for a model's reply, and its parsing."""

import re

_CITING = re.compile(r"^((?:\[\d+\] ?)+)(.+)$", re.MULTILINE)


def sentences_rule(lines: int, most: int, characters: int) -> str:
    """Defines `sentences`. One that runs on past so many characters is cut."""
    numbers = " | ".join(f'"{n}"' for n in range(1, lines + 1))
    return rf"""
sentences ::= sentence ("\n" sentence){{0,{most - 1}}}
sentence ::= ("[" ({numbers}) "]"){{1,4}} " " [^\n\[ ] [^\n]{{0,{characters}}}"""


def sentence_of_all(lines: int, characters: int) -> str:
    """Defines `sentences`, as one that cites every line."""
    marks = "".join(f"[{n}]" for n in range(1, lines + 1))
    return rf"""
sentences ::= "{marks} " [^\n\[ ] [^\n]{{0,{characters}}}"""


def cited_sentences(text: str, lines: int) -> list[tuple[str, tuple[int, ...]]]:
    """Each with its lines, from 0. A model server may ignore the grammar, and cite any number."""
    found = []
    for citing, said in _CITING.findall(text):
        numbers = sorted({int(number) - 1 for number in re.findall(r"\d{1,6}", citing)})
        if cited := tuple(number for number in numbers if 0 <= number < lines):
            found.append((re.sub(r" ?\[\d+\]", "", said).strip(), cited))
    return list(dict.fromkeys(found))
