"""What follows the findings: their gaps, and how they were reached."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import shorten

from stackroom.core.results import Answer, Report, Step, Unread
from stackroom.export.paper import Block, Heading, Item, Items, Line, Note, Paragraph, Run
from stackroom.export.references import counted, without_folders

_MOST_UNREAD = 50
_FOUND_CHARACTERS = 120
_ORIGINS = {
    "split": "part of the question",
    "name": "following a name",
    "bridge": "following a link",
    "memory": "from earlier research",
    "model": "proposed by the model",
    "reword": "reworded",
    "read on": "reading on",
}
_METHOD = (
    "Text in quotation marks is a source's own words. Other sentences were written by a model "
    "and checked by a model against the passages they cite, or computed by the formula shown. "
    "One marked as an inference is a conclusion drawn from what it cites: no source states it. "
    "The check can err: follow the citation before relying on a statement."
)


def listed(heading: str, lines: Iterable[Line]) -> Iterator[Block]:
    if shown := tuple(map(Item, lines)):
        yield Heading(heading)
        yield Items(shown)


def unread_blocks(unread: Sequence[Unread]) -> Iterator[Block]:
    if not unread:
        return
    yield Heading("What could not be read")
    named = [each for each in unread if each.doc][:_MOST_UNREAD]
    yield Paragraph((Run(f"{counted(len(unread), 'document')} could not be read in full."),))
    if named:
        yield Items(tuple(_entry(each.doc, without_folders(each.reason)) for each in named))


def research_blocks(result: Report | Answer) -> Iterator[Block]:
    if isinstance(result, Report):
        trees = [(section.heading, section.tree) for section in result.sections]
    else:
        trees = [("The search", result.tree)]
    lists = [
        Items(_branches(steps, None), f"{title} ({counted(len(steps), 'step')})")
        for title, steps in trees
        if steps
    ]
    if lists:
        yield Heading("Research tree")
        text = (
            "Searches and what they found, each under the step that led to it. Bold ones were used."
        )
        yield Paragraph((Run(text),), "small")
        yield from lists


def method_blocks(result: Report | Answer) -> Iterator[Block]:
    yield Heading("Models and settings")
    yield Paragraph((Run(_METHOD),), "small")
    usage = result.usage
    items = [
        _entry(role.replace("_", " ").capitalize(), without_folders(model))
        for role, model in result.models.items()
    ]
    items += [_entry("Settings", _settings(result.settings))] if result.settings else []
    items.append(_entry("Work", f"searches: {usage.searches:,}; seconds: {usage.seconds:,.0f}"))
    yield Items(tuple(items))


def document_blocks(notes: Iterable[Note]) -> Iterator[Block]:
    documents = {(note.doc, note.source.sha256): note.source.copies for note in notes}
    yield from listed(
        "Documents cited",
        (
            (Run(doc), *_copies(copies), Run(f"SHA-256 {sha256}", "code"))
            for (doc, sha256), copies in sorted(documents.items())
        ),
    )


def _copies(copies: Sequence[str]) -> Iterator[Run]:
    if copies:
        more = f" and {len(copies) - 1:,} more" * (len(copies) > 1)
        yield Run(f"(identical to {copies[0]}{more})", "aside")


def _settings(settings: Mapping[str, str]) -> str:
    pairs = settings.items()
    return "; ".join(f"{name.replace('_', ' ')}: {without_folders(value)}" for name, value in pairs)


def _entry(name: str, text: str) -> Item:
    return Item((Run(f"{name}:", "strong"), Run(text)))


def _branches(steps: Sequence[Step], parent: Step | None) -> tuple[Item, ...]:
    """A step that several routes reached is shown under the first."""
    return tuple(
        Item(_step(step, parent), _branches(steps, step))
        for step in steps
        if step.parents[:1] == ((parent.id,) if parent else ())
    )


def _step(step: Step, parent: Step | None) -> Line:
    found = step.found and f"“{shorten(step.found, _FOUND_CHARACTERS, placeholder=' …')}”"
    if found and parent and step.query == parent.query:
        return (Run(found, "strong" if step.chosen else "aside"),)
    query = Run(step.query, "strong" if step.chosen else "plain")
    remarks = "; ".join(filter(None, [_ORIGINS.get(step.origin), found and f"found {found}"]))
    return (query, Run(f"({remarks})", "aside")) if remarks else (query,)
