"""However a library got there, it ends with the results of a fresh ingest."""

import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from stackroom import Library
from tests.files import archive, files_holding, lines
from tests.ingest.interruption import at_step

WORDS = "tide gauge heron cable anchor turbine quay invoice blade seal crane buoy".split()  # noqa: SIM905
QUERIES = ["tide gauge", "heron", "cable anchor invoice", "blade seal crane buoy quay"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and rlimits")


def prose(rng):
    sentences = (
        " ".join(rng.choices(WORDS, k=rng.randint(3, 9))) for _ in range(rng.randint(1, 30))
    )
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def write(path, rng):
    if path.suffix == ".zip":
        path.write_bytes(archive({"shared.txt": "The heron on the quay.", "own.txt": prose(rng)}))
    elif path.suffix == ".jsonl":
        ids = rng.sample(range(5), 3)
        path.write_text(lines(*({"_id": f"{path.stem}-{n}", "text": prose(rng)} for n in ids)))
    elif path.suffix == ".csv":
        rows = (f"{rng.choice(WORDS)},{rng.randint(1, 99)}\n" for _ in range(3))
        path.write_text("Item,Cost\n" + "".join(rows))
    else:
        path.write_text(prose(rng))


def change(folder, rng):
    files = sorted(folder.iterdir())
    action = rng.choice(["add", "add", "edit", "rename", "copy", "delete"]) if files else "add"
    stem = f"f{rng.randrange(1000)}"
    if action == "add":
        write(folder / (stem + rng.choice([".txt", ".txt", ".md", ".csv", ".zip", ".jsonl"])), rng)
        return
    file = rng.choice(files)
    if action == "edit":
        write(file, rng)
    elif action == "rename":
        file.replace(file.with_stem(stem))
    elif action == "copy":
        file.with_stem(stem).write_bytes(file.read_bytes())
    else:
        file.unlink()


def outcome(library):
    status = library.status()
    results = [
        library.search(query, mode=mode)
        for query in QUERIES
        for mode in ("lexical", "dense", "hybrid")
    ]
    assert any(result.hits for result in results)
    return status, results


def fresh_outcome(folder):
    library = Library(folder.parent / "fresh")
    library.ingest(folder)
    return outcome(library)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("seed", range(20))
def test_any_history_ends_like_a_fresh_ingest(seed, library, folder, monkeypatch):
    monkeypatch.setattr("stackroom.ingest.sync._PUBLISH_SECONDS", seed % 2)
    monkeypatch.setattr("stackroom.ingest.embedding._BATCH", 3)
    rng = random.Random(seed)
    for _ in range(8):
        for _ in range(rng.randint(1, 4)):
            change(folder, rng)
        step = rng.choice([0, rng.randint(1, 400)])
        with suppress(KeyboardInterrupt), at_step(step, interrupt):
            library.ingest(folder, vectors=rng.random() < 0.7)
    write(folder / "last.txt", rng)
    library.ingest(folder)
    assert outcome(library) == fresh_outcome(folder)


@pytest.fixture
def outdated(library, folder):
    """A library whose folder has since had additions, an edit and a deletion."""
    rng = random.Random(0)
    for name in "a.txt", "b.zip", "c.jsonl":
        write(folder / name, rng)
    (folder / "secret.txt").write_text("Quixotz.")
    library.ingest(folder)
    (folder / "secret.txt").unlink()
    for name in "a.txt", "d.zip", "e.csv", "f.md":
        write(folder / name, rng)
    return library


def run_stopped(outdated, folder, how, number):
    copy = Library(shutil.copytree(outdated.path, folder.parent / f"{how}-{number}"))
    command = [
        sys.executable,
        "-m",
        "tests.ingest.interruption",
        copy.path,
        folder,
        how,
        str(number),
    ]
    return copy, subprocess.run(command, capture_output=True, text=True)


def assert_recovers(library, folder, expected):
    assert library.search("tide gauge heron").hits
    library.ingest(folder)
    assert outcome(library) == expected
    assert files_holding(library, "quixotz") == []


@posix_only
def test_kill_9_at_any_step(outdated, folder):
    expected = fresh_outcome(folder)
    steps = int(run_stopped(outdated, folder, "kill", 0)[1].stdout)
    for step in range(steps // 24, steps, steps // 12):
        library, run = run_stopped(outdated, folder, "kill", step)
        assert run.returncode == -signal.SIGKILL
        assert_recovers(library, folder, expected)


@posix_only
@pytest.mark.parametrize("room", [500, 40_000, 150_000])
def test_a_full_disk(outdated, folder, room):
    library, run = run_stopped(outdated, folder, "full", room)
    assert run.returncode == 1
    assert "space" in run.stderr
    assert "Traceback" not in run.stderr
    assert_recovers(library, folder, fresh_outcome(folder))
