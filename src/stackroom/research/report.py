"""One report: survey, outline, research each question, compare the sources, then write."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest

from stackroom.core.progress import Progress
from stackroom.core.quotes import Quote
from stackroom.core.results import Effort, Length, Report, Section
from stackroom.planner.restating import translated
from stackroom.reader.evidence import size as tokens_of
from stackroom.research import comparison
from stackroom.research.citing import Citer
from stackroom.research.forecast import Forecast
from stackroom.research.run import LIMITED, Run
from stackroom.research.sections import Research, materials, on_the_brief, research, tasks_of
from stackroom.research.survey import Survey, survey
from stackroom.writer.claims import Claim, Paragraph, quoted
from stackroom.writer.clauses import first_limbs, is_lead_in, statements_in
from stackroom.writer.conflicts import Dispute, dispute, find_disputes
from stackroom.writer.drafting import Drafter
from stackroom.writer.exhibits import Display, placed
from stackroom.writer.made_tables import MadeTable, timeline
from stackroom.writer.open_questions import unknown_words, unscaled, unsettled
from stackroom.writer.outline import Outline, Outliner, Part, is_question, is_summary
from stackroom.writer.selection import in_paragraphs, select


@dataclass(frozen=True, slots=True, kw_only=True)
class _Size:
    surveyed: int  # Passages.
    sections: int
    questions: int  # A section.
    gaps: int  # Further questions a round.
    tokens: int  # Of quotes, a section.
    summary: int  # Sentences.
    exhibits: int
    pairs: int  # Judged for conflicts.


_SIZES: dict[Length, _Size] = {
    "short": _Size(
        surveyed=14, sections=3, questions=2, gaps=1, tokens=280, summary=3, exhibits=1, pairs=3
    ),
    "medium": _Size(
        surveyed=28, sections=6, questions=2, gaps=3, tokens=450, summary=4, exhibits=3, pairs=8
    ),
    "long": _Size(
        surveyed=60, sections=12, questions=3, gaps=6, tokens=900, summary=6, exhibits=8, pairs=20
    ),
}
_ROUNDS: dict[Effort, int] = {"quick": 0, "standard": 1, "deep": 3}  # After the first.
_FINDINGS_A_SENTENCE = 2  # Of the summary.
_OPENING, _MAIN_POINTS = 2, 2  # Passages, and findings from them.
_SUMMARY_QUOTE = 90  # Tokens.
_OUT_OF_TIME = (
    "Time ran out: some sections were researched less, and are quoted rather than written."
)


@dataclass(frozen=True, slots=True)
class _Draft:
    heading: str
    body: Sequence[Paragraph]
    exhibits: Sequence[Display | MadeTable] = ()
    research: Research | None = None


def report(topic: str, headings: Sequence[str], length: Length, run: Run) -> Report:
    size = _SIZES[length]
    run.on_progress(Progress(f"Surveying: {topic}"))
    surveyed = survey(topic, run.searcher(), size.surveyed)
    outline = _outline(surveyed, [each for each in headings if not is_summary(each)], size, run)
    steps = sum(len(tasks_of(part, outline.options)) + 1 for part in outline.parts)
    forecast = Forecast(steps + size.gaps * _ROUNDS[run.options.effort] + 1, run.on_progress)
    sections = _research(outline, surveyed, size, run, forecast)
    drafter = Drafter(
        brief=surveyed.brief, subject=surveyed.subject, view=run.view, models=run.models
    )
    drafts = _write(sections, surveyed, drafter, size, run, forecast)
    disputes = _disputes(drafts, surveyed, size, run)
    if summary := _summary(drafts, disputes, surveyed, drafter, size, run):
        heading = next(filter(is_summary, headings), None) or _label("Summary", surveyed, run)
        drafts = [_Draft(heading, [summary]), *_with_tables(drafts, outline, surveyed, run)]
    forecast.step()
    return _assembled(drafts if summary else [], sections, disputes, surveyed, length, run)


def proposed_headings(topic: str, length: Length, run: Run) -> tuple[str, ...]:
    size = _SIZES[length]
    outline = _outline(survey(topic, run.searcher(), size.surveyed), (), size, run)
    return tuple(part.heading for part in outline.parts if not part.is_rest)


def _outliner(surveyed: Survey, run: Run) -> Outliner | None:
    chat, brief = run.models.reading_chat, surveyed.brief
    if not chat or run.out_of_time:
        return None
    extracts = surveyed.extracts(run.view)
    return Outliner(brief=brief.question, language=brief.language, extracts=extracts, chat=chat)


def _outline(surveyed: Survey, given: Sequence[str], size: _Size, run: Run) -> Outline:
    if not surveyed.passages:
        return Outline(())
    outline = Outline(tuple(Part(each, (each,) * is_question(each), True) for each in given))
    if outliner := _outliner(surveyed, run):
        outline = (
            outliner.under(given, size.questions)
            if given
            else outliner.drafted(size.sections, size.questions)
        )
    if not outline.parts:
        outline = surveyed.own_outline(size.sections, run.view)
    if not given and not outline.options and is_question(topic := surveyed.brief.question):
        first, *rest = outline.parts
        asked = tuple(dict.fromkeys([topic, *first.questions]))
        outline = replace(outline, parts=(replace(first, questions=asked), *rest))
    if not given and surveyed.is_whole and outline.genre == "review":
        others = Part(_label("Other points", surveyed, run), is_rest=True)
        outline = replace(outline, parts=(*outline.parts, others))
    run.on_progress(Progress("Outline:"))
    for number, part in enumerate(outline.parts, start=1):
        questions = (task.question for task in tasks_of(part, outline.options))
        run.on_progress(Progress(f"  {number}. {part.heading}  {' '.join(questions)}".rstrip()))
    return outline


def _research(
    outline: Outline, surveyed: Survey, size: _Size, run: Run, forecast: Forecast
) -> list[Research]:
    """Each section's first question comes before any second one, in case time runs out."""
    sections = {part.heading: Research(part) for part in outline.parts}

    def pursue(parts: Sequence[Part], effort: Effort) -> None:
        queues = [[(p.heading, task) for task in tasks_of(p, outline.options)] for p in parts]
        for heading, task in filter(None, chain.from_iterable(zip_longest(*queues))):
            if not run.out_of_time:
                sections[heading].plans[task] = research(task, surveyed, run, effort)
            forecast.step()

    # The sections draw on all of a document that is taken whole, so searching on gains little.
    is_quick = surveyed.is_whole and run.options.effort == "standard"
    pursue(outline.parts, "quick" if is_quick else run.options.effort)
    for _ in range(_ROUNDS[run.options.effort] * (bool(sections) and not outline.options)):
        found = {
            heading: {task.question: plan.answer for task, plan in each.plans.items()}
            for heading, each in sections.items()
            if not each.part.is_rest
        }
        outliner = _outliner(surveyed, run)
        if not outliner or not (gaps := outliner.gaps(found, size.gaps)):
            break
        run.on_progress(Progress(f"Still missing: {' '.join(p.questions[0] for p in gaps)}"))
        # Such a question is more often idle, and so is not worth a long search.
        pursue(gaps, "standard" if run.options.effort == "deep" else "quick")
    return list(sections.values())


