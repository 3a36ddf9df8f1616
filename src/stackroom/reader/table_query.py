"""Answering from a whole table: the model writes a query, and code runs and checks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp as exponential
from statistics import fmean

from sqlglot import exp

from stackroom.checks.grounding import copied
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Message, ScoringChat
from stackroom.reader.calculation import Calculation
from stackroom.reader.certainty import DOUBTFUL, GUESS, certainty_of_query, log_odds
from stackroom.reader.checked import Checked
from stackroom.reader.evidence import describe
from stackroom.reader.intent import Intent
from stackroom.reader.table_prompt import NEIGHBOUR, columns_to_show, grammar, named_cells, outline
from stackroom.retrieval.compression import quotes_of
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.tables.computing import Result, run
from stackroom.tables.database import AmbiguityError, QueryError
from stackroom.tables.plain_words import in_plain_words
from stackroom.tables.respelling import NoSuchValueError, respelt
from stackroom.tables.syntax import as_sql, column_of, parse
from stackroom.tables.table import Row, Table
from stackroom.text.dates import find_dates
from stackroom.text.numbers import find_numbers, plain
from stackroom.text.terms import key_terms, related

_TOKENS = 112
_LABEL_TOKENS = 4  # "Row before: SELECT", which the grammar forces.
_LEANING = 0.01
_MOST_CITED = 8  # Of more rows, the first and the last are cited.


@dataclass(frozen=True, slots=True, kw_only=True)
class Queried:
    checked: Checked
    is_empty: bool = False  # The query was sound, and no row answers it.
    notes: tuple[str, ...] = ()  # Why it has no answer.


@dataclass(frozen=True, slots=True, kw_only=True)
class TableQuery:
    intent: Intent
    table: Table
    row: Passage  # That the search found.
    subject: Subject
    view: View
    chat: ScoringChat

    def answer(self) -> Queried:
        """A query that fails is tried once more, with its error."""
        question, table = self.intent.question, self.table
        named = named_cells(question, table)
        columns = columns_to_show(question, table, named)
        request = f"{outline(self._title, len(table.rows), columns, named)}\n\nQuestion: {question}"
        outcome = Queried(checked=Checked())
        for is_last in (False, True):
            messages = with_examples(__package__, "query", request)
            if not columns or self.chat.room(messages) < _TOKENS:
                break
            of_neighbour = not is_last and self._wants_a_neighbour(messages)
            rules = grammar(columns, of_neighbour=of_neighbour)
            reply = self.chat.complete_scored(messages, max_tokens=_TOKENS, grammar=rules)
            sql = "".join(reply.completion.text.strip().partition("SELECT ")[1:])
            if not sql or not reply.completion.finished:
                break
            scores = reply.log_probabilities[_LABEL_TOKENS * of_neighbour :]
            try:
                return self._ran(sql, scores, named, is_last=is_last)
            except QueryError as error:
                is_empty = isinstance(error, NoSuchValueError | AmbiguityError)
                notes = (str(error),) * isinstance(error, AmbiguityError)
                outcome = Queried(checked=Checked(), is_empty=is_empty, notes=notes)
                request += f"\nWrong: {sql}\nError: {error}"
        return outcome

    def _wants_a_neighbour(self, messages: Sequence[Message]) -> bool:
        """Nearly every reply starts with SELECT, so even a slight leaning away from it tells."""
        reply = self.chat.complete_scored(messages, max_tokens=1, grammar=NEIGHBOUR)
        is_row = reply.completion.text == "Row"
        return is_row and exponential(reply.log_probabilities[0]) >= _LEANING

    @property
    def _title(self) -> str:
        document = describe(self.row.content, self.view).removeprefix("Document: ")
        parts = [document.partition(", dated ")[0], *self.table.section[-1:], self.table.caption]
        return ", ".join(dict.fromkeys(part[:160] for part in parts if part))

    def _ran(
        self, sql: str, scores: Sequence[float], named: Mapping[str, list[str]], *, is_last: bool
    ) -> Queried:
        written = parse(sql, self.table)
        tree = respelt(written, self.table)
        said = f"{self._title} {sql} {as_sql(tree)}"
        ignored = self._ignored(said, named)
        said = " ".join([said, *self.subject.names_in(self.row.content)])
        if ignored and not is_last:
            raise QueryError(f"The query leaves out {ignored[0]}.")
        result = run(tree, self.table)
        if result is None:
            return Queried(checked=Checked(), is_empty=True)
        if counted := self._counted_in_a_cell(tree, result):
            raise QueryError(f'It counts one row. Select its "{counted}" instead.')
        invented = self._invented(written)
        if invented and not is_last:
            raise QueryError(f"The question does not ask about {invented[0]}.")
        cells = " ".join(cell for row in result.picked[:_MOST_CITED] for cell in row.cells)
        question = self.intent.question
        dates = [date.text for date in find_dates(question) if str(date.days[0].year or "-") in sql]
        chance = certainty_of_query(
            {
                "weakest": log_odds(exponential(min(scores, default=0.0))),
                "confidence": log_odds(exponential(fmean(scores or [0.0]))),
                "coverage": copied(question, [said, cells, *dates]),
                "unasked": float(any(not copied(each, [question]) for each in _sought(written))),
                "retried": float(is_last),
            }
        )
        used = (column_of(node, self.table) for node in tree.find_all(exp.Column))
        doubts = tuple(dict.fromkeys(column.doubt for column in used if column and column.doubt))
        is_echo = key_terms(" ".join(result.values)) <= key_terms(" ".join(_sought(written)))
        if doubts or ignored or invented or result.is_cut or self._is_odd(tree, result, is_echo):
            chance = min(chance, DOUBTFUL)
        is_unlikely = self.intent.form == "value" and chance < GUESS
        if (is_unlikely and not copied(question, [sql, cells])) or self._lists_all(tree, result):
            return Queried(checked=Checked())  # The table is beside the point.
        # It says in words what it computed, so a doubtful one misleads little.
        chance = max(chance, GUESS)
        calculation = self._calculation(tree, result, doubts)
        return Queried(
            checked=Checked(
                answer=calculation.answer,
                calculation=calculation,
                certainty=chance,
                missing=tuple(ignored),
            )
        )

    def _counted_in_a_cell(self, tree: exp.Select, result: Result) -> str | None:
        """With a column for them, "how many vans" wants a cell, and not the number of rows."""
        if len(result.used) != 1 or not isinstance(tree.expressions[0], exp.Count):
            return None
        asked = key_terms(self.intent.question)
        filtered = {
            column.name
            for literal in tree.find_all(exp.Literal)
            if literal.parent and key_terms(literal.name) & asked
            for column in literal.parent.find_all(exp.Column)
        }
        names = (c.name for c in self.table.columns if c.type == "number" and key_terms(c.name))
        return next((n for n in names if key_terms(n) <= asked and n not in filtered), None)

    def _lists_all(self, tree: exp.Select, result: Result) -> bool:
        """Whatever is asked about some years, a query can list a statement's labels for them."""
        asked = {term for term in key_terms(self.intent.question) if term.isalpha()}
        picks = tree.args.get("limit") or any(
            not isinstance(each.right, exp.Null) and each.right.name != "0"
            for each in tree.find_all(exp.Binary)
            if isinstance(each, exp.Predicate)
        )
        named = key_terms(" ".join(column.name for column in tree.find_all(exp.Column)))
        is_bare = not (picks or _sought(tree) or related(asked, named))
        return is_bare and self.table.is_statement and len(result.values) > _MOST_CITED // 2

    def _is_odd(self, tree: exp.Select, result: Result, is_echo: bool) -> bool:
        """It gives back what it was given, or several values where one was wanted."""
        sought = {each for each in _sought(tree) if copied(each, [self.intent.question])}
        is_choice = len(sought) > 1 or bool(tree.find(exp.AggFunc))
        is_several = len(result.values) > 1 and self.intent.form == "value"
        return is_several or (is_echo and not is_choice)

    def _ignored(self, said: str, named: Mapping[str, list[str]]) -> list[str]:
        """Names, years and cells of the question that neither the query nor the title has."""
        question, held = self.intent.question, key_terms(said)
        headers = key_terms(" ".join(self.table.headers))
        cells = [c for each in named.values() for c in each if key_terms(c) <= key_terms(question)]
        years = [number.text for number in find_numbers(question) if number.may_be_a_year]
        # Whoever picked the document knows what it is about, though it may not say.
        given = [] if self.view.is_one_document else [*self.subject.absent, *years]
        given += [y for y in years if any(y in cell for cell in self._first_rows())]
        wanted = [*(cell for cell in cells if key_terms(cell) - headers), *given]
        return [each for each in dict.fromkeys(wanted) if not related(key_terms(each), held)]

    def _first_rows(self) -> list[str]:
        return [cell for row in self.table.rows[:200] for cell in row.cells]

    def _invented(self, tree: exp.Select) -> list[str]:
        """Amounts in its conditions that the question does not give."""
        asked = {
            plain(value)
            for number in find_numbers(self.intent.question)
            for value in (number.figure, number.value, number.other or number.value)
        }
        conditions = (each for where in tree.find_all(exp.Where) for each in where.walk())
        figures = (n.name for n in conditions if isinstance(n, exp.Literal) and n.is_number)
        return [each for each in figures if float(each) > 1 and each not in asked]

    def _calculation(self, tree: exp.Select, result: Result, notes: tuple[str, ...]) -> Calculation:
        rows = result.picked or result.used
        is_range = len(rows) > _MOST_CITED
        cited = sorted(rows, key=lambda row: row.element)
        if len(result.used) <= _MOST_CITED and not tree.args.get("order"):
            cited = list(result.used)
        sentence = in_plain_words(tree, result, self.table)
        return Calculation(
            answer="; ".join(result.values),
            sentence=sentence + " The first and the last are cited." * is_range,
            formula=as_sql(tree),
            quotes=tuple(map(self._quote, [cited[0], cited[-1]] if is_range else cited)),
            rows=len(result.used),
            result=result.values,
            notes=notes,
        )

    def _quote(self, row: Row) -> Quote:
        passage = self.view.store.passages.of_element(self.row.content, row.element)
        return quotes_of(self.view, passage)[0]


def _sought(tree: exp.Select) -> list[str]:
    return [each.name for each in tree.find_all(exp.Literal) if each.is_string]
