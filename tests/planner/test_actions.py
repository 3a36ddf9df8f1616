import pytest

from stackroom.core.progress import ignore_progress
from stackroom.planner.actions import actions, reading_on
from stackroom.planner.chain import Action
from stackroom.planner.desk import Desk
from stackroom.planner.inquiry import Inquiry

FILES = {
    "lease.md": "# Lease\n\n## Rent\n\nRent for the mill is set out in Schedule B. Payment is due "
    "to the Landlord.\n\n| Year | Sum |\n|---|---|\n| 2020 | 310 |\n\n## Repairs\n\nNone.\n",
    "schedule.md": "# Schedule B\n\nThe sum is 310 pounds. Any payment is final.",
    "parties.txt": "Oda Fenn (the Landlord) lives at Leith.",
}


@pytest.fixture
def desk(stocked, models):
    with stocked(FILES)._retriever() as retriever:
        yield Desk(retriever, models, budget=99, deadline=None, on_progress=ignore_progress)


def start(desk, question):
    return Inquiry(question, desk, "mcts").tree.root.state


def first_finding(desk, question):
    return desk.extend(start(desk, question), Action(origin="question", query=question))


def offered(desk, chain, origin):
    return [action for action in actions(chain, desk) if action.origin == origin]


def test_references_and_defined_terms_are_bridges_but_opening_words_are_not(desk):
    chain = first_finding(desk, "What is the rent for the mill set at?")
    bridges = offered(desk, chain, "bridge")
    assert list(dict.fromkeys(action.bridge for action in bridges)) == ["Schedule B", "Landlord"]
    assert "310 pounds" in desk.extend(chain, bridges[0]).texts[-1]


def test_reading_on_stops_at_the_end_of_the_section(desk):
    chain = first_finding(desk, "What is the rent for the mill set at?")
    read = []
    while action := next(reading_on(chain, desk), None):
        chain = desk.extend(chain, action)
        read.append(chain.findings[-1].passage.text)
    assert read == ["Year\tSum", "2020\t310"]


def test_tables_are_searched_alone_where_there_are_any(desk):
    chain = start(desk, "What was the sum in 2020?")
    (action,) = offered(desk, chain, "table")
    assert desk.extend(chain, action).findings[0].passage.text == "2020\t310"
    assert offered(desk, chain, "figure") == []


def test_words_that_the_library_lacks_are_swapped_for_its_own(desk):
    (action,) = offered(desk, start(desk, "Where does Oda Fenn dwell?"), "reword")
    assert "dwell" not in action.query
    assert {"lives", "leith", "landlord"} & set(action.query.split())
    assert offered(desk, start(desk, "Where does Oda Fenn live?"), "reword") == []


def test_a_repeated_sub_question_is_searched_once_and_reaches_one_node(desk, models):
    question = "What is the rent for the mill set at?"
    tree = Inquiry(question, desk, "mcts").tree
    first, again = (
        tree.expand([tree.root], Action(origin=origin, query=question))
        for origin in ("question", "model")
    )
    assert first is again
    assert (len(tree.graph), len(desk.results)) == (2, 1)


def test_a_defined_role_leads_only_to_documents_that_name_its_holder(stocked, models):
    files = {
        "a.md": '# One\n\nIt is let to Holt (the "Tenant").\n\n# Two\n\nThe Tenant pays £90.',
        "b.md": "The Tenant pays rent of £70.",
        "c.md": "# One\n\nHolt agrees.\n\n# Two\n\nThe Tenant pays £95.",
    }
    with stocked(files)._retriever() as retriever:
        desk = Desk(retriever, models, budget=99, deadline=None, on_progress=ignore_progress)
        chain = first_finding(desk, "What is let to Holt?")
        hits = desk.hits(chain, Action(origin="bridge", query="rent Tenant", bridge="Tenant"))
    assert {hit.passage.text[-4:] for hit, _ in hits} == {"£90.", "£95."}
