"""Conversations, their questions, and marking an answer as wrong."""

from collections.abc import Iterable

from stackroom import Answer, Citation, InputError
from stackroom.core.results import Effort
from stackroom.retrieval.query import checked
from stackroom.web.api.jobs import with_result
from stackroom.web.forms import Form, Identified, Note, Number, Scope
from stackroom.web.routing import Routes
from stackroom.web.services import Services
from stackroom.web.stored import load

routes = Routes()


class Question(Form):
    question: str
    conversation: Number | None = None  # None starts one.
    scope: Scope = Scope()
    effort: Effort = "standard"


class Rejection(Identified):
    note: Note = ""


@routes.on("GET", "/conversations")
def conversations(services: Services, form: Form) -> object:
    return {"jobs": services.history.of_kind("conversation")[::-1]}


@routes.on("GET", "/conversations/{id}")
def conversation(services: Services, form: Identified) -> object:
    turns = services.history.children(services.job(form.id, "conversation").id)
    return {"turns": [with_result(services, turn) for turn in turns]}


@routes.on("POST", "/questions")
def ask(services: Services, form: Question) -> object:
    question = checked(form.question, "question")
    if form.conversation is None:
        parent = services.history.add("conversation", {"title": question}, state="done")
    else:
        parent = services.job(form.conversation, "conversation")
    request = {"question": question, "scope": form.scope.model_dump(), "effort": form.effort}
    return services.runner.submit("question", request, parent.id)


@routes.on("POST", "/questions/{id}/reject")
def reject(services: Services, form: Rejection) -> None:
    """Only an answer that memory kept can be barred from coming again."""
    job = services.job(form.id, "question")
    if not (stored := services.history.result(job.id)):
        raise InputError("This question has no answer to mark.")
    answer = load(Answer, stored)
    findings = [
        each.id
        for each in services.library.list_memory()
        if answer.question in each.questions
        and each.answer == answer.answer
        and _places(each.citations) == _places(answer.citations)
    ]
    for id in findings:
        services.library.reject(id, note=form.note)
    wrong = {"note": form.note.strip(), "is_barred": bool(findings)}
    services.history.revise(job.id, job.request | {"wrong": wrong})


def _places(citations: Iterable[Citation]) -> set[tuple[str, int]]:
    return {(each.source.sha256, each.source.element) for each in citations}
