import itertools
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace

import pdfplumber
import pptx
import pytest

from stackroom import Answer, Exhibit, Section, save
from tests.export import reports
from tests.export.reports import full_report, notes_of, of_sections, sentence, words_of

SAID = "The Harbour Trust held spare cable but no joints, and waited seventeen days for a pair."


@pytest.fixture
def path(tmp_path):
    return tmp_path / "deck.pptx"


@pytest.fixture
def slides(path):
    def of(result):
        save(result, path)
        return list(pptx.Presentation(path).slides)

    return of


def title(slide):
    return words_of(slide.shapes.title)[0]


def placeholder(slide, name):
    """The text of the one that has this name in the slide's layout."""
    (model,) = (each for each in slide.slide_layout.placeholders if each.name == name)
    return words_of(slide.placeholders[model.placeholder_format.idx])


def rows(slide):
    (shape,) = (shape for shape in slide.shapes if shape.has_table)
    cells, width = words_of(shape), len(shape.table.columns)
    return [cells[at : at + width] for at in range(0, len(cells), width)]


def numbered(count):
    return " ".join(f"word{number}" for number in range(count))


def crowded():
    """Too much of everything."""
    table = Exhibit(
        kind="table",
        caption=SAID * 2,
        citations=(),
        columns=("Item", "Amount", "Remark"),
        rows=(*((f"Row {n}", "(1,234,567)", SAID) for n in range(14)), ("Tall", "", numbered(300))),
    )
    figure = Exhibit(kind="figure", caption=SAID * 9, citations=(1,), picture=reports.picture())
    wide = reports.comparison(("", *["WAREHOUSE " * 3] * 4), (("Life", *[SAID] * 4),) * 3)
    texts = [SAID * 2, *[SAID] * 9, SAID.upper() * 3, "W" * 300, numbered(400)]
    return of_sections(
        Section(heading=SAID * 2, sentences=tuple(sentence(text, 1, 2) for text in texts)),
        Section(heading="Long", sentences=(sentence(SAID * 5, 1),), exhibits=(table, figure, wide)),
        Section(heading="Alone", sentences=(sentence(SAID * 8, 1),)),
        title=SAID * 7,
    )


def test_each_section_is_a_slide_titled_by_its_finding(slides):
    cover, summary, *rest = slides(full_report())
    assert title(cover) == "The pier"
    assert title(summary).startswith("“The pier is 90 m long.”[1] (survey.txt) (a later source")
    assert placeholder(summary, "Section") == ["Summary"]
    assert placeholder(summary, "Points") == [
        "A later survey gives 95 m.[2] (number read by OCR)",
        "They differ by 5 m.[1, 2] (computed as 95 - 90)",
    ]
    costs, plan, conflict, gaps, sources = rest
    assert rows(costs) == [["Item", "2023", "2024"], ["Timber[3]", "3,900", "4,200"]]
    assert placeholder(plan, "Section") == ["Costs (continued)"]
    assert plan.element.xpath(".//p:pic//@descr") == ["Plan of the pier"]
    assert title(conflict) == "Conflict 1: Length"
    assert rows(conflict)[:2] == [["1 May 2019", "2 June 2021 (later)"], ["90 m", "95 m"]]
    assert placeholder(gaps, "Points") == [
        "Who built it?",
        "Nothing was found in the documents on: Insurance",
        "Stopped early.",
        "1 document could not be read in full.",
    ]
    assert rows(sources)[1] == ["survey.txt", "1 May 2019", "1"]


def test_the_notes_give_exactly_the_citations_on_their_slide(slides):
    deck = slides(full_report())
    assert notes_of(deck[1]).startswith("[1] survey.txt, line 3 (1 May 2019). “The pier is 90 m")
    for slide in deck:
        text = " ".join(words for shape in slide.shapes for words in words_of(shape))
        marked = re.findall(r"\d+", " ".join(re.findall(r"\[[\d, ]+\]", text)))
        assert re.findall(r"(?m)^\[(\d+)\]", notes_of(slide)) == sorted(set(marked))


