"""Some of a passage's words, which keep their place."""

from dataclasses import dataclass, field

from stackroom.core.geometry import Span
from stackroom.core.passages import Passage


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    passage: Passage
    span: Span  # In the passage's element.
    text: str
    # Of a row or a chart, only the cells or labels that were asked about.
    focus: str | None = field(default=None, compare=False)
    blanks: tuple[str, ...] = field(default=(), compare=False)  # Headers past a row's last cell.

    @property
    def body(self) -> str:
        """As models read it: a table's cells each follow their header."""
        return self.focus or (self.passage.body if self.passage.kind == "table" else self.text)

    @property
    def in_context(self) -> str:
        context = self.passage.context
        return f"{context}: {self.body}" if context else self.body
