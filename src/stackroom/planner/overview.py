"""What the library holds, told from its register."""

from collections import Counter
from pathlib import PurePosixPath

from stackroom.core.quotes import Quote
from stackroom.core.results import RegisterLine
from stackroom.reader.calculation import Calculation
from stackroom.reader.checked import Checked
from stackroom.retrieval.compression import quotes_of
from stackroom.retrieval.register import register_lines
from stackroom.retrieval.view import View

_MOST_NAMED = 25
_MOST_KINDS = 6


def overview(view: View) -> Checked:
    """Each document that it names is cited by its first words."""
    lines = list(register_lines(view))
    read = {content: line for content, line in lines if line.state in ("read", "partial")}
    step = -(-len(read) // _MOST_NAMED) or 1
    openings = {content: _opening(content, view) for content in list(read)[::step]}
    named = {content: quote for content, quote in openings.items() if quote}
    kinds = Counter(PurePosixPath(line.doc).suffix[1:].upper() or "other" for _, line in lines)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common(_MOST_KINDS))
    answer = f"{len(lines):,} document{'s' * (len(lines) != 1)} ({counts}"
    answer += f"{', and others' * (len(kinds) > _MOST_KINDS)})"
    if years := sorted({line.date.year for _, line in lines if line.date}):
        answer += f", dated {years[0]}" + f" to {years[-1]}" * (len(years) > 1)
    listed = "; ".join(_described(read[content]) for content in named)
    is_whole = len(named) == len(lines)
    sentence = f"They {'are' if is_whole else 'include'}: {listed}."
    sentence += " `stackroom list` gives them all." * (not is_whole)
    calculation = Calculation(answer=answer, sentence=sentence, quotes=tuple(named.values()))
    return Checked(answer=answer, calculation=calculation, certainty=1.0) if named else Checked()


def _described(line: RegisterLine) -> str:
    details = ", ".join(filter(None, [line.doc, str(line.date or "")]))
    return f"{line.title} ({details})" if line.title else details


def _opening(content: int, view: View) -> Quote | None:
    first = [first for first, _ in view.store.passages.ranges_in([content])]
    passages = view.store.passages.get(first).values()
    return next((quote for passage in passages for quote in quotes_of(view, passage)), None)
