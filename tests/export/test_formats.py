import json
import re
import zipfile
from dataclasses import replace

import docx
import pdfplumber
import pptx
import pytest
import typst

from stackroom import Citation, Conflict, Exhibit, InputError, Section, Unread, save
from stackroom.export import SUFFIXES, check_destination
from stackroom.export.references import without_folders
from tests.export import reports
from tests.export.reports import PAPERS, READABLE, full_report, saying, text_of, tree_of

each_format = pytest.mark.parametrize("suffix", READABLE)


@pytest.fixture
def saved(tmp_path):
    def write(result, suffix):
        save(result, tmp_path / f"out{suffix}", with_workings=True)
        return tmp_path / f"out{suffix}"

    return write


@pytest.mark.parametrize("suffix", PAPERS)
def test_a_report_shows_all_its_parts_in_order(saved, suffix):
    text = text_of(saved(full_report(), suffix))
    for part in (
        "The pier",
        "4 March 2025 · 3 citations from 3 documents",
        "Stopped early.",
        "Summary “The pier is 90 m long.”",
        "(survey.txt)",
        "(a later source differs: see conflict 1)",
        "A later survey",
        "(number read by OCR)",
        "(computed as 95 - 90)",
        "Contents",
        "Timber – “2024: 4,200”",
        "Repair costs",
        "Source: costs.csv, line 3. Not shown: 7 more rows.",
        "Plan of the pier",
        "Insurance Nothing was found",
        "Conflict 1: Length",
        "1 May 2019",
        "2 June 2021 (later)",
        "The later source is scan.pdf, page ii (no. 3 in the file)",
        "Who built it?",
        "locked.zip: A password is needed.",
        "timber merchant (following a name)",
        "Chat: tiny.gguf 12ab",
        "effort: deep",
        "cd" * 32,
        "“It measures 95 m.”",
    ):
        assert part in text
        text = text.partition(part)[2]


@pytest.mark.parametrize("suffix", PAPERS)
def test_an_answer_shows_its_status_and_what_was_missing(stocked, models, saved, suffix):
    models.reader.knows("Ada Lund")
    library = stocked({"pier.txt": "The pier was built by Ada Lund in 1902."})
    answer = library.ask("Who built the pier?")
    assert "Ada Lund Answered." in text_of(saved(answer, suffix))
    partial = replace(answer, status="partial", missing=("the cost",))
    text = text_of(saved(partial, suffix))
    assert "Uncertain" in text
    assert "No support was found for" in text
    assert "the cost" in text
    nothing = replace(answer, status="not_found", answer=None, sentences=(), citations=())
    text = text_of(saved(nothing, suffix))
    assert "Not found in the documents." in text
    assert "Ada Lund in 1902.” (pier.txt, line 1)" in text


def unmarked(path):
    """Its text, with citations as "[1][2]" whatever the format."""
    return re.sub(r"(?<=\d), (?=\d\])", "][", text_of(path).replace("[^", "[")).replace(" [", "[")


def test_only_quotes_name_their_document_and_only_among_several(saved):
    said = [("One.", 1), ("Two.", 1), ("Three.", 3)]
    quotes = tuple(reports.sentence(*each, origin="quoted") for each in said)
    result = reports.of_sections(
        Section(heading="A", sentences=(*quotes, reports.sentence("Four.", 2)))
    )
    text = text_of(saved(result, ".html"))
    assert "A “One.”[1] “Two.”[1] (survey.txt) “Three.”[3] (costs.csv) Four.[2] Contents" in text
    alone = (Section(heading="A", sentences=quotes[:1]),)
    text = text_of(saved(replace(result, sections=alone, citations=result.citations[:1]), ".html"))
    assert "1 citation from survey.txt (1 May 2019)" in text
    assert "“One.”[1] Contents" in text


def test_a_quote_gives_its_documents_folder_only_to_tell_namesakes_apart(saved):
    docs = ["2023/lease.pdf", "2024/lease.pdf", "2024/deed.pdf"]
    citations = tuple(
        Citation(id=id, quote="We pay.", source=reports.source(doc))
        for id, doc in enumerate(docs, 1)
    )
    quotes = tuple(reports.sentence("We pay.", id, origin="quoted") for id in (1, 2, 3))
    result = reports.report(sections=(Section(heading="A", sentences=quotes),), citations=citations)
    names = re.findall(r"”\[\d\] \((.*?)\)", text_of(saved(result, ".html")))
    assert names == ["2023/lease.pdf", "2024/lease.pdf", "deed.pdf"]


