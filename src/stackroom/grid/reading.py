"""One column's question, put to one document by the reading step of `ask`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from stackroom.core.progress import ignore_progress
from stackroom.core.quotes import Quote
from stackroom.grid.columns import Column
from stackroom.grid.evidence import distinct, fitting, opening, ranked, runs_on, tokens_in
from stackroom.grid.silence import unless_silent
from stackroom.models.roles import Models
from stackroom.planner.actions import asking
from stackroom.planner.chain import Chain
from stackroom.planner.plan import follow
from stackroom.planner.searcher import Searcher
from stackroom.planner.showing import MOSTLY_COVERED
from stackroom.reader.certainty import DOUBTFUL, GUESS
from stackroom.reader.checked import Checked, deciding
from stackroom.reader.reading import Fact
from stackroom.reader.selection import select
from stackroom.retrieval.references import is_on_named_page
from stackroom.retrieval.retriever import Retriever
from stackroom.text.conventions import Conventions
from stackroom.text.terms import key_terms
from stackroom.writer.conflicts import find_disputes

_TOKENS, _WIDE_TOKENS = 150, 300
# In the reranker's logits: a statement that is likely to answer, and how much less another may get.
_LIKELY, _NEARLY_AS_GOOD = 0.0, 4.0
_MOST_BARRED = 5


@dataclass(frozen=True, slots=True)
class CellReading:
    checked: Checked
    notes: tuple[str, ...] = ()


def items_of(answer: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, answer.split(";")))) or (answer,)


class CellReader:
    """It searches when it is made, so that columns can pool their evidence before any reads."""

    def __init__(
        self,
        column: Column,
        content: int,
        retriever: Retriever,
        models: Models,
        conventions: Conventions,
    ) -> None:
        """The retriever sees this content alone."""
        self._column, self._intent, self._view = column, column.intent, retriever.view
        self._content, self._retriever = content, retriever
        self._searcher = Searcher(
            retriever,
            models,
            models.reading_chat,
            deadline=None,
            on_progress=ignore_progress,
            neighbours=lambda names: (),
            is_rejected=lambda answer, quotes: False,
        )
        asked = asking(Chain(intent=self._intent), self._searcher)
        self._action = replace(asked, query=column.query)
        self._ranked = ranked(self._action, self._searcher)
        first, self._is_short = opening(self._content, self._view)
        question = self._intent.question
        self._opening = [q for q in first if is_on_named_page(question, q.passage, self._view)]
        is_foreign = conventions.language not in (None, self._intent.language)
        self._needs_planner = is_foreign or not self._is_plain() or self._is_in_a_table()
        self._shown: Sequence[Quote] = ()
        self._first: Checked | None = None
        self.wanted = [] if self._needs_planner else self._first_evidence()

    @property
    def layout(self) -> Hashable:
        """What else of its prompt comes before the question."""
        return self._intent.form == "explain", *self._action.subject.names_in(self._content)

    def begin(self, shown: Sequence[Quote]) -> None:
        """One reading of what it wanted, and whatever else it shares with other columns."""
        if shown:
            self._shown, self._first = shown, self._read(shown)

    def finish(self) -> CellReading:
        """Any further readings, which would put the shared evidence out of the model's memory."""
        if self._needs_planner:
            return self._planned()
        shown = self._shown
        found = self._settled(shown, self._first)
        if not found.answer and not self._is_short:
            shown = self._further_evidence()
            found = self._settled(shown)
        if found.answer and self._intent.form == "list":
            found = self._completed(found, shown)
        return self._with_conflict(found)

    def _with_conflict(self, found: Checked) -> CellReading:
        """Another clause of the document may give another value."""
        if found.calculation:
            return CellReading(found, found.calculation.notes)
        if not found.answer or self._intent.form != "value":
            return CellReading(found)
        for dispute in find_disputes(
            [found.deciding],
            self._retriever,
            self._searcher.models,
            most=1,
            language=self._intent.language,
            at_stake=found.answer,
            within_document=True,
        ):
            values = " and ".join(f"“{side.value}”" for side in dispute.sides)
            facts = (*(Fact((side.quote,)) for side in dispute.sides), *found.facts)
            doubtful = replace(found, facts=facts, certainty=min(found.certainty, DOUBTFUL))
            return CellReading(doubtful, (f"The document gives both {values}.",))
        return CellReading(found)

    def _read(self, shown: Sequence[Quote]) -> Checked:
        # A rewording says what a bare label means, but may turn a yes into a no.
        asked = self._column.query if self._intent.form == "value" else None
        return self._searcher.attempt(self._intent, self._action, shown, asking=asked).checked

    def _settled(self, shown: Sequence[Quote], read: Checked | None = None) -> Checked:
        """Read again without what a check bars, as a planted order, beside which the answer is."""
        for _ in range(_MOST_BARRED):
            if read and not read.barred:
                return self._if_answered(read)
            if not (shown := [quote for quote in shown if quote not in self._searcher.barred]):
                break
            read = self._read(shown)
        return Checked()

    def _if_answered(self, found: Checked) -> Checked:
        chat = self._searcher.chat
        if found.certainty < GUESS:
            return Checked()
        if chat and self._intent.form == "yes/no":
            return unless_silent(self._intent.question, found, chat)
        return found

    def _completed(self, found: Checked, shown: Sequence[Quote]) -> Checked:
        """A list whose last item ends what was shown may go on."""
        last = deciding(items_of(found.answer or "")[-1], found.quotes)
        if not runs_on(last, shown, self._view):
            return found
        wider = self._settled(self._widened([*found.quotes, last]))
        if key_terms(wider.answer or "") == key_terms(found.answer or ""):
            return found
        # Shown more, a model also lists more that does not belong.
        either = wider if wider.answer else found
        return replace(either, certainty=min(either.certainty, DOUBTFUL))

    def _is_plain(self) -> bool:
        intent = self._intent
        return not intent.parts and intent.form in ("value", "yes/no", "list", "explain")

    def _is_in_a_table(self) -> bool:
        """A signature block is laid out as rows too, and may be the best of some poor hits."""
        hits = self._searcher.hits(self._action)
        if not hits or (best := hits[0][0].passage).kind != "table":
            return False
        covered = self._searcher.coverage(self._intent.question, best, self._action)
        return covered >= MOSTLY_COVERED or self._ranked[0][0][-1].passage.kind == "table"

    def _first_evidence(self) -> list[Quote]:
        """Names and dates stand in a document's opening, in words that no search finds."""
        if not self._ranked:
            return self._opening
        best, score = self._ranked[0]
        is_found = score >= _LIKELY
        if self._intent.form == "explain" or (self._intent.form == "list" and is_found):
            quotes = self._widened(best)
        else:
            near = (each for each, own in self._ranked if own >= score - _NEARLY_AS_GOOD)
            quotes = fitting(near, _TOKENS)
        return quotes if is_found and not self._is_short else distinct([*quotes, *self._opening])

    def _further_evidence(self) -> list[Quote]:
        """With the best statement again, which may have been overlooked among other columns'."""
        statements, seen = [each for each, _ in self._ranked], set(self._shown)
        unseen = [each for each in statements[1:] if not seen.issuperset(each)]
        return fitting([*statements[:1], *unseen], _WIDE_TOKENS)

    def _widened(self, quotes: Sequence[Quote]) -> list[Quote]:
        """With the section of the last, through which a list or an explanation may run."""
        tokens, hits = tokens_in(quotes) + _WIDE_TOKENS, [quotes[-1].passage]
        return select(self._action.query, hits, self._view, tokens, given=quotes)

    def _planned(self) -> CellReading:
        found = follow(self._intent, self._searcher, "standard", "mcts")
        if found.interrupted:
            raise KeyboardInterrupt
        checked = Checked(
            answer=found.answer,
            facts=found.facts,
            calculation=found.calculation,
            certainty=found.certainty,
        )
        return CellReading(self._if_answered(checked), found.notes)
