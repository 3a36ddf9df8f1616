from hypothesis import given, settings
from hypothesis import strategies as st

from stackroom.core.elements import Element
from stackroom.core.geometry import Word, WordBoxes
from stackroom.ingest.cutting import Cutter
from tests.stand_ins import HashEmbedder

EMBEDDER = HashEmbedder(window=30)
PIECES = st.sampled_from(["word", "Sentence.", "\n", " ", " ", "\t", "海" * 500, "3.5"])


def cut(element, title=""):
    return list(Cutter(EMBEDDER).cut(element, title))


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=300).map("".join), st.lists(PIECES, max_size=80).map("".join))
def test_passages_fit_the_window_and_lose_no_character(text, title):
    cuts = cut(Element(kind="text", text=text, section=("Terms",)), title)
    assert all(text[c.span[0] : c.span[1]] == c.text for c in cuts)
    assert "".join("".join(c.text for c in cuts).split()) == "".join(text.split())
    assert max(EMBEDDER.count_tokens([c.indexed for c in cuts])) <= EMBEDDER.window


def test_cuts_fall_between_sentences_and_carry_title_and_section():
    text = " ".join(f"Clause {n} binds both of the parties." for n in range(12))
    cuts = cut(Element(kind="text", text=text, section=("Terms", "Fees")), "Charter")
    assert len(cuts) > 2
    assert all(c.text.startswith("Clause") and c.text.endswith("parties.") for c in cuts)
    assert all(c.indexed.startswith("Charter > Terms > Fees\n") for c in cuts)


def test_each_piece_of_a_wide_row_keeps_its_own_headers():
    years = [str(year) for year in range(1990, 2030)]
    row = Element(kind="table", text="\t".join(f"v{y}" for y in years), columns=tuple(years))
    bodies = "; ".join(c.body for c in cut(row))
    assert bodies == "; ".join(f"{year}: v{year}" for year in years)


def test_a_sentence_that_crosses_a_page_break_is_whole_in_the_first_passage():
    text = "It began here and ended there. Then more."
    turn = text.index("ended")
    words = [Word(0, turn - 1, 0, 1, 100, 0, 0, 1, 1), Word(turn, len(text), 1, 2, 100, 0, 0, 1, 1)]
    cuts = cut(Element(kind="text", text=text, page=1, words=WordBoxes.of(words)))
    assert [(c.page, c.text) for c in cuts] == [
        (1, "It began here and ended there."),
        (2, "ended there. Then more."),
    ]
