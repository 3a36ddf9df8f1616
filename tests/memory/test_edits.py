"""Findings, when the user gives a document another title or date."""

import pytest

from tests.memory.archive import HIRE, OWNER, is_recalled


@pytest.mark.parametrize("change", [{"date": "2020-01-02"}, {"title": "Void charter"}])
def test_a_finding_that_cites_it_goes_stale_and_others_stay(archive, change):
    archive.ask(HIRE)
    archive.ask(OWNER)
    archive.edit("heron.txt", **change)
    owner, hire = archive.list_memory()
    assert (owner.valid, hire.valid) == (True, False)
    assert "another title or date" in hire.reason
    assert is_recalled(archive, OWNER)
    assert [is_recalled(archive, HIRE) for _ in range(2)] == [False, True]

    archive.edit("heron.txt", **change)
    assert is_recalled(archive, HIRE)
    archive.edit("heron.txt", title="", date="")
    assert not is_recalled(archive, HIRE)


def test_a_document_that_was_not_cited_may_now_be_the_later_one(archive, stocked):
    stocked({"new.txt": "The Patient Heron was sold, and her hire has ended."})
    archive.ask(HIRE)
    assert is_recalled(archive, HIRE)
    archive.edit("new.txt", date="2030-01-02")
    assert not is_recalled(archive, HIRE)
