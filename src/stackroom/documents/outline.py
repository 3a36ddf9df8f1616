"""Keeps track of the headings above the place being read."""


class Outline:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}

    @property
    def section(self) -> tuple[str, ...]:
        return tuple(self._headings.values())

    def enter(self, level: int, heading: str) -> None:
        above = {depth: text for depth, text in self._headings.items() if depth < level}
        self._headings = above | {level: " ".join(heading.split())}