def _write(
    sections: list[Research],
    surveyed: Survey,
    drafter: Drafter,
    size: _Size,
    run: Run,
    forecast: Forecast,
) -> list[_Draft]:
    searcher, view, reranker = run.searcher(), run.view, run.models.reranker
    tokens = size.tokens
    if sections and not sections[0].part.is_given:  # Fewer sections are no reason to say less.
        tokens = int(tokens * min(max(size.sections / len(sections), 1), 2))
    chosen = select(materials(sections, surveyed, searcher), tokens, view, reranker)
    paired = zip(chosen, sections, strict=True)
    chosen = [on_the_brief(quotes, section, surveyed, searcher) for quotes, section in paired]
    queries = [f"{each.part.heading}: {surveyed.action.query}" for each in sections]
    exhibits = [passage for passage in surveyed.passages if passage.kind != "text"]
    shown = placed(exhibits, queries, chosen, size.exhibits, view, reranker)
    drafts: list[_Draft] = []
    told: set[Quote] = set()
    for section, quotes, displays in zip(sections, chosen, shown, strict=True):
        heading = section.part.heading
        run.on_progress(Progress(f"Writing: {heading}"))
        # Under a heading that the user chose, its facts are expected in full.
        new = [quote for quote in quotes if section.part.is_given or quote not in told]
        told.update(quotes)
        if section.is_comparison:
            statements = comparison.statements(section, write=run.options.write)
            body = [[*comparison.ranking(section, searcher), *statements]]
        else:
            body = _prose(section, new, drafter, run)
        told.update(quote for claim in chain(*body) for quote in claim.quotes)
        rows = [quoted(row) for display in displays for row in display.quotes]
        body = [[claim for claim in paragraph if claim not in rows] for paragraph in body]
        drafts.append(_Draft(heading, list(filter(None, body)), displays, section))
        forecast.step()
    return drafts


