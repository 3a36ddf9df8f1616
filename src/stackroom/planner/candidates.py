"""Which documents a question about many should be put to, and what to call each."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from stackroom.core.passages import Passage
from stackroom.models.prompts import with_examples
from stackroom.planner.searcher import Searcher
from stackroom.reader.each_document import ForEach
from stackroom.retrieval.related_documents import are_alike, opening
from stackroom.retrieval.view import View
from stackroom.text.languages import language_of
from stackroom.text.names import find_names
from stackroom.text.terms import holds_phrase

_MOST_RANKED = 80  # Documents.
_PASSAGES = 400
_OPENING = 2  # Passages.
_OPENING_CHARACTERS = 400
_SHOWN_CHARACTERS = 220
_PATIENCE = 4  # Documents in a row that are of another kind.
_POSSIBLE = 0.2
_REMOTE = -9.5  # In the reranker's logits.
_LONGEST_TITLE = 80


def candidates(question: str, for_each: ForEach, searcher: Searcher) -> Iterator[int]:
    """Likeliest first. One too many costs a reading, but one too few makes the answer wrong."""
    view, best = searcher.view, dict[int, Passage]()
    for hit in searcher.each_document(
        f"{for_each.kind}: {for_each.question} {question}", _PASSAGES
    ):
        if len(best) < _MOST_RANKED and hit.text:
            best.setdefault(hit.content, hit)
    heads = {content: _head(content, view) for content in best}
    scores = {
        content: max(
            searcher.relevance(for_each.kind, heads[content]),
            searcher.relevance(question, passage.indexed),
            searcher.relevance(for_each.question, passage.indexed),  # Spelt out, if typed in haste.
        )
        for content, passage in best.items()
    }
    misses, found = 0, list(best)
    reranked = sorted(best, key=lambda each: -scores[each])
    for content in sorted(best, key=lambda each: found.index(each) + reranked.index(each)):
        # The model takes almost anything for one of a vague kind. The reranker knows only English.
        is_remote = scores[content] < _REMOTE and language_of(heads[content]) == "English"
        if scores[content] > 0 or (
            not is_remote and _is_of_kind(for_each.kind, heads[content], searcher)
        ):
            misses = 0
            yield content
        elif (misses := misses + 1) == _PATIENCE:
            return


def has_look_alikes(passages: Sequence[Passage]) -> bool:
    """Whether another document says much the same as the first, as quotes for one job do."""
    first, *others = passages
    theirs = {each.content: each.text for each in reversed(others) if each.content != first.content}
    return any(are_alike(first.text, text) for text in theirs.values())


def _is_of_kind(kind: str, head: str, searcher: Searcher) -> bool:
    shown = shorten(head, _SHOWN_CHARACTERS, placeholder="…")
    messages = with_examples(__package__, "kind", f"{shown}\nKind: {kind}\nIs it of that kind?")
    chat = searcher.chat
    return not chat or chat.room(messages) <= 0 or chat.chance_of_yes(messages) >= _POSSIBLE


def labels_of(contents: Sequence[int], view: View) -> dict[int, str]:
    """Its file's name, after its title or else the first name that tells it from the others."""
    titles = {content: view.store.contents.description(content).title for content in contents}
    openings = {content: _opening(content, view) for content in contents}

    def label(content: int) -> str:
        others = [text for other, text in openings.items() if other != content]
        title, name = titles[content], view.names(content)[0]
        if not title or len(title) > _LONGEST_TITLE or list(titles.values()).count(title) > 1:
            names = (n for n in find_names(openings[content]) if not any(map(str.isdigit, n)))
            own = (n for n in names if not any(holds_phrase(text, n) for text in others))
            title = next((each for each in own if " " in each), "")
        is_record = not name.doc.startswith(name.file)
        return name.doc if not title else title if is_record else f"{title} ({name.doc})"

    return {content: label(content) for content in contents}


def _opening(content: int, view: View) -> str:
    return opening(content, view, _OPENING)[:_OPENING_CHARACTERS]


def _head(content: int, view: View) -> str:
    title, text = view.store.contents.description(content).title, _opening(content, view)
    return f"{view.names(content)[0].doc}: {title * (title not in text)} {text}"
