"""Rows as they finish, and a person's answers laid over them."""

import csv
import datetime

import openpyxl
import pytest

from stackroom import Correction, GridQuestion, correct_grid, run_grid, save_grid

FEE, END = "What is the fee?", "When does it end?"


@pytest.fixture
def leases(stocked, models):
    models.reader.knows("£900", asked="fee")
    return stocked({"a.txt": "The fee is £900.", "b.txt": "The garden is tidy."})


def test_rows_are_given_as_they_finish_and_a_named_checkpoint_is_reused(leases, tmp_path):
    def run():
        told = []
        run_grid(leases, [FEE], checkpoint=tmp_path / "cells", on_rows=told.append)
        return [[(row.doc, len(row.cells)) for row in rows] for rows in told]

    assert run() == [[("a.txt", 0), ("b.txt", 0)], [("a.txt", 1)], [("b.txt", 1)]]
    assert run() == [[("a.txt", 1), ("b.txt", 1)]]


@pytest.mark.parametrize(
    ("type", "answer", "value"),
    [
        ("number", "£1,250.50", 1250.5),
        ("number", "about nine", "about nine"),
        ("date", "3 May 2026", datetime.date(2026, 5, 3)),
        ("yes/no", "No", False),
        ("list", "Holt; Varga", ("Holt", "Varga")),
        ("number", None, None),
    ],
)
def test_a_correction_takes_the_column_s_type(leases, type, answer, value):
    grid = run_grid(leases, [GridQuestion(FEE, type=type)], doc="a.txt")
    correction = Correction(sha256=grid.rows[0].sha256, question=FEE, answer=answer)
    (cell,) = correct_grid(grid, [correction]).rows[0].cells
    assert (cell.value, cell.review, cell.model_answer) == (value, "corrected", "£900")
    assert cell.status == ("answered" if answer else "not_found")


def test_corrections_fit_a_later_run_and_are_marked_in_the_files(leases, tmp_path):
    a, b = (row.sha256 for row in run_grid(leases, [FEE]).rows)
    corrections = [
        Correction(sha256=a, question=FEE, answer="£900"),
        Correction(sha256=b, question=FEE, answer="£5", note="See the side letter."),
    ]
    grid = correct_grid(run_grid(leases, [END, FEE]), corrections)
    for name in "grid.xlsx", "grid.csv":
        save_grid(grid, tmp_path / name)

    book = openpyxl.load_workbook(tmp_path / "grid.xlsx")
    assert [(cell.value, cell.comment.text) for cell in book["Grid"]["C"][1:]] == [
        (900, "Confirmed. A person checked this."),
        (5, "Corrected. A person gave this answer. The model gave no answer. See the side letter."),
    ]
    headings, _, counts = book["Counts"].values
    assert [counts[headings.index(each)] for each in ("confirmed", "corrected")] == [1, 1]
    with (tmp_path / "grid.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.DictReader(file))[1]["notes"].endswith(f"{FEE}: corrected")
