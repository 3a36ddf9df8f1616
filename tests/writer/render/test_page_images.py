import base64
import io

import numpy as np
import pytest
from PIL import Image

from stackroom import save
from tests.files import archive, pdf
from tests.writer.render.reports import citing, tree_of

PAGES = (["The pier is ninety metres long."], ["The pier was repainted in green."])


def page_of(library, tmp_path, copies=1):
    save(citing(*library.search("pier", mode="lexical").hits * copies), tmp_path / "out.html")
    return tree_of(tmp_path / "out.html")


def test_each_page_is_held_once_however_often_it_is_cited(stocked, tmp_path):
    page = page_of(stocked({"pier.pdf": pdf(*PAGES)}), tmp_path, copies=3)
    assert len(page.xpath("//use")) == 6
    assert len(page.xpath("//image")) == 2


@pytest.mark.parametrize("zipped", [False, True])
def test_the_highlight_covers_the_quote(stocked, tmp_path, zipped):
    data = pdf(PAGES[0])
    files = {"all.zip": archive({"in/pier.pdf": data})} if zipped else {"pier.pdf": data}
    page = page_of(stocked(files), tmp_path)
    encoded = page.xpath("//image/@href")[0].partition(",")[2]
    ink = np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("L")) < 128
    x, y, width, height = (
        round(float(page.xpath(f"//rect/@{name}")[0])) for name in ("x", "y", "width", "height")
    )
    assert ink[y : y + height, x : x + width].sum() == ink.sum() > 0
    assert width * height < ink.size / 100


@pytest.mark.parametrize(
    ("mishap", "excuse"),
    [
        (lambda path: path.write_bytes(pdf(["Another text."])), "has changed since it was read"),
        (lambda path: path.unlink(), "could not be opened"),
    ],
)
def test_no_page_is_shown_of_a_file_that_is_not_the_one_cited(
    stocked, folder, tmp_path, mishap, excuse
):
    library = stocked({"pier.pdf": pdf(PAGES[0])})
    mishap(folder / "pier.pdf")
    page = page_of(library, tmp_path)
    assert not page.xpath("//image")
    assert excuse in page.text_content()
    assert page.xpath("//mark/text()") == PAGES[0]
    assert str(folder) not in page.text_content()


def test_a_locked_page_gives_way_to_its_text(stocked, tmp_path):
    library = stocked({"pier.pdf": pdf(PAGES[0], password="tide")}, passwords=["tide"])
    assert "needs a password" in page_of(library, tmp_path).text_content()