def _prose(
    section: Research, quotes: Sequence[Quote], drafter: Drafter, run: Run
) -> list[Paragraph]:
    """What code computed comes first."""
    claims = list(section.claims(write=run.options.write))
    worked = [claim for claim in claims if claim.origin == "computed"]
    answers = {q: c for c in reversed(claims) for q in quotes if c.rests_on(q) and c not in worked}
    body = [
        drafter.paragraph(each, answers) if run.may_write else drafter.quoted(each)
        for each in in_paragraphs(quotes)
    ]
    return [[*worked, *chain(*body[:1])], *body[1:]]


def _claims(drafts: Sequence[_Draft]) -> list[Claim]:
    return [claim for draft in drafts for paragraph in draft.body for claim in paragraph]


def _disputes(drafts: Sequence[_Draft], surveyed: Survey, size: _Size, run: Run) -> list[Dispute]:
    run.on_progress(Progress("Comparing the sources"))
    quotes = [q for claim in _claims(drafts) if claim.origin != "computed" for q in claim.quotes]
    shown = (each for draft in drafts for each in draft.exhibits if isinstance(each, Display))
    quotes += [quote for each in shown if not each.picture for quote in each.quotes]
    pairs, language = size.pairs * (not run.out_of_time), surveyed.brief.language
    found = find_disputes(quotes, run.retriever, run.models, most=pairs, language=language)
    for section in filter(None, (draft.research for draft in drafts)):
        for task, plan in section.answers.items():
            if plan.status == "answered" and plan.calculation and plan.calculation.is_revision:
                stated = [(each.quote, each.text) for each in plan.calculation.operands]
                if not any(each.puts_in_doubt(stated[0][1]) for each in found):
                    found.append(dispute(task.question, stated, run.view))
    return found


def _summary(
    drafts: Sequence[_Draft],
    disputes: Sequence[Dispute],
    surveyed: Survey,
    drafter: Drafter,
    size: _Size,
    run: Run,
) -> Paragraph:
    """It passes over whatever another source contradicts, unless that is all there is."""
    answering = [quote for draft in drafts if draft.research for quote in draft.research.quotes]

    def answers(draft: _Draft) -> list[Claim]:
        claims = _claims([draft])
        is_compared = draft.research and draft.research.is_comparison
        if is_compared and claims and claims[0].origin == "computed":  # The ranking says it all.
            return [claim for claim in claims if claim.origin == "computed"]
        return [claim for claim in claims if any(map(claim.rests_on, answering))] or claims

    # What a document puts first is its own main point, whether or not a question asked for it.
    opening_passages = surveyed.passages if surveyed.is_whole else surveyed.opening
    first = [each for each in opening_passages if statements_in(run.view, each)][:_OPENING]
    asked = _claims([each for each in drafts if each.research and each.research.plans])
    by_passage = ([claim for claim in asked if claim.quotes[0].passage == each] for each in first)
    opening: list[Claim] = next(filter(None, by_passage), [])
    bearing = partial(run.searcher().relevance, surveyed.brief.question)
    opening = sorted(opening, key=lambda claim: -bearing(claim.text))[:_MAIN_POINTS]
    leading = zip_longest(opening, *map(answers, drafts))
    every = list(dict.fromkeys(filter(None, chain.from_iterable(leading))))
    every = [claim for claim in every if not all(map(is_lead_in, claim.quotes))] or every
    sure = [c for c in every if not any(each.puts_in_doubt(c.shown) for each in disputes)]
    if every and not sure:
        return drafter.quoted([side.quote for side in disputes[0].sides])
    best = sure[: _FINDINGS_A_SENTENCE * size.summary]
    in_order = dict.fromkeys([*opening, *_claims(drafts)])
    findings = [_shortened(claim) for claim in in_order if claim in best]
    written = drafter.summary(findings, size.summary) if run.may_write else []
    rows = [
        q for draft in drafts for e in draft.exhibits if isinstance(e, Display) for q in e.quotes
    ]
    return written or sure[: size.summary] or drafter.quoted(rows[: size.summary])


