import subprocess
import sys

import docx
import pytest

from stackroom.core.errors import UnreadableError, UnsupportedError
from stackroom.documents.formats import detect_format
from tests.documents.reading import compound_file, png, saved, zipped

MAIL = b"Received: by mx\r\nFrom: a@example.org\r\nSubject: Hello\r\n\r\nBody"


@pytest.fixture
def detect(tmp_path):
    def detect(name, content):
        (tmp_path / "file").write_bytes(content)
        return detect_format(tmp_path / "file", name)

    return detect


@pytest.mark.parametrize("name", ["RÉSUMÉ.TXT", "file", "wrong.pdf", "wrong.xls"])
@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("pdf", b"%PDF-1.7\n"),
        ("picture", png()),
        ("docx", saved(docx.Document())),
        ("archive", zipped({"a.pdf": "%PDF-1.4"})),
        ("rtf", rb"{\rtf1 Hello}"),
        ("html", "<!-- saved --><!DOCTYPE html><p>Hello".encode("utf-16")),
        ("mail", MAIL),
        ("mbox", b"From a@example.org Mon Jan  1 10:00:00 2024\n" + MAIL),
        ("delimited", b"item;cost\nrope;4\ntar;5\n"),
        ("collection", b'{"_id": "1", "text": "Hello"}\n'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_content_outranks_the_name(detect, name, format, content):
    assert detect(name, content) == format


@pytest.mark.parametrize(
    "text",
    [
        b"From: The harbour master\nTo: All staff\nSubject: Tides\n\nMind the tide.",
        b"A PDF starts with %PDF-1.4.",
        b"Ropes, tar\nNets, floats\nOars, sails\n",
    ],
)
def test_prose_that_resembles_another_format_is_text(detect, text):
    assert detect("note.txt", text) == "text"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", b"", "empty"),
        ("~$report.docx", b"\x05Owner" + bytes(150), "lock file"),
        ("._a.pdf", b"\0\x05\x16\x07" + bytes(80), "macOS"),
        ("song.mp3", b"ID3" + bytes(80), r"\.mp3"),
        ("plan.vsdx", zipped({"[Content_Types].xml": "<Types/>"}), r"\.vsdx"),
        ("Thumbs.db", compound_file({"Catalog": b"1"}), r"\.db"),
    ],
    ids=range(6),
)
def test_what_is_not_read_says_why(detect, name, content, reason):
    with pytest.raises(UnsupportedError, match=reason):
        detect(name, content)


@pytest.mark.parametrize(
    "suffix", ["docx", "pptx", "xlsx", "xls", "odt", "epub", "msg", "zip", "rtf", "ppt"]
)
@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"\0"])
def test_a_damaged_file_fails_rather_than_being_skipped(read, suffix, start):
    with pytest.raises(UnreadableError, match="damaged"):
        read(f"broken.{suffix}", start + bytes(range(256)) * 8)


def test_detection_imports_no_parser():
    script = "import sys, stackroom.documents.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"lxml", "PIL", "pypdfium2", "xlrd", "msoffcrypto"}.intersection(loaded)
