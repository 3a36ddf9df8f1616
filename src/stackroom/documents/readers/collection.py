"""JSON Lines collections: one document a line, as {"_id", "title", "text"}."""

import json
from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Gap, Part, Record
from stackroom.core.errors import UnreadableError
from stackroom.documents.decoding import decode, split_lines
from stackroom.documents.source import ReadOptions

_MAX_LISTED = 20  # Bad lines past this many are counted, not listed.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    first_lines: dict[str, int] = {}
    problems: list[str] = []
    for number, line in enumerate(split_lines(decode(path.read_bytes())), 1):
        if not line.strip():
            continue
        try:
            record = _record(line)
            if (first := first_lines.setdefault(record.id, number)) != number:
                raise ValueError(f"repeats the _id {record.id!r} of line {first}")
        except ValueError as error:
            problems.append(f"{number} {error}")
        else:
            yield record
    if problems and not first_lines:
        raise UnreadableError(
            f'This is not a collection of {{"_id", "title", "text"}} lines: line {problems[0]}.'
        )
    yield from (Gap(reason=f"Line {problem}.") for problem in problems[:_MAX_LISTED])
    if len(problems) > _MAX_LISTED:
        yield Gap(reason=f"{len(problems) - _MAX_LISTED:,} more lines were not read.")


def _record(line: str) -> Record:
    try:
        fields = json.loads(line.lstrip("\ufeff"), strict=False)  # Joined files keep their marks.
    except (ValueError, RecursionError) as error:
        raise ValueError("is not valid JSON") from error
    if not isinstance(fields, dict):
        raise ValueError("is not a JSON object")
    identifier, title, text = fields.get("_id"), fields.get("title"), fields.get("text")
    if type(identifier) not in (str, int) or not str(identifier).strip():
        raise ValueError('has no "_id" string or whole number')
    if not isinstance(text, str):
        raise ValueError('has no "text" string')
    if isinstance(title, list | dict):
        raise ValueError('has a "title" that is not a string')
    return Record(id=str(identifier), title="" if title is None else str(title), text=text)
