"""The model puts the question in the documents' words or language, and the answer in the user's."""

from collections.abc import Iterator
from dataclasses import replace

from stackroom.checks.grounding import copied, ungrounded
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat
from stackroom.planner.chain import Action
from stackroom.planner.searcher import Searcher
from stackroom.reader.checked import Checked
from stackroom.reader.intent import Intent
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.languages import conventions_in, languages_in
from stackroom.text.languages import language_of, script_of
from stackroom.text.terms import holds_phrase

_TOKENS, _REWORDED_TOKENS = 96, 20
_WEAK = -1.0  # In the reranker's logits.
_HARDLY_COVERED, _WELL_COVERED = 0.2, 0.6
_MOSTLY_COPIED = 0.6
_READ = 2  # Languages.


def in_other_languages(intent: Intent, searcher: Searcher) -> Iterator[Action]:
    """Those in which the search finds most of the question's words come first."""
    if not searcher.chat or searcher.has_an_answer:
        return
    met = [language_of(hit.passage.text) for hits in searcher.results.values() for hit in hits]
    others = [each for each in languages_in(searcher.view) if each != intent.language]
    found: list[tuple[float, Action]] = []
    for language in sorted(others, key=lambda each: met.index(each) if each in met else len(met)):
        if searcher.out_of_time or not (
            query := translated(intent.question, language, searcher.chat)
        ):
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


def in_formal_words(asked: Action, searcher: Searcher) -> Action | None:
    """For a document that is known, and of which nothing seems relevant to the user's words."""
    chat, view, hits = searcher.chat, searcher.view, [hit for hit, _ in searcher.hits(asked)]
    is_known = asked.within or view.is_one_document
    if not (chat and hits and is_known) or any((h.relevance or _WEAK) > _WEAK for h in hits):
        return None
    is_long = view.has_several_pages(hits[0].passage.content)
    messages = with_examples(__package__, "reword", asked.query)
    if not is_long or chat.room(messages) < _TOKENS:
        return None
    searcher.proposals += 1
    searcher.work += 1
    said = chat.complete(messages, max_tokens=_REWORDED_TOKENS).text.partition("\n")[0].strip()
    scope = asked.subject.scope(asked.query)
    query = f"{scope.rest if scope else asked.query} {said}"
    return replace(asked, origin="reword", query=query) if said else None


def in_the_questions_language(checked: Checked, language: str, searcher: Searcher) -> str | None:
    """A short answer that was copied from a source in another language keeps those words too."""
    answer, quote, chat = checked.answer or "", checked.deciding, searcher.chat
    source = conventions_in(quote.passage.content, searcher.view).language
    own = [word for word in answer.split() if any(map(str.isalpha, word))]
    # Only German gives common nouns a capital, and only the same script can keep a name.
    is_name = all(word[0].isupper() for word in own) and source != "German"
    is_kept = is_name and script_of(source or "") == script_of(language)
    if not (chat and own) or source in (None, language) or is_kept:
        return checked.answer
    if copied(" ".join(own), [quote.body]) < _MOSTLY_COPIED:
        return answer
    said = translated(answer, language, chat, starts="0-9a-z" * (not script_of(language)) or "0-9")
    if not said or holds_phrase(said, answer):
        return answer
    is_sound = not ungrounded(said, [answer], in_english=False, translated=True)
    return f"{said.rstrip('.?')} ({answer})" if is_sound else answer


def translated(text: str, language: str, chat: Chat, *, starts: str = "") -> str | None:
    messages = with_examples(__package__, "translate", f"{text}\n\nIn {language}:")
    if chat.room(messages) < _TOKENS:
        return None
    # Left to itself, a small model may slip into a language that it knows better.
    grammar = rf"root ::= [{script_of(language) or 'A-ZÀ-Ý¿'}{starts}] [^\n]+"
    return chat.complete(messages, max_tokens=_TOKENS, grammar=grammar).text.partition("\n")[0]
