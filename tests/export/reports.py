"""Reports made by hand, and the text that a reader finds in each format."""

import datetime
import io
import re
from dataclasses import replace

import docx
import lxml.html
import pptx
import pypdfium2
from markdown_it import MarkdownIt
from PIL import Image

from stackroom import Citation, Conflict, Exhibit, Report, Section, Sentence, Source, Step
from stackroom.core.results import Unread, Usage

PAPERS = (".html", ".md", ".docx", ".pdf")  # They show the same blocks in the same order.
READABLE = (*PAPERS, ".pptx")


def source(doc="notes.txt", **fields):
    defaults = dict.fromkeys(["date", "page", "page_label", "ocr_confidence"]) | {
        "root": "archive",
        "path": f"/home/author/archive/{doc}",
        "sha256": "ab" * 32,
        "copies": (),
        "anchor": "line 3",
        "element": 0,
        "span": (0, 0),
        "ocr": False,
        "boxes": (),
    }
    return Source(doc=doc, **defaults | fields)


def sentence(text, *citations, origin="written", **fields):
    return Sentence(text=text, citations=citations, support=0.9, origin=origin, **fields)


def step(id, parents, query, origin="name"):
    scores = {"visits": 1, "reward": 0.5, "value": 0.5}
    return Step(
        id=id, parents=parents, origin=origin, query=query, found=None, chosen=True, **scores
    )


def picture():
    data = io.BytesIO()
    Image.new("RGB", (120, 80), "teal").save(data, "PNG")
    return data.getvalue()


def report(**fields):
    empty = dict.fromkeys(["sections", "citations", "conflicts", "open_questions", "unread"], ())
    defaults = empty | {
        "title": "The pier",
        "topic": "pier",
        "created": datetime.date(2025, 3, 4),
        "usage": Usage(seconds=2, searches=3, prompt_tokens=0, output_tokens=0),
        "models": {},
        "settings": {},
        "pending_vectors": 0,
        "warnings": (),
    }
    return Report(**defaults | fields)


def citing(*hits):
    """A report of one quotation for each of a library's hits."""
    citations = tuple(
        Citation(id=id, quote=hit.text, source=hit.source, columns=hit.columns, kind=hit.kind)
        for id, hit in enumerate(hits, 1)
    )
    sentences = tuple(sentence(each.quote, each.id, origin="quoted") for each in citations)
    return report(sections=(Section(heading="Summary", sentences=sentences),), citations=citations)


def of_sections(*sections, **fields):
    """With the citations of `full_report`."""
    return report(sections=sections, citations=full_report().citations, **fields)


def comparison(columns=("", "Timber", "Steel"), rows=(("Life", "20 years", "Not stated"),)):
    """Each row's first option cites 1 and 2."""
    return Exhibit(
        kind="table",
        origin="comparison",
        caption="",
        columns=columns,
        rows=rows,
        cell_citations=(((), (1, 2), *[()] * (len(columns) - 2)),) * len(rows),
        citations=(1, 2),
    )


def full_report():
    survey = source("survey.txt", date=datetime.date(2019, 5, 1))
    scan = source("scan.pdf", date=datetime.date(2021, 6, 2), page=3, page_label="ii", ocr=True)
    citations = (
        Citation(id=1, quote="The pier is 90 m long.", source=survey, before="We measured it."),
        Citation(id=2, quote="It measures 95 m.", source=replace(scan, sha256="cd" * 32)),
        Citation(
            id=3,
            quote="4,200",
            source=source("costs.csv", sha256="ef" * 32),
            kind="table",
            columns=("2024",),
            before="Timber\t3,900\t",
        ),
    )
    summary = (
        sentence("The pier is 90 m long.", 1, origin="quoted"),
        sentence("A later survey gives 95 m.", 2, ocr=True),
        sentence("They differ by 5 m.", 1, 2, origin="computed", formula="95 - 90", paragraph=1),
    )
    table = Exhibit(
        kind="table",
        caption="Repair costs",
        citations=(3,),
        columns=("Item", "2023", "2024"),
        rows=(("Timber", "3,900", "4,200"),),
        rows_left_out=7,
    )
    figure = Exhibit(kind="figure", caption="Plan of the pier", citations=(2,), picture=picture())
    tree = (step(0, (), "pier costs", "question"), step(1, (0,), "timber merchant"))
    costs = Section(
        heading="Costs",
        sentences=(sentence("4,200", 3, origin="quoted"),),
        exhibits=(table, figure),
        tree=tree,
    )
    return report(
        sections=(
            Section(heading="Summary", sentences=summary),
            costs,
            Section(heading="Insurance", sentences=()),
        ),
        citations=citations,
        conflicts=(Conflict(about="length", citations=(1, 2), values=("90 m", "95 m"), later=2),),
        open_questions=("Who built it?",),
        unread=(Unread(root="archive", doc="locked.zip", reason="A password is needed."),),
        models={"chat": "tiny.gguf 12ab"},
        settings={"effort": "deep"},
        warnings=("Stopped early.",),
    )


def saying(text):
    """A report with this text wherever a document or a user supplies some."""
    cited = source(text, page=1, page_label=text, copies=(text,))
    citation = Citation(id=1, quote=text, source=cited, caption=text, before=text, after=text)
    exhibits = (
        Exhibit(kind="table", caption=text, citations=(1,), columns=(text,), rows=((text, text),)),
        Exhibit(kind="figure", caption=text, citations=(1,), picture=picture()),
    )
    section = Section(
        heading=text,
        sentences=(sentence(text, 1), sentence(text, 1, origin="quoted")),
        exhibits=exhibits,
        tree=(step(0, (), text),),
    )
    return report(
        title=text,
        sections=(section,),
        citations=(citation,),
        conflicts=(Conflict(about=text, citations=(1, 1), values=(text, text)),),
        open_questions=(text,),
        unread=(Unread(root=text, doc=text, reason=text),),
    )


def tree_of(path):
    """HTML or Markdown as a browser would hold it."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        text = re.sub(r"(?m)^(\[\^\d+\]):", r"\1", text)  # This parser has no footnotes.
        text = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    return lxml.html.fromstring(text)


def words_of(shape):
    """Of a slide's shape: a string for each paragraph or cell."""
    texts = (
        "".join(p.xpath(".//*[local-name()='t']/text()")) for p in shape.element.xpath(".//a:p")
    )
    return [text.replace("\N{WORD JOINER}", "") for text in texts]


def notes_of(slide):
    return slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else ""


def text_of(path):
    if path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as document:
            text = " ".join(page.get_textpage().get_text_range() for page in document)
    elif path.suffix == ".docx":
        text = " ".join(p.text for p in docx.Document(path).element.xpath("//w:p"))
    elif path.suffix == ".pptx":
        text = " ".join(
            " ".join(
                [*(text for shape in slide.shapes for text in words_of(shape)), notes_of(slide)]
            )
            for slide in pptx.Presentation(path).slides
        )
    else:
        tree = tree_of(path)
        text = next(tree.iter("main"), tree).text_content()
    return " ".join(text.replace("\N{WORD JOINER}", "").split())
