"""Which documents a question about many should be put to, and what to call each."""

from collections.abc import Sequence

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.terms import holds_phrase
from stackroom.planner.searcher import Searcher
from stackroom.reader.evidence import setting
from stackroom.reader.survey import Survey
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.view import View

MOST_CANDIDATES = 60
_PASSAGES = 300
_OPENING = 2  # Passages.
_OPENING_CHARACTERS = 400
_NEARLY_AS_COVERED = 0.6
_NEARLY_AS_RELEVANT = 4.0  # In the reranker's logits.
_LONGEST_TITLE = 80


def find_candidates(survey: Survey, searcher: Searcher) -> list[int]:
    """Likeliest first. One too many costs a reading, but one too few makes the answer wrong."""
    view, query = searcher.view, f"{survey.kind}: {survey.question}"
    best: dict[int, Passage] = {}
    for hit in searcher.each_document(query, _PASSAGES):
        if len(best) < MOST_CANDIDATES and hit.text:
            best.setdefault(hit.content, hit)
    heads = {content: _head(passage, view) for content, passage in best.items()}
    texts = {content: f"{heads[content]}\n{passage.body}" for content, passage in best.items()}
    as_kind = {content: searcher.relevance(survey.kind, head) for content, head in heads.items()}
    covered = {content: coverage(view, survey.kind, text) for content, text in texts.items()}
    least = _NEARLY_AS_COVERED * max(covered.values(), default=0)
    floor = max(as_kind.values(), default=0) - _NEARLY_AS_RELEVANT
    return [c for c in best if as_kind[c] >= floor or 0 < least <= covered[c]]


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
    ((first, last),) = view.store.passages.ranges_in([content])
    passages = view.store.passages.get(range(first, min(first + _OPENING, last + 1)))
    return "\n".join(passages[id].text for id in sorted(passages))[:_OPENING_CHARACTERS]


def _head(passage: Passage, view: View) -> str:
    name = view.names(passage.content)[0].doc
    return f"{name} {setting(passage, view)}\n{_opening(passage.content, view)}"
