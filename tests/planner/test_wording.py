import pytest

from stackroom.planner.wording import part_from_place, without_framing


@pytest.mark.parametrize(
    ("question", "bare"),
    [
        ("According to this report, who signed? Answer in one word.", "who signed?"),
        ("What fees are listed in the document?", "What fees are?"),
        ("Who paid? The bill is from May.", "Who paid? The bill is from May."),
        ("Who is the author of this report's annex?", "Who is the author of this report's annex?"),
        ("In this document?", "In this document?"),
    ],
)
def test_framing_is_dropped_and_substance_kept(question, bare):
    assert without_framing(question) == bare


def test_a_page_is_set_apart_from_the_question():
    assert part_from_place("Who signs on the last page?") == ("Who signs?", "last page")
    assert part_from_place("Who wrote 12 pages?") == ("Who wrote 12 pages?", "")
