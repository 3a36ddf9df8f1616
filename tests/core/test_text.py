import pytest

from stackroom.core.geometry import Word, WordBoxes
from stackroom.text.names import find_names
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "cafe"),
        ("ﬁnancial", "FINANCIAL"),
        ("1,577", "1577"),
        ("10-K", "10K"),
        ("Boeing's", "Boeing"),
        ("Søren", "Soren"),
        ("ＡＢＣ１２", "abc12"),
    ],
)
def test_spellings_of_one_word_are_one_term(one, other):
    assert terms(one) == terms(other) != []


def test_sentences_do_not_end_at_abbreviations_or_clause_numbers():
    text = 'Heading\n1. Dr. J. Fenn paid £3.5m in Oct. 2020. She said "Stop." Then e.g. this。次'
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "Heading",
        "1. Dr. J. Fenn paid £3.5m in Oct. 2020.",
        'She said "Stop."',
        "Then e.g. this。",
        "次",
    ]


def test_names_identifiers_and_defined_terms():
    text = "The bill INV-2024-0071 from Port of Hull Ltd. is in Shed 9. Ann's key: see Schedule B."
    assert find_names(text) == ["INV-2024-0071", "Port of Hull Ltd", "Shed 9", "Ann", "Schedule B"]


def test_boxes_are_one_a_line_and_cover_only_the_span():
    first = WordBoxes.of(
        [Word(0, 3, 0, 1, 90, 0.1, 0.1, 0.2, 0.2), Word(4, 7, 0, 1, 70, 0.3, 0.1, 0.4, 0.2)]
    )
    both = first.followed_by(WordBoxes.of([Word(0, 5, 0, 2, 100, 0.1, 0.5, 0.3, 0.6)]), 8)
    assert [(b.page, b.left, b.right) for b in both.boxes(0, 13)] == [(1, 0.1, 0.4), (2, 0.1, 0.3)]
    assert [(b.page, b.left, b.right) for b in both.boxes(4, 7)] == [(1, 0.3, 0.4)]
    assert (both.page_breaks(), both.confidence(0, 7)) == ([8], 0.8)
