import datetime
import time
from dataclasses import replace

import pytest

from stackroom import Conflict
from tests.memory.archive import HIRE, KEEPER, OWNER, in_memory, is_recalled
from tests.stand_ins import HashEmbedder

DAY = 86_400


def test_duplicates_merge(archive):
    other = "Which firm owns the Sable Wren?"
    archive.ask(OWNER, effort="quick")
    archive.ask(OWNER, effort="deep")
    archive.ask(other)

    (finding,) = archive.list_memory()
    assert (finding.id, finding.questions, finding.uses) == (1, (other, OWNER), 2)
    assert is_recalled(archive, OWNER, effort="deep")
    assert is_recalled(archive, other)


def test_an_unrelated_document_is_checked_once(archive, stocked):
    archive.ask(HIRE)
    stocked({"soup.txt": "Simmer two leeks gently."})
    usages = [archive.ask(HIRE).usage for _ in range(2)]
    assert [(usage.memory_hits, usage.searches) for usage in usages] == [(1, 1), (1, 0)]


@pytest.mark.parametrize(
    "added",
    [
        "The Sable Wren changed hands.",
        "Ulverne Towage has been wound up.",
        "A bank now owns every tug.",
    ],
)
def test_a_document_that_may_bear_on_it_is_not_hidden(archive, stocked, added):
    archive.ask(OWNER)
    stocked({"news.txt": added})
    assert not is_recalled(archive, OWNER)


def test_a_document_that_bears_on_it_only_in_meaning_is_not_hidden(archive, stocked, models):
    synonyms = {"guard": "keep", "beacon": "lighthous", "latch": "key"}
    models.embedder = HashEmbedder("hash@2", synonyms=synonyms)
    stocked({}).ask(KEEPER)
    models.reranker.score = lambda query, texts: [5 if "beacon" in t else -5 for t in texts]
    stocked({"news.txt": "A warden now guards the beacon latch."})
    assert not is_recalled(archive, KEEPER)


def test_a_document_outside_the_filter_changes_nothing(archive, stocked):
    archive.ask(OWNER)
    stocked({"news.txt": "The Sable Wren changed hands."})
    assert is_recalled(archive, OWNER, doc="charters/*")
    assert not is_recalled(archive, OWNER)


def test_the_same_answer_found_again_renews_the_finding(archive, stocked):
    archive.ask(OWNER)
    stocked({"news.txt": "Ulverne Towage has a new office."})
    assert [is_recalled(archive, OWNER) for _ in range(2)] == [False, True]
    assert [(finding.id, finding.valid) for finding in archive.list_memory()] == [(1, True)]


def test_a_newer_document_supersedes(archive, stocked, models):
    archive.ask(HIRE)
    models.reranker.score = lambda query, texts: [10 if "2,100" in t else -10 for t in texts]
    stocked({"new.txt": "From today the daily hire of the Patient Heron is £2,100."})
    assert archive.ask(HIRE).answer == "£2,100"

    new, old = archive.list_memory()
    assert (new.valid, old.valid, old.superseded_by) == (True, False, new.id)
    assert (old.answer, old.invalid_at) == ("£1,850", new.found_at)
    assert "added since" in old.reason
    archive.remove("new.txt")
    assert not is_recalled(archive, HIRE)


def test_an_edit_invalidates_and_leaves_none_of_the_old_text(archive, stocked):
    archive.ask(HIRE)
    assert in_memory(archive, "quillmarks")
    stocked({"charters/heron.txt": "The daily hire of the Patient Heron is £2,100."})

    assert not in_memory(archive, "quillmarks")
    assert not in_memory(archive, "1,850")
    (finding,) = archive.list_memory()
    assert (finding.valid, finding.questions, finding.answer) == (False, (HIRE,), None)
    assert "edited" in finding.reason
    assert datetime.datetime.now().astimezone() >= finding.invalid_at >= finding.found_at
    assert archive.ask(HIRE).answer == "£2,100"
    archive.remove("charters/heron.txt")
    assert not in_memory(archive, "heron")


def test_an_edit_leaves_nothing_of_a_conflict(archive, stocked):
    archive.ask(HIRE)
    conflict = Conflict(about="the quillmarks rate", citations=(1,), values=("£1,850",))
    with archive._memory.writing() as table:
        (record,) = table.between()
        table.save(replace(record, askings=(replace(record.askings[0], conflicts=(conflict,)),)))
    stocked({"charters/heron.txt": "The daily hire of the Patient Heron is £2,100."})
    assert not in_memory(archive, "quillmarks")


def test_a_question_goes_if_it_repeats_a_word_that_an_edit_took_out(archive, stocked):
    archive.ask(OWNER)
    stocked({"charters/wren.txt": "Ulverne Towage owns a tug."})
    assert not in_memory(archive, "sable")
    assert [(f.valid, f.questions) for f in archive.list_memory()] == [(False, ())]


def test_the_least_used_finding_goes_at_the_cap(archive, monkeypatch):
    monkeypatch.setattr("stackroom.memory.updating.MAX_FINDINGS", 2)
    for question in (HIRE, HIRE, OWNER, KEEPER):
        archive.ask(question)
    assert [finding.questions for finding in archive.list_memory()] == [(KEEPER,), (HIRE,)]


def test_use_long_ago_counts_for_less_than_a_recent_finding(archive, monkeypatch):
    monkeypatch.setattr("stackroom.memory.updating.MAX_FINDINGS", 2)
    for _ in range(3):
        archive.ask(HIRE)
    later = time.time() + 90 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    archive.ask(OWNER)
    archive.ask(KEEPER)
    assert [finding.questions for finding in archive.list_memory()] == [(KEEPER,), (OWNER,)]