def _shortened(claim: Claim) -> Claim:
    """Its section has it in full."""
    quote = claim.quotes[0]
    is_long = (
        claim.origin == "quoted"
        and quote.passage.kind == "text"
        and tokens_of(quote) > _SUMMARY_QUOTE
    )
    return quoted(first_limbs(quote, _SUMMARY_QUOTE)) if is_long else claim


def _with_tables(
    drafts: Sequence[_Draft], outline: Outline, surveyed: Survey, run: Run
) -> list[_Draft]:
    """The comparison or the timeline leads the first section."""
    sections = [draft.research for draft in drafts if draft.research]
    claims = _claims(drafts)
    if outline.options and (cells := comparison.rows(sections, outline.options)):
        caption, columns = _label("Comparison", surveyed, run), ("", *outline.options)
        table = MadeTable(origin="comparison", caption=caption, columns=columns, rows=cells)
    elif outline.genre == "chronology" and (events := timeline(claims, run.view, run.models)):
        caption, date, event = (_label(w, surveyed, run) for w in ("Timeline", "Date", "Event"))
        table = MadeTable(origin="timeline", caption=caption, columns=(date, event), rows=events)
    else:
        return list(drafts)
    if sections[0].part.is_given:
        return [replace(drafts[0], exhibits=[table, *drafts[0].exhibits]), *drafts[1:]]
    return [_Draft(caption, [], [table]), *drafts]


def _label(english: str, surveyed: Survey, run: Run) -> str:
    chat, language = run.models.reading_chat, surveyed.brief.language
    own = translated(english, language, chat) if chat and language != "English" else None
    return (own or english).strip(" .")


def _assembled(
    drafts: Sequence[_Draft],
    researched: Sequence[Research],
    disputes: Sequence[Dispute],
    surveyed: Survey,
    length: Length,
    run: Run,
) -> Report:
    view, citer, topic = run.view, Citer(run.view), surveyed.brief.question
    sections = tuple(
        Section(
            heading=draft.heading,
            sentences=tuple(
                citer.sentence(claim, number)
                for number, paragraph in enumerate(draft.body)
                for claim in paragraph
            ),
            exhibits=tuple(map(citer.exhibit, draft.exhibits)),
            tree=draft.research.tree if draft.research else (),
        )
        for draft in drafts
        if draft.body or draft.exhibits or (draft.research and draft.research.part.is_given)
    )
    conflicts = tuple(map(citer.conflict, disputes))
    notes = [note for each in researched for plan in each.answers.values() for note in plan.notes]
    notes += [_OUT_OF_TIME] * run.out_of_time + [LIMITED] * (not run.models.reading_chat)
    return Report(
        title=topic[0].upper() + topic[1:] if topic.split()[0].islower() else topic,
        topic=topic,
        created=datetime.date.today(),
        sections=sections,
        citations=citer.citations(),
        conflicts=conflicts,
        open_questions=(
            *(_unanswered(drafts) if sections else _not_found(surveyed, run)),
            *unsettled(disputes),
            *unscaled(citer.quotes, view),
        ),
        unread=view.unread(),
        usage=run.usage(),
        models=run.models.identities(),
        settings=run.settings() | {"length": length},
        pending_vectors=view.store.pending_vectors(),
        warnings=view.warnings() + tuple(dict.fromkeys(notes)),
    )


def _not_found(surveyed: Survey, run: Run) -> Iterator[str]:
    topic = surveyed.brief.question
    if surveyed.passages:
        yield (
            f"“{topic}” comes up in the library, but in no statement that a report could cite. "
            "A search shows the passages."
        )
    else:
        yield f"Nothing on “{topic}” was found in the library."
    yield from unknown_words(topic, run.view)


def _unanswered(drafts: Sequence[_Draft]) -> Iterator[str]:
    for draft in drafts:
        section = draft.research
        if section and section.part.is_given and not (draft.body or draft.exhibits):
            yield f"Nothing was found for “{draft.heading}”."
        elif section:
            lacking = (task for task in section.plans if task not in section.answers)
            yield from (f"{task.question} No sure answer was found." for task in lacking)
