"""A question about many documents: each is read by itself, and code combines what they say."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, islice
from statistics import fmean

from stackroom.core.results import Effort
from stackroom.planner.actions import asking
from stackroom.planner.candidates import candidates, has_look_alikes, labels_of
from stackroom.planner.chain import Action, Chain
from stackroom.planner.searcher import Searcher
from stackroom.reader.calculation import Calculation, calculate, can_be_read
from stackroom.reader.certainty import DOUBTFUL, GUESS
from stackroom.reader.checked import Checked
from stackroom.reader.each_document import ForEach, as_question_for_each
from stackroom.reader.intent import Intent
from stackroom.reader.reading import Fact
from stackroom.reader.selection import select
from stackroom.retrieval.subject import find_subject
from stackroom.retrieval.view import View
from stackroom.text.names import names_within
from stackroom.text.terms import agree, words

DOCUMENTS: dict[Effort, int] = {"quick": 4, "standard": 12, "deep": 50}
_TOKENS = 170
_HITS = 2
_TESTS = ("which", "count")
_POSSIBLE = 0.05  # The certainty from which a document's answer counts.
_AS_FITTING = 4.0  # On the scale of `Searcher.hits`.


def is_spread(intent: Intent, searcher: Searcher) -> bool:
    """Whether several documents may each hold a part of the answer."""
    contents = searcher.view.contents
    if not searcher.chat or (contents is not None and len(contents) < 2):
        return False
    if intent.form not in ("list", "value") or intent.names:
        return intent.form == "many"
    hits = searcher.hits(asking(Chain(intent=intent), searcher))
    near = [hit.passage for hit, fit in hits if fit >= hits[0][1] - _AS_FITTING]
    return len(near) > 1 and near[0].kind == "text" and has_look_alikes(near)


def across(intent: Intent, searcher: Searcher, effort: Effort) -> Checked | None:
    """None where it turns out to be a question about one document."""
    for_each = as_question_for_each(intent.question, searcher.chat) if searcher.chat else None
    if not for_each or (intent.form == "value" and for_each.combination == "list"):
        return None
    left = candidates(intent.question, for_each, searcher)
    first = list(islice(left, 2))
    if len(first) < (1 if for_each.combination == "which" else 2):
        return None
    left = chain(first, left)
    read: dict[int, Checked] = {}
    for content in islice(left, DOCUMENTS[effort]):
        read[content] = _read(content, for_each, intent, searcher)
        if searcher.out_of_time:
            break
    possible = {content: each for content, each in read.items() if each.certainty >= _POSSIBLE}
    found = {c: each for c, each in possible.items() if _is_usable(each, for_each, searcher)}
    combined = _combined(for_each, found, labels_of(list(read), searcher.view), searcher)
    if not combined or not combined.calculation:
        # If none of them speaks of it at all, the question may have been misjudged.
        return Checked() if found and for_each.combination in _TESTS else None
    is_whole = next(left, None) is None
    calculation = _with_extent(combined.calculation, len(read), len(found), is_whole=is_whole)
    if not is_whole:
        searcher.notes.append(
            f"Only {len(read)} documents were checked. To check them all, put the line "
            f"“{for_each.question}” in questions.txt, and run: {_grid_command(searcher.view)}"
        )
    # An offer of "price on request" may be the cheapest, and is missing from a sum.
    is_complete = is_whole and all(read[c].certainty < DOUBTFUL for c in read if c not in found)
    chance = max(combined.certainty, GUESS) if is_complete else min(combined.certainty, DOUBTFUL)
    return replace(combined, answer=calculation.answer, calculation=calculation, certainty=chance)


def _read(content: int, for_each: ForEach, whole: Intent, searcher: Searcher) -> Checked:
    is_test, question = for_each.combination in _TESTS, for_each.question
    # A yes or a no is counted by code, so it is asked for in English.
    language = "English" if is_test else whole.language
    intent = Intent(question=question, language=language, form="yes/no" if is_test else "value")
    action = Action(origin="split", query=question, within=frozenset({content}))
    hits = [hit.passage for hit, _ in searcher.hits(action)[:_HITS]]
    shown = select(question, hits, searcher.view, _TOKENS, barred=searcher.barred)
    checked = searcher.attempt(intent, action, shown).checked if shown else Checked()
    if checked.barred and (rest := [quote for quote in shown if quote not in checked.barred]):
        checked = searcher.attempt(intent, action, rest).checked
    # A model says yes too readily. Other documents show how the library spells what is asked for.
    named = find_subject(names_within(question), searcher.view).holders
    lacking = [name for name, held in named.items() if content not in held and not name.isupper()]
    if is_test and lacking and _is_yes(checked):
        return replace(checked, certainty=min(checked.certainty, DOUBTFUL))
    return checked


def _is_usable(checked: Checked, for_each: ForEach, searcher: Searcher) -> bool:
    how = for_each.combination
    if how == "which" or how == "count" or how == "list":
        return True
    return can_be_read(how, searcher.stated(checked))


def _is_yes(checked: Checked) -> bool:
    return words(checked.answer or "")[:1] == ["yes"]


def _combined(
    for_each: ForEach, found: Mapping[int, Checked], labels: Mapping[int, str], searcher: Searcher
) -> Checked | None:
    how = for_each.combination
    if how == "which" or how == "count":
        found = {content: each for content, each in found.items() if _is_yes(each)}
        named = "; ".join(labels[content] for content in found)
        answer = named if how == "which" else str(len(found))
        sentence = f"To “{for_each.question}” the answer is yes for {named}."
        calculation: Calculation | None = _listing(answer, sentence, found)
    elif how == "list":
        items: list[str] = []
        for each in found.values():
            items += [each.answer or ""] * (not any(agree(each.answer, item) for item in items))
        names = {content: searcher.view.names(content)[0].doc for content in found}
        given = "; ".join(f"{each.answer} in {names[content]}" for content, each in found.items())
        calculation = _listing("; ".join(items), f"The sources give {given}.", found)
    else:
        subjects, values = [labels[c] for c in found], list(map(searcher.stated, found.values()))
        calculation = calculate(how, subjects, values) if len(found) > 1 else None
    if not found or (how == "list" and len(found) < 2):
        return None
    chances = [each.certainty for each in found.values()]
    return Checked(
        facts=tuple(Fact(each.quotes) for each in found.values()),
        calculation=calculation,
        # Each yes stands alone, but values of one kind from like documents bear each other out.
        certainty=min(chances) if how in _TESTS else fmean(chances),
    )


def _listing(answer: str, sentence: str, found: Mapping[int, Checked]) -> Calculation:
    quotes = tuple(each.deciding for each in found.values())
    return Calculation(answer=answer, sentence=sentence, quotes=quotes)


def _with_extent(calculation: Calculation, read: int, found: int, *, is_whole: bool) -> Calculation:
    """It names no document that it does not cite."""
    unsaid = f", of which {read - found} gave no clear answer" * (found < read)
    checked = f"{read} documents were checked" if read > 1 else "One document was checked"
    rest = "no other seems to be of that kind" if is_whole else "there are more of that kind"
    return replace(
        calculation,
        answer=calculation.answer + f" (of only {read} documents checked)" * (not is_whole),
        sentence=f"{calculation.sentence} {checked}{unsaid}; {rest}.",
    )


def _grid_command(view: View) -> str:
    filters = view.filters
    options = [part for doc in filters.docs for part in ("--doc", doc)]
    for name, day in ("--after", filters.after), ("--before", filters.before):
        options += [name, str(day)] * bool(day)
    return shlex.join(["stackroom", "grid", "questions.txt", "-o", "review.xlsx", *options])
