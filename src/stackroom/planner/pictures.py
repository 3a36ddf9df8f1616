"""Which documents have a picture of something."""

from stackroom.core.passages import Passage
from stackroom.planner.searcher import Searcher
from stackroom.reader.calculation import Calculation
from stackroom.reader.certainty import DOUBTFUL
from stackroom.reader.checked import Checked
from stackroom.retrieval.candidates import CLEAR_MATCH
from stackroom.retrieval.compression import coverage, quotes_of
from stackroom.retrieval.view import View

_NEARLY_AS_ALIKE = 0.8  # As the best.
_NAMED = 0.95  # Of the description's words, in a figure's caption.
_CERTAINTY = 0.85
_MOST_CITED = 8


def find_pictures(description: str, searcher: Searcher) -> Checked | None:
    """By what a figure looks like, or by what its caption calls it."""
    view = searcher.view
    alike = searcher.pictures(f"a picture of {description}")
    least = _NEARLY_AS_ALIKE * max(alike.values(), default=0)
    clear = [figure for figure, score in alike.items() if score >= max(least, CLEAR_MATCH)]
    figures = (hit.passage for hit in searcher.search(description, kind="figure"))
    named = [f for f in figures if coverage(view, description, f.text.partition("\n")[0]) >= _NAMED]
    sure = list(dict.fromkeys([*clear, *named]))
    found = sure or [figure for figure, score in alike.items() if score >= 1][:1]
    if not found:
        return None
    cited = found[:_MOST_CITED]
    answer = ", ".join(dict.fromkeys(view.names(figure.content)[0].doc for figure in cited))
    places = "; ".join(dict.fromkeys(place_of(figure, view) for figure in cited))
    sentence = (
        f"A picture that {'matches' if sure else 'may match'} “{description}” is in {places}."
    )
    sentence += " There are more: `stackroom search --kind figure` lists them." * (found != cited)
    quotes = tuple(quotes_of(view, figure)[0] for figure in cited)
    return Checked(
        answer=answer,
        calculation=Calculation(answer=answer, sentence=sentence, quotes=quotes),
        certainty=_CERTAINTY if sure else DOUBTFUL,
    )


def place_of(figure: Passage, view: View) -> str:
    is_paged = (view.store.contents.description(figure.content).pages or 1) > 1
    return view.names(figure.content)[0].doc + f", page {figure.page}" * is_paged
