"""A question set on disk: `corpus/` or `corpus.jsonl`, and `questions.jsonl`."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stackroom.core.errors import InputError
from stackroom.documents.decoding import read_text, split_lines
from stackroom.retrieval.query import checked

Place = tuple[str, int | None]  # A document, and a page of it or None for the whole.
# Other fields are passed over, but this one would make the question count as unanswerable.
_MISNAMED = re.compile(r"answers?", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    id: str
    text: str
    answers: tuple[str, ...]  # Empty when it is unanswerable.
    evidence: tuple[Place, ...]
    kind: str
    doc: str | None  # The one document within which it is asked.


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionSet:
    name: str
    corpus: Path
    questions: tuple[Question, ...]

    def halves(self) -> dict[str, str]:
        """Each question's half. Documents alternate in name order, taking their questions along."""
        homes = {q.id: q.doc or (q.evidence[0][0] if q.evidence else q.id) for q in self.questions}
        half = {doc: "ab"[index % 2] for index, doc in enumerate(sorted(set(homes.values())))}
        return {id: half[doc] for id, doc in homes.items()}


def load_set(folder: Path) -> QuestionSet:
    path = folder / "questions.jsonl"
    corpus = next((c for c in (folder / "corpus", folder / "corpus.jsonl") if c.exists()), None)
    if corpus is None or not path.is_file():
        raise InputError(
            f"{folder} is not a question set: it needs questions.jsonl, "
            "and either a corpus folder or corpus.jsonl."
        )
    questions: dict[str, Question] = {}
    for number, line in enumerate(split_lines(read_text(path)), start=1):
        if not line.strip():
            continue
        try:
            question = _question(json.loads(line), number)
        except KeyError as error:
            raise InputError(f"{path}, line {number}: the field {error} is missing.") from error
        except (ValueError, RecursionError) as error:
            cause = str(error).rstrip(".")
            raise InputError(f"{path}, line {number} is not a question: {cause}.") from error
        if questions.setdefault(question.id, question) is not question:
            raise InputError(f"{path}, line {number}: the id {question.id!r} is used twice.")
    if not questions:
        raise InputError(f"{path} holds no questions.")
    return QuestionSet(name=folder.name, corpus=corpus, questions=tuple(questions.values()))


def _question(fields: Any, line: int) -> Question:
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if not isinstance(fields["question"], str) or not isinstance(fields.get("doc") or "", str):
        raise ValueError('"question" and "doc" must be strings')
    places = fields.get("evidence") or []
    if not isinstance(places, list) or not all(isinstance(place, dict) for place in places):
        raise ValueError('"evidence" must be a list of {"doc", "page"} objects')
    if misnamed := [key for key in fields if _MISNAMED.fullmatch(key) and "answers" not in fields]:
        raise ValueError(f'accepted answers go under "answers", not "{misnamed[0]}"')
    return Question(
        id=str(line if fields.get("id") is None else fields["id"]),
        text=checked(fields["question"], "question"),
        answers=_answers(fields.get("answers")),
        evidence=tuple(dict.fromkeys(map(_place, places))),
        kind=str(fields.get("kind") or "unspecified"),
        doc=fields.get("doc") or None,
    )


def _answers(given: Any) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else [given]
    if any(isinstance(answer, list | dict) for answer in listed):
        raise ValueError('"answers" must be a list of strings')
    return tuple(str(answer) for answer in listed if answer is not None and str(answer).strip())


def _place(fields: dict[str, Any]) -> Place:
    if (page := fields.get("page")) is None:
        return str(fields["doc"]), None
    if not (number := re.fullmatch(r"\s*0*([1-9]\d*)(?:\.0*)?\s*", str(page))):
        raise ValueError(f"pages are whole numbers from 1, and {page!r} is not")
    return str(fields["doc"]), int(number[1])
