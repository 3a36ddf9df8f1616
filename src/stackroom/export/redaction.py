"""A result as other people may see it: what it cites, and nothing else of the library."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from stackroom.core.results import Answer, Citation, Hit, Report, Source, Step, Unread
from stackroom.export.references import without_folders
from stackroom.text.names import names_within
from stackroom.text.terms import key_terms

T = TypeVar("T")
R = TypeVar("R", bound=Report | Answer)

_UNNAMED = Unread(root="", doc="", reason="Not named, as it is not cited.")
_PRIVATE = re.compile(
    r"(?<=^An ingest) of .*(?= has not finished)|(?<=review\.xlsx) --doc .*", re.DOTALL
)


def redacted(result: R) -> R:
    cited = {(each.source.root, each.source.doc) for each in result.citations}
    settings = {name: value for name, value in result.settings.items() if name != "doc"}
    if "doc" in result.settings:
        settings["doc"] = "some were chosen"
    changes: dict[str, Any] = {
        # One entry stays for each document, so that the list still tells how many there are.
        "unread": tuple(
            replace(each, reason=without_folders(each.reason))
            if (each.root, each.doc) in cited
            else _UNNAMED
            for each in result.unread
        ),
        "models": redacted_values(result.models),
        "settings": redacted_values(settings),
        "warnings": redacted_warnings(result.warnings),
    }
    if isinstance(result, Answer):
        changes["missing"] = _in_known_words(result.missing, result.question, result.citations)
        changes["answer"] = None if result.status == "not_found" else result.answer
    else:
        changes["open_questions"] = _about_known_names(result)
    return dataclasses.replace(without_workings(result), **changes)


def without_workings(value: T) -> T:
    """By type and to any depth, so that a field added to a result is covered too."""
    changed: Any = value
    if isinstance(value, Source):
        changed = replace(value, path=value.file or value.doc, copies=(), file_date=None)
    elif isinstance(value, tuple):
        changed = tuple(without_workings(v) for v in value if not isinstance(v, Hit | Step))
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = (field.name for field in dataclasses.fields(value))
        changed = replace(value, **{name: without_workings(getattr(value, name)) for name in names})
    result: T = changed
    return result


def redacted_warnings(warnings: Iterable[str]) -> tuple[str, ...]:
    return tuple(without_folders(_PRIVATE.sub("", warning)) for warning in warnings)


def redacted_values(values: Mapping[str, str]) -> dict[str, str]:
    return {name: without_folders(value) for name, value in values.items()}


def _about_known_names(report: Report) -> tuple[str, ...]:
    """The model's questions draw on every document that was surveyed."""
    shown = [report.topic, *(section.heading for section in report.sections)]
    for each in report.citations:
        shown += [each.source.doc, each.caption, *each.columns, each.before, each.quote, each.after]
    known = key_terms(" ".join(shown))

    def specifics(text: str) -> set[str]:
        figures = (term for term in key_terms(text) if any(map(str.isdigit, term)))
        return {*key_terms(" ".join(names_within(text))), *figures}

    return tuple(text for text in report.open_questions if specifics(text) <= known)


def _in_known_words(
    texts: Sequence[str], question: str, citations: Sequence[Citation]
) -> tuple[str, ...]:
    """A sub-question can carry a name that the research found in an uncited document."""
    known = key_terms(" ".join([question, *(each.quote for each in citations)]))
    return tuple(text for text in texts if key_terms(text) <= known)
