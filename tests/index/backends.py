"""Passages for an index to hold, and running a back end in a process of its own."""

import os
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import pytest

from stackroom.core.errors import LibraryError
from stackroom.core.passages import Passage
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.index.lexical.jvm import check_requirements
from stackroom.text.terms import terms

_PRELUDE = """
import os, signal, sys
from pathlib import Path
from stackroom.index.lexical.opening import open_lexical
from tests.index.backends import found, passage
path, backend = Path(sys.argv[1]), sys.argv[2]
"""


@cache
def _lucene_problem():
    try:
        check_requirements()
    except LibraryError as error:
        return str(error).split(". ")[0]
    return None


def require_lucene():
    if problem := _lucene_problem():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)


def passage(id, text, *, content=None, kind="text", context=""):
    return Passage(
        id=id,
        content=content or id,
        sha256="",
        element=0,
        kind=kind,
        title="",
        span=(0, len(text)),
        page=None,
        context=context,
        text=text,
    )


def query(*optional, required=(), **filters):
    """Each string is one phrase."""
    return LexicalQuery(
        optional=tuple(tuple(terms(phrase)) for phrase in optional),
        required=tuple(tuple(terms(phrase)) for phrase in required),
        **filters,
    )


def found(index, *optional, limit=100, **options):
    return [id for id, _ in index.search(query(*optional, **options), limit)]


def start(script, path, backend="lucene", *, under=(), env=None):
    """Starts the script, which gets the names in _PRELUDE. None in `env` unsets a variable."""
    return subprocess.Popen(
        [*under, sys.executable, "-c", _PRELUDE + textwrap.dedent(script), path, backend],
        cwd=Path(__file__).parents[2],
        env={name: value for name, value in (os.environ | (env or {})).items() if value},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def run(script, path, backend="lucene", **options):
    """The script's standard output. It must succeed, and say nothing on standard error."""
    process = start(script, path, backend, **options)
    output, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    return output
