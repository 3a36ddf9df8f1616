"""Finding documents in other languages, by having the model put the question in theirs."""

from collections.abc import Iterator

from stackroom.core.terms import holds_phrase
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat
from stackroom.planner.chain import Action
from stackroom.planner.searcher import Searcher
from stackroom.reader.intent import Intent
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.languages import languages_in
from stackroom.text.languages import language_of, script_of

_TOKENS = 96
_HARDLY_COVERED, _WELL_COVERED = 0.2, 0.6
_READ = 2  # Languages.


def in_other_languages(intent: Intent, searcher: Searcher) -> Iterator[Action]:
    """Those in which the search finds most of the question's words come first."""
    if not searcher.chat or searcher.has_an_answer:
        return
    met = [language_of(hit.passage.text) for hits in searcher.results.values() for hit in hits]
    others = [each for each in languages_in(searcher.view) if each != intent.language]
    found: list[tuple[float, Action]] = []
    for language in sorted(others, key=lambda each: met.index(each) if each in met else len(met)):
        if searcher.out_of_time or not (query := _translated(intent, language, searcher.chat)):
            continue
        searcher.proposals += 1
        # A name that translation leaves as it is must be in the documents as it is.
        subject = searcher.subject([n for n in intent.names if holds_phrase(query, n)], query)
        action = Action(
            origin="reword",
            query=query,
            subject=subject,
            within=subject.documents,
            language=language,
        )
        own = (hit.passage.indexed for hit, _ in searcher.hits(action))
        best = max((coverage(searcher.view, query, text) for text in own), default=0)
        if best >= _HARDLY_COVERED and (subject.holders or not subject.absent):
            found.append((best, action))
        if best >= _WELL_COVERED:
            break
    yield from [action for _, action in sorted(found, key=lambda each: -each[0])][:_READ]


def _translated(intent: Intent, language: str, chat: Chat) -> str | None:
    messages = with_examples(__package__, "translate", f"{intent.question}\n\nIn {language}:")
    if chat.room(messages) < _TOKENS:
        return None
    # Left to itself, a small model may slip into a language that it knows better.
    grammar = rf"root ::= [{script_of(language) or 'A-ZÀ-Ý¿'}] [^\n]+"
    return chat.complete(messages, max_tokens=_TOKENS, grammar=grammar).text.partition("\n")[0]
