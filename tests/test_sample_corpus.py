"""The sample corpus agrees with its questions, as read by libraries other than the product."""

import json
from collections import Counter
from email import message_from_bytes, policy
from functools import cache
from io import BytesIO
from pathlib import Path

import docx
import pdfplumber
import pptx
import pytest

from sample_corpus.generator.archive import documents

ROOT = Path(__file__).parent.parent / "sample_corpus"
CORPUS = ROOT / "corpus"
FILES = sorted(path.relative_to(CORPUS).as_posix() for path in CORPUS.glob("*/[!.]*"))
QUESTIONS = [json.loads(line) for line in (ROOT / "questions.jsonl").read_bytes().splitlines()]
EVIDENCE = [item for question in QUESTIONS for item in question["evidence"]]
SCAN = "correspondence/creel-fishers-letter.pdf"
WORKBOOK = "operations/operating-record-2024.xlsx"


def read_mail(data):
    return message_from_bytes(data, policy=policy.default)


def read_bytes(doc):
    path = CORPUS / doc
    if path.parent.suffix != ".eml":
        return path.read_bytes()
    parts = read_mail(path.parent.read_bytes()).iter_attachments()
    return {part.get_filename(): part.get_content() for part in parts}[path.name]


def slide_text(slide):
    frames = [shape.text_frame for shape in slide.shapes if shape.has_text_frame]
    frames += [shape.chart.chart_title.text_frame for shape in slide.shapes if shape.has_chart]
    return " ".join(frame.text for frame in [*frames, slide.notes_slide.notes_text_frame])


@cache
def text_by_page(doc):
    data = read_bytes(doc)
    match Path(doc).suffix:
        case ".pdf":
            with pdfplumber.open(BytesIO(data)) as pdf:
                # Drawing order keeps the two columns apart.
                return {p.page_number: p.extract_text(use_text_flow=True) for p in pdf.pages}
        case ".pptx":
            return dict(enumerate(map(slide_text, pptx.Presentation(BytesIO(data)).slides), 1))
        case ".docx":
            return {None: " ".join(p.text for p in docx.Document(BytesIO(data)).paragraphs)}
        case ".eml":
            return {None: read_mail(data).get_body().get_content()}
        case _:
            return {None: data.decode()}


def test_the_corpus_is_small_and_varied():
    assert 14 <= len(FILES) <= 18
    assert sum((CORPUS / name).stat().st_size for name in FILES) <= 3_000_000
    suffixes = {Path(name).suffix for name in FILES}
    assert suffixes == {".pdf", ".docx", ".xlsx", ".pptx", ".eml", ".md", ".txt"}


def test_every_kind_of_question_is_asked():
    kinds = Counter(question["kind"] for question in QUESTIONS)
    assert len({question["id"] for question in QUESTIONS}) == len(QUESTIONS) >= 40
    assert kinds["unanswerable"] >= 7
    assert set(kinds) == {
        *("single", "table", "figure", "scan", "two_documents", "three_documents"),
        *("comparison", "revised", "near_duplicate", "unanswerable"),
    }


def test_only_unanswerable_questions_lack_answers_and_evidence():
    for question in QUESTIONS:
        answerable = question["kind"] != "unanswerable"
        assert bool(question["answers"]) == bool(question["evidence"]) == answerable, question


@pytest.mark.parametrize(("kind", "count"), [("two_documents", 2), ("three_documents", 3)])
def test_chains_span_their_number_of_documents(kind, count):
    spans = {len({e["doc"] for e in q["evidence"]}) for q in QUESTIONS if q["kind"] == kind}
    assert spans == {count}


def test_the_first_questions_join_two_typed_pdfs():
    typed = {name for name in FILES if name.endswith(".pdf")} - {SCAN}
    for question in QUESTIONS[:3]:
        assert question["kind"] == "two_documents"
        assert {item["doc"] for item in question["evidence"]} <= typed


def test_every_evidence_document_exists():
    for item in EVIDENCE:
        assert read_bytes(item["doc"])


def test_evidence_is_on_its_page():
    for item in EVIDENCE:
        if item["doc"] not in (SCAN, WORKBOOK):
            page = text_by_page(item["doc"])[item["page"]]
            assert item["text"] in " ".join(page.split()), item


def test_the_scan_has_no_text_layer():
    assert text_by_page(SCAN) == {1: ""}


def test_the_twin_charters_differ_in_year_and_hire_alone():
    earlier, later = (
        text_by_page(f"contracts/charter-patient-heron-{year}.pdf")[1] for year in (2023, 2024)
    )
    assert earlier.replace("2023", "2024").replace("£1,850", "£1,975") == later != earlier


def test_the_generator_makes_these_files_and_repeats_itself():
    # The committed bytes are not compared, as they depend on the libraries' versions.
    first = documents()
    assert sorted(first) == FILES
    assert documents() == first