@each_format
def test_an_inference_is_marked(saved, suffix):
    sentences = (reports.sentence("It grew.", 1, 2, origin="inferred"), reports.sentence("Yes.", 1))
    text = unmarked(saved(reports.of_sections(Section(heading="A", sentences=sentences)), suffix))
    assert "It grew.[1][2] (inference)" in text
    assert text.count("(inference)") == 1


@each_format
def test_a_table_that_was_put_together_cites_cell_by_cell(saved, suffix):
    timeline = Exhibit(
        kind="table",
        origin="timeline",
        caption="",
        columns=("Date", "Event"),
        rows=(("1902", "It was built."), ("1953", "It burnt down.")),
        cell_citations=(((), (3,)), ((), (1,))),
        citations=(1, 3),
    )
    section = Section(heading="A", sentences=(), exhibits=(reports.comparison(), timeline))
    text = unmarked(saved(reports.of_sections(section), suffix))
    for cells in (
        "Timber Steel Life 20 years[1][2] Not stated",
        "Date Event 1902 It was built.[3] 1953 It burnt down.[1]",
    ):
        assert re.search(re.escape(cells).replace(r"\ ", " ?"), text)
    assert all(caption in text for caption in ("Comparison", "Timeline"))
    assert "Source:" not in text
    assert "Nothing was found" not in text


def test_a_wide_comparison_keeps_each_mark_with_its_cell(saved):
    ids = [1, 2, 3, 3, 2, 1]
    wide = replace(
        reports.comparison(("", *"ABCDEF"), (("Life", *"abcdef"),)),
        cell_citations=(((), *((id,) for id in ids)),),
    )
    section = Section(heading="A", sentences=(), exhibits=(wide,))
    text = text_of(saved(reports.of_sections(section), ".md"))
    assert "Life a[^1] b[^2] c[^3] d[^3] E F Life e[^2] f[^1]" in text
    with pytest.raises(InputError, match=r"cites \[3\]"):
        saved(replace(reports.of_sections(section), citations=full_report().citations[:2]), ".md")


def citing_a_figure(quote, said="It rose.", **fields):
    cited = Citation(id=1, quote=quote, source=reports.source(), kind="figure", **fields)
    section = Section(heading="A", sentences=(reports.sentence(said, 1),))
    return reports.report(sections=(section,), citations=(cited,))


@each_format
def test_a_figures_citation_gives_its_caption_and_not_its_ticks(saved, suffix):
    text = text_of(saved(citing_a_figure("Figure 2. Output.\n250\n750\nJan\nFeb"), suffix))
    assert "A figure: “Figure 2. Output.”" in text
    assert not any(tick in text for tick in ("250", "750", "Jan"))


@pytest.mark.parametrize(
    ("quote", "fields", "shown"),
    [
        ("Jan Feb Mar\n250\n750", {}, "A figure."),
        ("", {}, "A figure."),
        ("250\n750", {"before": "… some other labels\n"}, "A figure."),
        ("Grants by purpose\n250\nNet loft 6", {}, "A figure: “Grants by purpose”"),
        ("Fig. 1\n250\nNet loft 6", {"said": "The loft got 6."}, "A figure: “Fig. 1 … Net loft 6”"),
        ("750", {"before": "Fig. 1\n250\n"}, "A figure: “Fig. 1 … 750”"),
    ],
)
def test_a_figures_labels_are_quoted_where_they_are_the_evidence(saved, quote, fields, shown):
    assert text_of(saved(citing_a_figure(quote, **fields), ".md")).endswith(shown)


