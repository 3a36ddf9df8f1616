"""Java inside a Python process: finding it, and living with it."""

import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from stackroom.core.errors import LibraryError
from stackroom.index.lexical import jvm
from stackroom.index.lexical.opening import open_lexical
from tests.index.backends import found, passage, require_lucene, run, start

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses shell scripts and signals")

_IN_USE = """
        index = open_lexical(path, "lucene", write=True)
        index.add([passage(1, "cable")])
"""


@pytest.fixture
def lucene():
    require_lucene()


@pytest.fixture
def java(tmp_path, monkeypatch):
    """Call with a shell command to make that the only Java, with pyserini taken as installed."""
    monkeypatch.setattr(jvm, "find_spec", lambda name: True)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def install(command):
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "java").write_text(f"#!/bin/sh\n{command}\n")
        (tmp_path / "bin" / "java").chmod(0o755)

    return install


def reporting(version):
    return f"echo '    java.home = /a b\n    java.specification.version = {version}' >&2"


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyserini", None)
    with pytest.raises(LibraryError, match=r'pip install "\.\[lucene\]"'):
        jvm.check_requirements()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (None, "cannot be run: No such file"),
        (reporting("1.8"), "is version 1.8"),
        (reporting("17"), "is version 17"),
        ("echo Could not reserve enough space; exit 1", "does not start: Could not reserve"),
    ],
)
def test_an_unsuitable_java_is_named(java, command, cause):
    if command:
        java(command)
    with pytest.raises(
        LibraryError, match=f"needs Java 21 or later, but the `java` on PATH {cause}"
    ):
        jvm.check_requirements()


def test_java_home_comes_before_the_path(java, monkeypatch, tmp_path):
    java(reporting("25"))
    assert jvm.check_requirements() == "/a b"
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "gone"))
    with pytest.raises(LibraryError, match=r"JAVA_HOME \(.*gone\) cannot be run"):
        jvm.check_requirements()


def test_a_runtime_on_the_path_is_enough(lucene, tmp_path):
    (tmp_path / "java").symlink_to(shutil.which("java", path=f"{jvm.check_requirements()}/bin"))
    script = _IN_USE + "        print(found(index, 'cable'))"
    assert run(script, tmp_path, env={"JAVA_HOME": None, "PATH": str(tmp_path)}) == "[1]\n"


def test_the_process_is_otherwise_as_it_was(lucene, tmp_path):
    script = f"""
        import json, locale, subprocess
        before = locale.setlocale(locale.LC_ALL)
        {_IN_USE}
        assert locale.setlocale(locale.LC_ALL) == before
        assert subprocess.run([sys.executable, "-c", "raise SystemExit(7)"]).returncode == 7
        sys.setrecursionlimit(30_000)
        json.loads("[" * 20_000 + "]" * 20_000)  # Native code that needs megabytes of stack.
    """
    assert run(script, tmp_path, env={"LC_ALL": "C.UTF-8"}) == ""


def test_ctrl_c_raises_keyboard_interrupt_and_undoes_the_write(lucene, tmp_path):
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        {_IN_USE}
        def endless():
            yield passage(2, "cable")
            print("writing", flush=True)
            for id in range(3, 10**9):
                yield passage(id, "cable")
        try:
            index.add(endless())
        except KeyboardInterrupt:
            index.add([passage(2, "buoy")])
            print(found(index, "cable"))
    """
    with start(script, tmp_path) as process:
        assert process.stdout.readline() == "writing\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("[1]\n", "")


def test_a_path_with_accents_works_in_an_ascii_locale(lucene, tmp_path):
    library = tmp_path / "dossiers réservés 100% #1"
    library.mkdir()
    run(_IN_USE, library, env={"LC_ALL": "C"})
    with closing(open_lexical(library, "lucene", write=False)) as index:
        assert found(index, "cable") == [1]


def test_a_full_disk_is_explained_and_loses_nothing(lucene, tmp_path):
    script = f"""
        import resource
        from stackroom import LibraryError
        {_IN_USE}
        resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, 5_000))
        try:
            index.add(passage(id, f"cable {{id ** 3}}") for id in range(2, 2_000))
        except LibraryError as error:
            print(error)
        assert found(open_lexical(path, "lucene", write=False), "cable") == [1]
    """
    assert "File too large. If the disk is full" in run(script, tmp_path, env={"LC_ALL": "C"})


def test_threads_do_not_get_each_others_results(lucene, tmp_path):
    with closing(open_lexical(tmp_path, "lucene", write=True)) as index:
        index.add(passage(id, str(id)) for id in range(1, 201))
        with ThreadPoolExecutor(8) as threads:
            results = list(threads.map(lambda id: found(index, str(id), "absent"), range(1, 201)))
    assert results == [[id] for id in range(1, 201)]
