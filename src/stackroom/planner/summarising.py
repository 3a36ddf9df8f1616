"""A summary of a whole document: it is read part by part, under the usual checks."""

from statistics import fmean

from stackroom.planner.actions import asking
from stackroom.planner.chain import Action, Chain
from stackroom.planner.searcher import Searcher
from stackroom.reader.checked import Checked
from stackroom.reader.intent import Intent
from stackroom.reader.summary import parts_to_read

_WORK_A_PART = 11


def summarise(intent: Intent, searcher: Searcher, budget: int) -> Checked:
    asked = asking(Chain(intent=intent), searcher)
    hits = searcher.hits(asked)
    if not hits or (asked.subject.absent and not asked.subject.holders):
        return Checked(missing=asked.subject.absent)
    content, view = hits[0][0].passage.content, searcher.view
    parts, share = parts_to_read(content, view, 1 + budget // _WORK_A_PART)
    action = Action(origin="question", query=intent.question, subject=asked.subject)
    read: list[Checked] = []
    for part in parts:
        if read and searcher.out_of_time:
            break
        checked = searcher.attempt(intent, action, part).checked
        if checked.barred and (rest := [quote for quote in part if quote not in checked.barred]):
            checked = searcher.attempt(intent, action, rest).checked
        read += [checked] * bool(checked.answer)
    if not read:
        return Checked()
    share *= len(read) / len(parts)
    note = (
        f"{view.names(content)[0].doc} is long: the summary rests on {max(share, 0.01):.0%} of its "
        "words, chosen from all through it. A higher --effort reads more."
    )
    searcher.notes += [note] * (share < 1)
    return Checked(
        answer=read[0].answer,
        facts=tuple(fact for checked in read for fact in checked.facts),
        certainty=fmean(checked.certainty for checked in read),
    )