def test_right_to_left_text_is_set_from_the_right(saved):
    said = "Sable Wren פגעה בכבל בשנת 2024."
    table = reports.comparison(("", "עץ", "פלדה"), (("חיים", "20 שנה", "Not stated"),))
    sentences = (reports.sentence(said, 1, origin="inferred"),)
    result = reports.of_sections(Section(heading="תקציר", sentences=sentences, exhibits=(table,)))

    page = tree_of(saved(result, ".html"))
    assert [each.tag for each in page.xpath("//main/*[@dir='rtl']")] == ["h2", "p", "div"]

    body = docx.Document(saved(result, ".docx")).element
    assert len(body.xpath("//w:bidiVisual")) == 1
    (paragraph,) = body.xpath("//w:p[w:pPr/w:bidi][contains(., 'Sable')]")
    assert "".join(paragraph.xpath("w:r[not(w:rPr/w:rtl)]/w:t/text()")) == "Sable Wren(inference)"

    slide = pptx.Presentation(saved(result, ".pptx")).slides[1]
    assert slide.shapes.title.element.xpath(".//a:pPr/@rtl") == ["1"]
    assert slide.element.xpath(".//a:tblPr/@rtl") == ["1"]

    with pdfplumber.open(saved(result, ".pdf")) as document:
        page = document.pages[0]
        assert page.search("Wren")[0]["x0"] > page.search("inference")[0]["x0"] > page.width / 3


@pytest.mark.parametrize("suffix", [".html", ".md"])
@pytest.mark.parametrize(("later", "marks"), [(2, ["a later"]), (None, ["another", "another"])])
def test_a_disputed_sentence_leads_to_its_conflict(saved, suffix, later, marks):
    conflicts = (Conflict(about="length", citations=(1, 2), later=later),)
    tree = tree_of(saved(replace(full_report(), conflicts=conflicts), suffix))
    links = [link.text_content() for link in tree.xpath("//a[@href='#conflict_1']")]
    assert links == [f"({mark} source differs: see conflict 1)" for mark in marks]
    (target,) = tree.xpath("//*[@id='conflict_1']/ancestor-or-self::p")
    assert target.text_content() == "Conflict 1: Length"


@each_format
def test_an_empty_report_says_so(saved, suffix):
    assert "Nothing was found in the documents on: pier" in text_of(saved(reports.report(), suffix))


@each_format
@pytest.mark.parametrize(
    "text",
    [
        '</style><script>a()</script>"><b>&lt; {{ 7*7 }}',
        "# *A* _b_ `c` [d](e) ![f](g) | ~~h~~ [^1] \\",
        '#panic("x") $a$ @b <c> // d ] = e',
        "1. - > ---",
    ],
)
def test_markup_stays_text(saved, suffix, text):
    plain = text_of(saved(saying("Zebra"), suffix))
    shown = text_of(saved(saying(text), suffix))
    if suffix == ".pptx":  # Longer text takes more slides, and a shorter line of sources.
        assert shown.count(text) >= plain.count("Zebra") / 2
        assert shown.count(text[:4]) == shown.count(text)
    elif suffix == ".pdf":  # Lines and cells break where they must.
        assert shown.replace(" ", "").count(text.replace(" ", "")) >= plain.count("Zebra") - 2
    else:
        assert shown == plain.replace("Zebra", text)


def test_markdown_makes_no_link_of_an_address(saved):
    text = saved(saying("http://a.example www.b.example c@d.example"), ".md").read_text("utf-8")
    assert r"http\://a.example www\.b.example c\@d.example" in text
    assert "://" not in text.replace(r"\://", "")


@each_format
def test_control_characters_and_overrides_are_disarmed(saved, suffix):
    text = text_of(saved(saying("Pay\x00\x1b[2J \u202eexe.pdf\ud800\uffff\x0cnow"), suffix))
    assert "Pay\ufffd\ufffd[2J exe.pdf\ufffd\ufffd now" in text
    assert "\u202e" not in text


@each_format
def test_the_authors_folders_are_not_given_away(saved, suffix):
    result = replace(
        full_report(),
        models={"chat": "/home/author/My Models/tiny.gguf"},
        settings={"outline": r"C:\Users\author\outline.md"},
        warnings=("The memory at /home/author/.stackroom/memory.sqlite is read-only.",),
        unread=(
            Unread(root="a", doc="a.doc", reason="failed ('/home/author/scratch/source.doc')"),
        ),
    )
    path = saved(result, suffix)
    assert "Chat: tiny.gguf" in text_of(path)
    assert "author" not in text_of(path)
    assert b"home/author" not in path.read_bytes()


@pytest.mark.parametrize("text", ["intfloat/e5-small-v2", "a/b/c.pdf", "1 / 2 / 3", "**/x/*.pdf"])
def test_what_is_no_absolute_path_is_left_alone(text):
    assert without_folders(text) == text


