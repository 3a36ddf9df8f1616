"""Damage in a file that is too large to be checked when it is opened."""

import os

import pytest

from stackroom.index.lexical.tantivy_panics import panics_unprinted
from tests.index.test_database import KILN, flip


@pytest.mark.parametrize("typed", ["search kiln", "remove kiln.txt", "status"])
def test_it_prints_no_panic(stocked, cli, capfd, monkeypatch, typed):
    flip(next(stocked(KILN).path.glob("tantivy/*.fieldnorm")), b'{"version"', -1, 255)
    monkeypatch.setattr("stackroom.index.checksums._QUICK_BYTES", 0)
    result = cli(*typed.split())
    assert capfd.readouterr().err == ""
    assert result.exit_code == 0 or "doctor --rebuild" in result.stderr
    assert result.exit_code == 1 or not typed.startswith("search")


def test_other_output_is_only_delayed(capfd):
    with panics_unprinted():
        os.write(2, b"One. ")
    os.write(2, b"Two.")
    assert capfd.readouterr().err == "One. Two."
