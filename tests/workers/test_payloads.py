import io

import pytest

from stackroom.workers.payloads import Payload, pack, unpack


def test_a_reply_cannot_replace_a_file_that_was_sent(tmp_path):
    original, edited = tmp_path / "original", tmp_path / "edited"
    original.write_text("mine")
    edited.write_text("theirs")
    reply = io.BytesIO()
    pack(edited, reply, lambda path: "0")
    with pytest.raises(ValueError, match="only to read"):
        unpack(reply, Payload(tmp_path, print, original).place)
    assert original.read_text() == "mine"
