"""One document's pages and figures as pictures."""

import io

import pytest
from PIL import Image

from stackroom import InputError
from tests.files import archive, ledger, pdf

LEASE = pdf(["The lease."], ["Its rent."])


def test_a_member_s_page_is_drawn_and_leaves_no_copy(stocked):
    library = stocked({"papers.zip": archive({"lease.pdf": LEASE})})
    sha256 = ledger(library)["papers.zip/lease.pdf"].sha256
    image = Image.open(io.BytesIO(library.page_image(sha256, 2, pixels=500)))
    assert (image.format, image.height) == ("JPEG", pytest.approx(500, abs=1))
    assert image.convert("L").getextrema()[0] < 128
    assert list((library.path / "scratch").iterdir()) == []


def test_what_cannot_be_drawn_is_refused_with_the_reason(stocked, folder):
    library = stocked({"lease.pdf": LEASE, "note.txt": "A note."})
    (folder / "lease.pdf").write_bytes(pdf(["Another lease."]))
    for doc, page, said in (
        ("lease.pdf", 1, "has changed since it was read"),
        ("lease.pdf", 3, "has no page 3"),
        ("note.txt", 1, "has no fixed pages"),
    ):
        with pytest.raises(InputError, match=said):
            library.page_image(doc, page)
    with pytest.raises(InputError, match="has no picture at element 0"):
        library.picture("note.txt", 0)
