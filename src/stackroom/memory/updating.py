"""Keeping findings true: merging, superseding, following the library, and decay."""

from dataclasses import replace

from stackroom.memory.finding_table import FindingTable, Wear
from stackroom.memory.originals import Originals, is_same_reach
from stackroom.memory.records import Asking, Origin, Record
from stackroom.memory.similarity import gist
from stackroom.retrieval.view import View
from stackroom.text.terms import words

MAX_FINDINGS = 2_000
_MAX_ASKINGS = 8
_HALF_LIFE_SECONDS = 30 * 86_400
_INVALID_WORTH = 0.25

_EDITED = "a document that it cited was edited"
_RELABELLED = "a document that it cited was given another title or date"
_NEWER = "a document added since gave another answer"
_BETTER = "later research gave another answer"


def consolidate(table: FindingTable, new: Record, view: View, newest_cited: int) -> None:
    """Add a finding that has one asking, made through `view`."""
    (asking,) = new.askings
    superseded = []
    for old in table.answering(asking.question):
        earlier = [a for a in old.askings if _asks_the_same(a, asking, view)]
        if words(old.answer or "") == words(new.answer or ""):
            outdone = [each for each in earlier if asking.method.covers(each.method)]
            kept = [each for each in old.askings if each not in outdone]
            old = replace(old, askings=tuple(kept))
            if kept:
                table.save(old)
            else:
                new = _absorb(table, old, new)
        elif any(newest_cited > each.reach.horizon for each in earlier):
            superseded.append(replace(old, invalid_at=new.used_at, reason=_NEWER))
        elif any(asking.method.tries_as_hard_as(each.method) for each in earlier):
            superseded.append(replace(old, invalid_at=new.used_at, reason=_BETTER))
    for old in table.citing(new.origins[0].sha256):
        if old.invalid_at is None and (old.answer, old.excerpts) == (new.answer, new.excerpts):
            new = _absorb(table, old, new)
    id = table.save(new)
    for old in superseded:
        table.save(replace(old, superseded_by=id))
    _decay(table, new.used_at, keep=id)


def reconcile(table: FindingTable, originals: Originals, now: float) -> bool:
    """Take out all that came from documents which have left. Says whether anything changed."""
    cited = table.origins()
    held = originals.names({origin.sha256 for origin in cited})
    moves: dict[Origin, Origin | None] = {}
    for origin in cited:
        if origin.sha256 not in held:
            moves[origin] = originals.successor(origin)
        elif held[origin.sha256] and origin not in held[origin.sha256]:
            moves[origin] = held[origin.sha256][0]
    for record in filter(None, map(table.get, {id for origin in moves for id in cited[origin]})):
        _follow(table, record, [moves.get(origin, origin) for origin in record.origins], now)
    relabelled = _expire_relabelled(table, originals, now)
    return _drop_lent_questions(table, originals) or relabelled or bool(moves)


def _asks_the_same(old: Asking, new: Asking, view: View) -> bool:
    """Under another filter the same question may rightly have another answer."""
    return gist(old.question) == gist(new.question) and is_same_reach(view, old.reach)


def _absorb(table: FindingTable, old: Record, new: Record) -> Record:
    table.delete(old.id)
    askings = (*new.askings, *old.askings)[:_MAX_ASKINGS]
    return replace(new, id=old.id, askings=askings, found_at=old.found_at, uses=old.uses + 1)


def _follow(table: FindingTable, record: Record, current: list[Origin | None], now: float) -> None:
    origins = tuple(filter(None, current))
    if len(origins) < len(current):
        table.delete(record.id)
        return
    if [origin.sha256 for origin in origins] != [origin.sha256 for origin in record.origins]:
        record = replace(
            record,
            answer=None,
            excerpts=(),
            askings=tuple(
                replace(a, sentences=(), conflicts=(), evidence=()) for a in record.askings
            ),
            invalid_at=record.invalid_at or now,
            reason=record.reason or _EDITED,
        )
    # It is tied to the new version, and so goes when that does.
    table.save(replace(record, origins=origins))


def _expire_relabelled(table: FindingTable, originals: Originals, now: float) -> bool:
    """The reader is shown each document's title and date, and dates tell which source is later."""
    edits = originals.edits()
    changed = False
    for sha256 in edits.keys() & {origin.sha256 for origin in table.origins()}:
        for record in table.citing(sha256):
            is_stale = all(asking.last_edit < edits[sha256] for asking in record.askings)
            if is_stale and record.invalid_at is None:
                table.save(replace(record, invalid_at=now, reason=_RELABELLED))
                changed = True
    return changed


def _drop_lent_questions(table: FindingTable, originals: Originals) -> bool:
    """A question can repeat the very word that an edit took out of the library."""
    changed = False
    for record in table.emptied():
        kept = tuple(a for a in record.askings if all(map(originals.holds, a.borrowed)))
        if kept != record.askings:
            table.save(replace(record, askings=kept))
            changed = True
    return changed


def _decay(table: FindingTable, now: float, keep: int) -> None:
    def strength(wear: Wear) -> float:
        faded: float = 0.5 ** (max(now - wear.used_at, 0) / _HALF_LIFE_SECONDS)
        return (1 + wear.uses) * faded * (1 if wear.valid else _INVALID_WORTH)

    others = [wear for wear in table.wear() if wear.id != keep]
    others.sort(key=lambda wear: (strength(wear), wear.id), reverse=True)
    for wear in others[MAX_FINDINGS - 1 :]:
        table.delete(wear.id)
