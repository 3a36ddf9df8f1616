import pytest

from stackroom.core.elements import Element, Record
from stackroom.core.geometry import Word, WordBoxes
from stackroom.documents.prose import join_prose


def text(content, **fields):
    return Element(kind="text", text=content, **fields)


def printed(word, page, **fields):
    boxes = WordBoxes.of([Word(0, len(word), 0, page, 100, 0.1, 0.1, 0.2, 0.2)])
    return text(word, page=page, words=boxes, **fields)


def test_anchors_move_with_their_paragraphs():
    parts = [text("One", anchors=((0, "a"),)), text(" "), text("Two", anchors=((0, "b"),))]
    assert list(join_prose(parts)) == [text("One\nTwo", anchors=((0, "a"), (4, "b")))]


def test_a_paragraph_carries_on_over_a_page_with_its_boxes():
    (joined,) = join_prose([printed("high", 1), printed("tide", 2, continues=True)])
    assert (joined.text, joined.page) == ("high tide", 1)
    assert [box.page for box in joined.words.boxes(5, 9)] == [2]


@pytest.mark.parametrize("difference", [{"page": 2}, {"ocr": True}, {"section": ("B",)}])
def test_unlike_neighbours_stay_apart(difference):
    assert len(list(join_prose([text("One"), text("Two", **difference)]))) == 2


def test_bare_headings_join_the_prose_below():
    deep = ("Lease", "Terms")
    parts = [
        text("Lease", section=deep[:1]),
        text("Terms", section=deep),
        text("Pay.", section=deep),
    ]
    assert list(join_prose(parts)) == [text("Lease\nTerms\nPay.", section=deep)]


def test_long_prose_is_cut_between_paragraphs_and_nothing_is_lost():
    paragraphs = [f"{number} " + "word " * 100 for number in range(50)]
    runs = [element.text for element in join_prose(map(text, paragraphs))]
    assert 5_000 < max(map(len, runs)) <= 6_000
    assert "\n".join(runs) == "\n".join(paragraphs)


def test_unstorable_characters_are_replaced_one_for_one():
    raw, safe = "a\0b\ud800\tc\r\n", "a b\ufffd\tc \n"
    parts = [Record(id="1", title=raw, text=raw), text(raw, section=(raw,))]
    expected = [Record(id="1", title=safe, text=safe), text(safe, section=(safe,))]
    assert list(join_prose(parts)) == expected