@each_format
def test_a_wide_ragged_table_keeps_every_cell(saved, suffix):
    cells = tuple(f"cell{number:02}" for number in range(20))
    table = Exhibit(kind="table", caption="", citations=(), rows=(cells, ("short",)))
    result = reports.report(sections=(Section(heading="Wide", sentences=(), exhibits=(table,)),))
    text = text_of(saved(result, suffix))
    assert all(cell in text for cell in cells)
    assert text.count("short") == 3


def test_docx_has_real_headings_and_marks_that_lead_to_their_sources(saved):
    path = saved(full_report(), ".docx")
    document = docx.Document(path)
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert headings[:3] == ["Summary", "Costs", "Insurance"]
    targets = set(document.element.xpath("//w:hyperlink/@w:anchor"))
    assert {"source_1", "source_2", "source_3", "conflict_1"} < targets
    assert targets == set(document.element.xpath("//w:bookmarkStart/@w:name"))
    assert len(document.inline_shapes) == 1
    with zipfile.ZipFile(path) as package:
        assert b"python-docx" not in package.read("docProps/core.xml")


def test_markdown_has_footnotes_tables_and_its_picture(saved):
    path = saved(full_report(), ".md")
    text = path.read_text(encoding="utf-8")
    assert "They differ by 5 m.[^1][^2]" in text
    assert "\n[^1]: survey.txt, line 3 (1 May 2019). “The pier is 90 m long.”\n" in text
    tree = tree_of(path)
    assert tree.xpath("(//table)[1]//td/text()") == ["Timber[^3]", "3,900", "4,200"]
    assert tree.xpath("//img/@src")[0].startswith("data:image/png;base64,")


def test_pdf_spells_out_what_no_font_has(saved, monkeypatch):
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: fonts)
    text = text_of(saved(reports.report(open_questions=("Привет λόγος 中\uf0b7",)), ".pdf"))
    assert "Привет λόγος [U+4E2D][U+F0B7]" in text
    assert "No font" in text
    assert "No font" not in text_of(saved(reports.report(open_questions=("Привет",)), ".pdf"))


def test_pdf_keeps_long_words_and_tall_tables_on_the_page(saved):
    table = Exhibit(kind="table", caption="", citations=(), rows=(("word " * 1500 + "last", "x"),))
    section = Section(heading="W" * 90, sentences=(reports.sentence("x" * 400),), exhibits=(table,))
    with pdfplumber.open(saved(reports.report(sections=(section,)), ".pdf")) as document:
        for page in document.pages:
            assert all(c["x1"] < page.width - 50 and c["bottom"] < page.height for c in page.chars)
        assert any("last" in page.extract_text() for page in document.pages)


def test_pdf_keeps_long_figures_apart(saved):
    amounts = tuple(f"({number},234,567,890.00)" for number in range(1, 8))
    table = Exhibit(kind="table", caption="", citations=(), rows=(("Depreciation", *amounts),))
    section = Section(heading="Wide", sentences=(), exhibits=(table,))
    with pdfplumber.open(saved(reports.report(sections=(section,)), ".pdf")) as document:
        assert set(amounts) <= {word["text"] for word in document.pages[0].extract_words()}


def test_json_with_workings_is_the_whole_value(saved):
    fields = json.loads(saved(full_report(), ".JSON").read_text())
    assert fields["schema"] == 1
    assert fields["citations"][0]["source"]["path"] == "/home/author/archive/survey.txt"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_suffix_may_be_in_any_case_and_the_folder_new(tmp_path, suffix):
    path = tmp_path / "new" / f"Out{suffix.upper()}"
    check_destination(path)
    assert not path.parent.exists()
    save(reports.report(), str(path))
    assert list(path.parent.iterdir()) == [path]


def test_bad_destinations_are_refused(tmp_path):
    (tmp_path / "folder.pdf").mkdir()
    (tmp_path / "file").touch()
    for name, cause in [
        ("out.txt", "end its name with one of .html, .md"),
        ("folder.pdf", "it is a folder"),
        ("file/out.md", "Cannot write"),
    ]:
        with pytest.raises(InputError, match=cause):
            check_destination(tmp_path / name)


def test_a_failed_save_leaves_the_old_file(saved):
    path = saved(full_report(), ".md")
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"cites \[1\]"):
        save(replace(full_report(), citations=()), path)
    assert path.read_bytes() == before
