"""With no answer in the text: the figure that may hold it, and what a vision model sees there."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from stackroom.core.elements import UNREAD_CHART
from stackroom.core.passages import Passage
from stackroom.core.progress import Progress
from stackroom.planner.pictures import place_of
from stackroom.planner.plan import Plan
from stackroom.planner.searcher import Searcher
from stackroom.reader.calculation import Calculation
from stackroom.reader.certainty import GUESS
from stackroom.retrieval.candidates import CLEAR_MATCH
from stackroom.retrieval.compression import coverage, quotes_of
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.references import is_on_named_page

_BEST_HITS = 3
_ON_THE_TOPIC = 0.5  # Of the question's weight.
_FEW_WORDS = 12  # A figure with more has had them read.
_NOT_SHOWN = "not shown"
_PROMPT = (
    f'{{}}\nAnswer in a few words, from the picture alone. If it does not tell, say "{_NOT_SHOWN}".'
)
_UNCHECKED = "read from a picture, unchecked"


def with_figure(found: Plan, searcher: Searcher) -> Plan:
    if found.answer or found.quotes or found.interrupted or searcher.out_of_time:
        return found
    try:
        return _with_figure(found, searcher)
    except KeyboardInterrupt:
        return replace(found, interrupted=True)


def _with_figure(found: Plan, searcher: Searcher) -> Plan:
    question, view = found.intent.question, searcher.view
    figures = dict(_candidates(question, found, searcher))
    figures = {
        f: is_unread for f, is_unread in figures.items() if is_on_named_page(question, f, view)
    }
    unread = [figure for figure, is_unread in figures.items() if is_unread]
    for figure in [*unread, *figures][:1]:
        if answer := _seen_in(figure, question, searcher):
            sentence = (
                f"The vision model reads “{answer}” in a picture in {place_of(figure, view)}."
            )
            shown = _showing(found, figure, f"{sentence} Nothing has checked that.", searcher)
            if not searcher.is_rejected(answer := f"{answer} ({_UNCHECKED})", shown.quotes):
                return replace(shown, answer=answer, certainty=GUESS)
    if not unread:
        return found
    is_chart = view.element(unread[0].content, unread[0].element).caption == UNREAD_CHART
    what = (
        "a chart that could not be fully read" if is_chart else "a picture that fits the question"
    )
    sentence = f"The answer may be in {what}, in {place_of(unread[0], view)}."
    return _showing(found, unread[0], sentence, searcher)


def _candidates(question: str, found: Plan, searcher: Searcher) -> Iterator[tuple[Passage, bool]]:
    """Figures that bear on the question, and whether each shows more than was read of it."""
    view, seen = searcher.view, set[Passage]()
    for hit in found.evidence[:_BEST_HITS]:
        passage = hit.passage
        page = view.store.passages.on_page(passage.content, passage.page) if passage.page else []
        for figure in (each for each in (passage, *page) if each.kind == "figure"):
            element = view.element(figure.content, figure.element)
            words = f"{passage.indexed} {figure.indexed}"
            is_near = "reference" in hit.ranks or coverage(view, question, words) >= _ON_THE_TOPIC
            if is_near and element.picture and figure not in seen:
                seen.add(figure)
                yield figure, element.caption == UNREAD_CHART
    # Last, since any chart looks like an answer to any question about numbers; and without the
    # names, since a logo matches every question about its firm.
    described = reduce(lambda text, name: text.replace(name, ""), found.intent.names, question)
    for figure, score in list(searcher.pictures(described).items())[:1]:
        if score >= CLEAR_MATCH and len(figure.text.split()) < _FEW_WORDS:
            yield figure, True


def _seen_in(figure: Passage, question: str, searcher: Searcher) -> str:
    picture = searcher.view.element(figure.content, figure.element).picture
    if not (picture and (vision := searcher.models.vision)):
        return ""
    searcher.on_progress(Progress(f"Looking at a figure in {place_of(figure, searcher.view)}"))
    reply = " ".join(vision.read_picture(_PROMPT.format(question), picture).split())
    return (
        "" if _NOT_SHOWN in reply.lower() else "".join(filter(str.isprintable, reply)).rstrip(".")
    )


def _showing(found: Plan, figure: Passage, sentence: str, searcher: Searcher) -> Plan:
    hits = {hit.passage: hit for hit in found.evidence}
    first = hits.pop(figure, Ranked(passage=figure, score=0.0, ranks={}))
    quotes = tuple(quotes_of(searcher.view, figure))
    return replace(
        found,
        status="partial",
        calculation=Calculation(answer="", sentence=sentence, quotes=quotes),
        evidence=(first, *hits.values()),
    )
