import pytest

from stackroom.retrieval.compression import quotes_of
from stackroom.writer.answer import write_answer

FACTS = "The Marl Bridge was designed by Oda Fenn in 1931. Oda Fenn was born in Leith."
QUESTION = "Where was the designer of the Marl Bridge born?"


@pytest.fixture
def write(stocked, models):
    with stocked({"a.txt": FACTS})._retriever() as retriever:
        quotes = quotes_of(retriever.view, next(retriever.view.store.passages.after(0)))

    def written(reply):
        models.chat.rules = {QUESTION: reply}
        return [
            (claim.origin, claim.text, [quotes.index(quote) + 1 for quote in claim.quotes])
            for claim in write_answer(QUESTION, "Leith", quotes, models)
        ]

    return written


QUOTED = [
    ("quoted", "The Marl Bridge was designed by Oda Fenn in 1931.", [1]),
    ("quoted", "Oda Fenn was born in Leith.", [2]),
]


def test_supported_sentences_are_kept_with_their_quotes(write):
    assert write("Oda Fenn designed the Marl Bridge [1].\nFenn was born in Leith [2].") == [
        ("written", "Oda Fenn designed the Marl Bridge.", [1]),
        ("written", "Fenn was born in Leith.", [2]),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "The Marl Bridge was designed by Oda Fenn in 1932 [1].",
        "The Marl Bridge was designed by Oda Fenn in Perth [1].",
        "The Marl Bridge was not designed by Oda Fenn [1].",
        "The bridge collapsed under heavy snow [1].",
        "The Marl Bridge was designed by Oda Fenn and",
        "",
    ],
)
def test_what_fails_the_check_gives_way_to_the_sources_words(write, reply):
    assert write(reply) == QUOTED


def test_wrong_or_needless_numbers_are_mended_by_code(write):
    for marks in "[1]", "[1][2]", "[7]":
        assert write(f"Fenn was born in Leith {marks}.") == [
            QUOTED[0],
            ("written", "Fenn was born in Leith.", [2]),
        ]


def test_no_prompt_overflows_the_window(write, models):
    sizes = set()
    for models.chat.window in range(0, 400, 3):
        models.chat.prompts.clear()
        assert write("") == QUOTED
        sizes.add(sum(p.count("Oda Fenn") for p in models.chat.prompts if QUESTION in p))
    assert sizes == {0, 1, 2}
