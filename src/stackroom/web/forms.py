"""What several kinds of request have in common."""

import glob
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from stackroom import InputError
from stackroom.core.results import Kind
from stackroom.retrieval.periods import first_day

MOST_PLACES = 200


def _period(text: str) -> str:
    if text.strip():
        first_day(text)
    return text.strip()


Number = Annotated[int, Field(ge=0, lt=2**31)]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Name = Annotated[str, Field(max_length=4_096)]
Note = Annotated[str, Field(max_length=2_000)]
Period = Annotated[str, Field(max_length=100), AfterValidator(_period)]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Identified(Form):
    id: Number


class Scope(Form):
    """The documents to look in."""

    places: list[Name] = Field(default=[], max_length=MOST_PLACES)  # As root/folder or root/doc.
    kind: Kind | None = None
    after: Period = ""
    before: Period = ""

    def filters(self, roots: Mapping[str, str]) -> dict[str, Any]:
        """As the API takes them. With its root's folder, a name cannot match in another root."""
        patterns = []
        for place in self.places:
            root, _, below = place.partition("/")
            if root not in roots:
                raise InputError(f"The library has no folder {root!r}. Choose other documents.")
            patterns.append(glob.escape(f"{roots[root]}/{below}"))
        return {"doc": patterns, "after": self.after or None, "before": self.before or None}
