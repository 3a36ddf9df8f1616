import pytest

from stackroom.memory.graph import EntityGraph, Mention
from stackroom.research import ask as research
from tests.memory.archive import HIRE, OWNER


@pytest.fixture
def neighbours(archive, monkeypatch):
    """What the planner is told when it asks about some names."""
    desks = []
    plan = research.plan
    monkeypatch.setattr(
        research, "plan", lambda q, desk, *rest: desks.append(desk) or plan(q, desk, *rest)
    )

    def ask(names, **options):
        archive.ask("Who built the breakwater?", effort="quick", **options)
        return list(desks[-1].neighbours(names))

    return ask


def test_the_planner_walks_two_hops_of_valid_findings(archive, stocked, models, neighbours):
    stocked({"sale.txt": "Harrowgill Group bought Ulverne Towage in March."})
    models.reader.knows("Harrowgill Group", asked="bought")
    for question in (HIRE, OWNER, "Who bought Ulverne Towage?"):
        archive.ask(question)

    assert neighbours(["SABLE WREN"]) == ["Ulverne Towage", "Harrowgill Group"]
    assert neighbours(["Sable Wren"], memory=False) == []
    assert neighbours(["Long Meridian"]) == []
    stocked({"sale.txt": "Nobody bought Ulverne Towage."})
    assert neighbours(["Sable Wren"]) == ["Ulverne Towage"]


def test_leads_are_within_two_hops_nearest_first_and_no_bystanders():
    statements = [["A", "Aside", "B"], ["B", "C"], ["C", "D"]]
    mentions = [
        Mention(finding, 0, name, name != "Aside")
        for finding, names in enumerate(statements)
        for name in names
    ]
    assert EntityGraph(mentions).neighbours(["A"]) == ["B", "C"]
    assert EntityGraph(mentions).neighbours(["Aside"])[2:] == ["C"]
