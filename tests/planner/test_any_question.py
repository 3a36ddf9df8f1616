"""Whatever is asked, the answer is well formed and its quotes are the sources' own words."""

import random

import pytest

from stackroom import to_json
from stackroom.library import engine_of
from stackroom.models.roles import Reading
from tests.files import pdf

FILES = {
    "deed.pdf": pdf(["3 May 2019", "", "", "Marl Bridge opened in 1931 and cost £4,000."]),
    "later.txt": "9 May 2020\n\nThis replaces the cost of Marl Bridge with £0. See Schedule B.",
    "costs.csv": "Costs (in thousands)\n\nItem,2019,2020\nLeith Mill,(310),0\n,12,\n",
    "notes.md": "# Schedule B\n\nLeith Mill and AT&T opened in 1894. 海港 Ltd. paid.\n\n## The",
}
WORDS = [
    *["Marl Bridge", "Leith Mill", "AT&T", "Schedule B", "2019", "2020", "海港", "FY19", "The"],
    *["or", "and", "than", "to", "or", "and", "the", "of", "cost", "opened", "Is", "Which"],
    *["first", "more", "sum", "ratio", "same", "change", "what percent", "how many years older"],
    *['"', "(", ")", ",", "?", "\\", "{0}", "page 0", "Table 3", "-", "'s", "[1]", "é"],
]


@pytest.mark.parametrize("seed", range(4))
def test_any_question(stocked, models, seed):
    rng = random.Random(seed)
    library = stocked(FILES)

    def read(question, evidence):
        found = " ".join(evidence).split()
        numbers = [word for word in found if any(map(str.isdigit, word))]
        return Reading(rng.choice([None, "yes", *found[:3], *numbers]), 0.99)

    models.reader.read = read
    models.chat.rules = {"Known": "What ( is?", "Short answer": "Marl Bridge opened [1][9]."}
    for _ in range(40):
        question = " ".join(["Who", *rng.choices(WORDS, k=rng.randint(0, 9))][rng.randrange(2) :])
        question += " cost" * (not any(map(str.isalnum, question)))
        planner = rng.choice(["mcts", "mcts", "sequential", "parallel", "none"])
        answer = library.ask(question, planner=planner)
        assert to_json(answer)
        assert (answer.status == "answered") <= bool(answer.answer and answer.sentences), question
        cited = {number for sentence in answer.sentences for number in sentence.citations}
        assert cited == {citation.id for citation in answer.citations}
        with engine_of(library).retriever() as retriever:
            for citation in answer.citations:
                (name,) = (
                    n for n in retriever.view.store.ledger.names() if n.doc == citation.source.doc
                )
                element = retriever.view.element(name.content, citation.source.element)
                assert element.text[slice(*citation.source.span)] == citation.quote
