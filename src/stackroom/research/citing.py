"""Giving quotes their numbers, which turns the writer's claims into a result's sentences."""

import re
from collections.abc import Iterable

from stackroom.checks.support import SUPPORTED
from stackroom.core.quotes import Quote
from stackroom.core.results import Citation, Conflict, Exhibit, Operand, Sentence
from stackroom.planner.plan import Plan
from stackroom.reader.calculation import Calculation
from stackroom.retrieval.view import View
from stackroom.writer.claims import Claim, Given, quoted, written
from stackroom.writer.conflicts import Dispute
from stackroom.writer.exhibits import Display
from stackroom.writer.made_tables import MadeTable
from stackroom.writer.table_quotes import narrowed


class Citer:
    """Numbers run from 1, in order of first use."""

    def __init__(self, view: View, quotes: Iterable[Quote] = ()) -> None:
        self._view = view
        self._numbers = {quote: number for number, quote in enumerate(quotes, start=1)}

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return tuple(self._numbers)

    def number(self, quote: Quote) -> int:
        return self._numbers.setdefault(quote, len(self._numbers) + 1)

    def sentence(self, claim: Claim, paragraph: int = 0) -> Sentence:
        return Sentence(
            text=claim.text,
            citations=tuple(sorted(set(map(self.number, claim.quotes)))),
            support=claim.support,
            origin=claim.origin,
            formula=claim.formula,
            operands=tuple(
                Operand(text=given.text, value=given.value, citation=self.number(given.quote))
                for given in claim.operands
            ),
            ocr=_has_digit(claim.text) and any(map(self._is_scanned_number, claim.quotes)),
            paragraph=paragraph,
            rows=claim.rows,
            result=claim.result,
        )

    def conflict(self, dispute: Dispute) -> Conflict:
        return Conflict(
            about=dispute.about,
            citations=tuple(self.number(side.quote) for side in dispute.sides),
            values=tuple(side.value for side in dispute.sides),
            later=self.number(dispute.later.quote) if dispute.later else None,
        )

    def exhibit(self, display: Display | MadeTable) -> Exhibit:
        if isinstance(display, MadeTable):
            return self._made_table(display)
        is_table = display.picture is None
        return Exhibit(
            kind="table" if is_table else "figure",
            caption=display.caption,
            citations=tuple(map(self.number, display.quotes)),
            columns=display.columns,
            rows=tuple(tuple(quote.text.split("\t")) for quote in display.quotes if is_table),
            rows_left_out=display.rows_left_out,
            picture=display.picture,
        )

    def citations(self) -> tuple[Citation, ...]:
        return tuple(
            self._view.citation(number, quote.passage, quote.span)
            for quote, number in self._numbers.items()
        )

    def _made_table(self, table: MadeTable) -> Exhibit:
        cited = tuple(
            tuple(tuple(map(self.number, entry.quotes)) for entry in row) for row in table.rows
        )
        return Exhibit(
            kind="table",
            caption=table.caption,
            citations=tuple(dict.fromkeys(n for row in cited for cell in row for n in cell)),
            columns=table.columns,
            rows=tuple(tuple(entry.text for entry in row) for row in table.rows),
            origin=table.origin,
            cell_citations=cited,
        )

    def _is_scanned_number(self, quote: Quote) -> bool:
        passage = quote.passage
        return _has_digit(quote.text) and self._view.element(passage.content, passage.element).ocr


def claims_for(found: Plan, *, write: bool) -> list[Claim]:
    """The model's sentences where they passed the checks, and elsewhere the quotes themselves."""
    claims: list[Claim] = []
    # A formula's operands are cited cell by cell, so their rows need no quoting too.
    operands = [each.quote for each in found.calculation.operands] if found.calculation else []
    for fact in found.facts:
        if not fact.text and all(q in operands and q.passage.kind == "table" for q in fact.quotes):
            continue
        if write and found.status == "answered" and fact.text and fact.support >= SUPPORTED:
            if not any(claim.text == fact.text for claim in claims):
                claims.append(written(fact.text, fact.quotes, fact.support))
        else:
            claims += [quoted(q) for q in fact.quotes if not any(c.rests_on(q) for c in claims)]
    result = [computed(found.calculation)] if found.calculation else []
    return [*dict.fromkeys(claims), *result]


def computed(calculation: Calculation) -> Claim:
    operands = tuple(
        Given(text=stated.text, value=value, quote=narrowed(stated.quote, stated.text))
        for stated, value in zip(calculation.operands, calculation.values, strict=True)
    )
    return Claim(
        text=calculation.sentence,
        quotes=(*(given.quote for given in operands), *calculation.quotes),
        support=1.0,
        origin="computed",
        formula=calculation.formula,
        operands=operands,
        rows=calculation.rows,
        result=calculation.result,
    )


def _has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))
