import pytest

from stackroom.library import engine_of
from stackroom.reader.selection import statements_of
from stackroom.writer.quoting import quoting

SENTENCES = ["The Marl Bridge has rust on nine girders.", "It is worst near the rivets."]


@pytest.mark.parametrize(("leaning", "expected"), [([], SENTENCES[1:]), (["It is"], SENTENCES)])
def test_a_quote_that_leans_on_the_one_before_brings_it(stocked, models, llm, leaning, expected):
    llm.leaning = leaning
    with engine_of(stocked({"a.txt": " ".join(SENTENCES)})).retriever() as retriever:
        view = retriever.view
        (passage,) = view.store.passages.after(0)
        claims = quoting(statements_of(view, passage)[1:], [], view, models)
    assert [claim.text for claim in claims] == expected


def test_an_item_of_a_list_comes_with_its_lead_in(stocked, llm):
    lead, item = "The Tenant's duties do not apply to:", "(b) Damage that a storm does to the roof."
    library = stocked({"a.txt": f"{lead}\n\n(a) Wear of the carpets.\n\n{item}"})
    llm.outline = "review\nStorms | What of damage by a storm?"
    llm.reads("the roof", asked="storm")
    said = [sentence.text for sentence in library.report("storm damage").sections[1].sentences]
    assert (said[0], item in said) == (lead, True)
    assert all(lead in request for request in llm.asked("section"))


def test_a_lead_in_is_never_retold_alone(stocked, llm):
    library = stocked({"a.txt": "The Tenant's duties of repair shall not apply to:"})
    llm.outline = "review\nRepair | What are the Tenant's duties of repair?"
    llm.reads("duties of repair")
    report = library.report("the Tenant's duties of repair")
    assert report.citations
    assert not llm.asked("section")
