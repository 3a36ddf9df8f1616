"""One table in SQLite, in memory, where a query can only read and soon has to stop."""

import sqlite3

from stackroom.core.errors import StackroomError
from stackroom.tables.columns import Value
from stackroom.tables.table import Table

MOST_COLUMNS = 1_000
FUNCTIONS = frozenset(
    {"count", "sum", "avg", "min", "max", "abs", "round", "coalesce", "strftime", "like"}
)
_STEPS, _STEPS_A_ROW, _STRIDE = 1_000_000, 400, 10_000
_LONGEST_VALUE = 1_000_000


class QueryError(StackroomError):
    """Its message is for the model, which may try again."""


class AmbiguityError(QueryError):
    """The table itself leaves it open. Its message is for the user too, and quotes no cell."""


class Database:
    def __init__(self, table: Table) -> None:
        columns = table.columns
        if len(columns) > MOST_COLUMNS:
            raise QueryError(f"The table has more than {MOST_COLUMNS:,} columns.")
        self._db = sqlite3.connect(":memory:")
        self._db.execute("PRAGMA temp_store = MEMORY")  # Sorting must not spill text to disk.
        # A real's division keeps its fraction.
        kinds = {"number": "REAL", "date": "TEXT", "text": "TEXT COLLATE NOCASE"}
        declared = ", ".join(f'"{column.name}" {kinds[column.type]}' for column in columns)
        self._db.execute(f"CREATE TABLE t ({declared})")
        self._db.executemany(
            f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})",
            (
                [column.values.get(cell) for column, cell in zip(columns, row.cells, strict=True)]
                for row in table.rows
            ),
        )
        self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        self._db.set_authorizer(_only_reading)
        self._strides = (_STEPS + _STEPS_A_ROW * len(table.rows)) // _STRIDE

    def run(self, sql: str, most: int) -> list[tuple[Value, ...]]:
        """Its first `most` rows."""
        left = iter(range(self._strides))
        self._db.set_progress_handler(lambda: next(left, None) is None, _STRIDE)
        try:
            return self._db.execute(sql).fetchmany(most)
        except (sqlite3.Error, UnicodeError) as error:
            cause = "it takes too many steps" if "interrupted" in str(error) else error
            raise QueryError(f"The query failed: {cause}.") from error

    def close(self) -> None:
        self._db.close()


def _only_reading(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    is_allowed = (
        action == sqlite3.SQLITE_SELECT
        or (action == sqlite3.SQLITE_READ and first == "t")
        or (action == sqlite3.SQLITE_FUNCTION and second in FUNCTIONS)
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY
