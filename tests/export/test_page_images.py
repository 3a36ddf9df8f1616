import base64
import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stackroom import save
from tests.export.reports import citing, tree_of
from tests.files import archive, pdf

PAGES = (["The pier is ninety metres long."], ["The pier was repainted in green."])


def page_of(library, tmp_path, copies=1, **options):
    save(
        citing(*library.search("pier", mode="lexical").hits * copies),
        tmp_path / "out.html",
        **options,
    )
    return tree_of(tmp_path / "out.html")


def test_each_page_is_held_once_however_often_it_is_cited(stocked, tmp_path):
    page = page_of(stocked({"pier.pdf": pdf(*PAGES)}), tmp_path, copies=3)
    assert len(page.xpath("//use")) == 6
    assert len(page.xpath("//image")) == 2


def ink_of(page):
    encoded = (href.partition(",")[2] for href in page.xpath("//image/@href"))
    images = (Image.open(io.BytesIO(base64.b64decode(each))) for each in encoded)
    return [np.asarray(image.convert("L")) < 128 for image in images]


def test_only_the_lines_around_each_quote_are_pictured(stocked, tmp_path):
    rows = [f"Line {number} is about something else." for number in range(45)]
    rows[10], rows[35] = PAGES[0][0], PAGES[1][0]
    (hit, *_) = stocked({"pier.pdf": pdf(rows)}).search("pier").hits
    boxes = [replace(hit.source.boxes[0], top=top, bottom=top + 0.012) for top in (0.28, 0.7)]
    report = citing(replace(hit, source=replace(hit.source, boxes=tuple(boxes))))

    def lines_pictured(**options):
        save(report, tmp_path / "out.html", **options)
        inked = [ink.any(axis=1).astype(int) for ink in ink_of(tree_of(tmp_path / "out.html"))]
        return [int((np.diff(rows, prepend=0) == 1).sum()) for rows in inked]

    assert [5 <= count <= 7 for count in lines_pictured()] == [True, True]
    assert lines_pictured(full_pages=True) == [45]


@pytest.mark.parametrize("full_pages", [False, True])
@pytest.mark.parametrize("zipped", [False, True])
def test_the_highlight_covers_the_quote(stocked, tmp_path, zipped, full_pages):
    data = pdf(PAGES[0])
    files = {"all.zip": archive({"in/pier.pdf": data})} if zipped else {"pier.pdf": data}
    page = page_of(stocked(files), tmp_path, full_pages=full_pages)
    (ink,) = ink_of(page)
    x, y, width, height = (
        round(float(page.xpath(f"//rect/@{name}")[0])) for name in ("x", "y", "width", "height")
    )
    assert ink[y : y + height, x : x + width].sum() == ink.sum() > 0
    assert width * height < ink.size / (100 if full_pages else 10)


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