def test_an_answer_is_its_slides_title(slides):
    report = full_report()
    answer = Answer(
        question="How long is the pier?",
        status="partial",
        answer="95 m",
        certainty=0.5,
        missing=("at low tide",),
        sentences=(sentence("It is 95 m long.", 2),),
        citations=report.citations[1:2],
        usage=report.usage,
        pending_vectors=0,
        **dict.fromkeys(["evidence", "unread", "tree", "warnings"], ()),
    )
    cover, found, gaps, _ = slides(replace(answer, question="How long is it at low tide?"))
    assert (title(cover), title(found)) == ("How long is it at low tide?", "95 m (uncertain)")
    evidence, status = placeholder(found, "Points")
    assert evidence == "It is 95 m long.[2]"
    assert status.endswith("Estimated chance that this is right: 50%.")
    assert placeholder(gaps, "Points") == ["No support was found for: at low tide"]
    nothing = replace(answer, status="not_found", sentences=(), citations=(), missing=())
    assert list(map(title, slides(nothing)))[1:] == ["Not found in the documents."]


def test_a_finding_too_long_for_a_title_is_a_bullet_and_stays_whole(slides):
    section = Section(heading="Delay", sentences=(sentence(SAID * 4, 1), sentence("So.", 1)))
    slide = slides(of_sections(section))[1]
    assert title(slide) == "Delay"
    assert placeholder(slide, "Points") == [f"{SAID * 4}[1]", "So.[1]"]


def test_a_sentence_longer_than_a_slide_goes_on_with_every_word(slides):
    section = Section(heading="Long", sentences=(sentence(numbered(500), 1),))
    parts = [placeholder(slide, "Points")[0] for slide in slides(of_sections(section))[1:-1]]
    assert len(parts) > 1
    assert " ".join(parts).replace(" …[1] …", "") == f"{numbered(500)}[1]"


def test_a_long_table_goes_on_under_its_header(slides):
    table = reports.comparison(rows=tuple((f"Row {n}", "a", "b") for n in range(30)))
    deck = slides(of_sections(Section(heading="Options", sentences=(), exhibits=(table,))))[1:-1]
    assert len(deck) > 1
    assert all(rows(slide)[0] == ["", "Timber", "Steel"] for slide in deck)
    assert [row[0] for slide in deck for row in rows(slide)[1:]] == [row[0] for row in table.rows]


def test_the_file_has_nothing_of_the_librarys_template(slides, path):
    deck = slides(full_report())
    assert all(each.text_frame.text for slide in deck for each in slide.placeholders)
    opened = pptx.Presentation(path)
    assert opened.slide_width * 9 == opened.slide_height * 16
    assert (opened.core_properties.title, opened.core_properties.author) == ("The pier", "")
    with zipfile.ZipFile(path) as package:
        everything = b" ".join(name.encode() + package.read(name) for name in package.namelist())
    assert not re.findall(rb"python-pptx|Canny|Macintosh|thumbnail|printerSettings|4x3", everything)


def edges(shape):
    return (
        shape.left.pt,
        shape.top.pt,
        (shape.left + shape.width) / 12700,
        (shape.top + shape.height) / 12700,
    )


def test_no_shape_leaves_its_slide_or_covers_another(slides):
    for slide in [*slides(crowded()), *slides(full_report()), *slides(reports.saying("字" * 900))]:
        boxes = list(map(edges, slide.shapes))
        assert all(min(box) > 0 and box[2] < 960 and box[3] < 540 for box in boxes)
        for one, other in itertools.combinations(boxes, 2):
            assert any(min(one[at + 2], other[at + 2]) <= max(one[at], other[at]) for at in (0, 1))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_drawn_text_stays_inside_its_shape(slides, path, tmp_path):
    deck = slides(crowded())
    opened = pptx.Presentation(path)
    for owner in opened.slide_master, *opened.slide_layouts:  # Shrinking would hide an overflow.
        for shrink in owner.element.xpath("//a:normAutofit"):
            shrink.getparent().remove(shrink)
    opened.save(path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", path.name]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    if not path.with_suffix(".pdf").exists():
        pytest.skip("LibreOffice lacks its Impress part")
    with pdfplumber.open(path.with_suffix(".pdf")) as drawn:
        if not re.search("Arial|Arimo|Liberation", drawn.pages[0].chars[0]["fontname"]):
            pytest.skip("No font with Arial's widths is installed")
        for slide, page in zip(deck, drawn.pages, strict=True):
            boxes = list(map(edges, slide.shapes))
            outside = [
                each["text"]
                for each in page.chars
                if each["text"].strip()
                and not any(
                    left - 1 <= each["x0"]
                    and each["x1"] <= right + 1
                    and top - 3 <= each["top"]
                    and each["bottom"] <= bottom + 3
                    for left, top, right, bottom in boxes
                )
            ]
            assert (page.page_number, "".join(outside)) == (page.page_number, "")
