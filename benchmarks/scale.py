"""Search, recall and the cost of one change at 10,000, 100,000 and 1,000,000 passages.

The libraries hold generated text and clustered synthetic vectors; the commands and the compact
models are the real ones. Each library is built once in WORK_DIR and kept: the largest takes 2 GB.
Times are CPU seconds, with the files in the page cache. It needs Linux.
"""

import argparse
import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

import numpy as np
import synthetic
from synthetic import PASSAGES, Document

from stackroom import Library
from stackroom.index.store import open_store
from stackroom.library import engine_of

QUERIES = 20
RECALL_QUERIES = 100
RUNS = 3
PASSAGES_TO_FILES = 20  # So the folder beside the largest library has 50,000 files.
FILTERS = ("doc", "folder", "kind", "date")
# A child of this large process would start with its peak memory, so a small one goes between.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def documents(size, count):
    return [
        Document(int(n)) for n in np.random.default_rng(0).integers(size // PASSAGES, size=count)
    ]


def query(document):
    """Words of one paragraph; every other query names the party and the year too."""
    words = " ".join(list(document.elements())[5].text.split()[10:22:2])
    named = f"What did {document.party} say in {document.date.year} about {words}?"
    return named if document.number % 2 else words


def narrowed(name, document):
    return {
        "doc": {"doc": document.file},
        "folder": {"doc": f"{document.party}/*"},
        "kind": {"kind": "table"},
        "date": {"after": "2012"},
    }[name]


def warm(library, size, options):
    """The median, in ms. `options` gives those of the search for a document."""
    times = []
    for document in documents(size, QUERIES + 1):
        text, started = query(document), time.process_time()
        assert library.search(text, **options(document)).hits
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times[1:])


def command(library, *arguments):
    """CPU seconds and peak resident megabytes, workers included."""
    words = [sys.executable, "-m", "stackroom", *arguments, "--profile", "compact", "-L", library]
    done = subprocess.run([sys.executable, "-c", LAUNCHER, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seconds, kilobytes = map(float, done.stdout.split())
    return seconds, kilobytes / 1024


def recall(path, size, queries):
    """Of the ten nearest paragraphs, against the generated vectors in full precision."""
    with open_store(path) as store:
        model = store.model_of("text")
        found = [store.vectors.search("text", model, vector, 10, None) for vector in queries]
    ids = np.arange(1, size + 1).reshape(-1, PASSAGES)[:, : synthetic.PARAGRAPHS].ravel()
    best = np.hstack([queries @ synthetic.vectors_of(part).T for part in np.array_split(ids, 100)])
    nearest = ids[np.argpartition(best, -10)[:, -10:]]
    return [np.isin(a, [id for id, _ in b]).mean() for a, b in zip(nearest, found, strict=True)]


def searching(home, size):
    with Library(home / "library", profile="compact") as library:
        yield "Warm search, ms", warm(library, size, lambda _: {})
        yield "  without the reranker", warm(library, size, lambda _: {"rerank": False})
        for mode in ("lexical", "dense"):
            yield f"  --mode {mode}", warm(library, size, lambda _, mode=mode: {"mode": mode})
        for name in FILTERS:
            options = lambda each, name=name: narrowed(name, each) | {"rerank": False}  # noqa: E731
            yield f"  without the reranker, by {name}", warm(library, size, options)
    yield "  peak MB, all sizes in one process", getrusage(RUSAGE_SELF).ru_maxrss / 1024


def starting(home, size):
    path = home / "library"
    runs = [command(path, "search", query(document)) for document in documents(size, RUNS)]
    yield "Cold search, s", statistics.median(seconds for seconds, _ in runs)
    yield "  peak memory, MB", max(megabytes for _, megabytes in runs)


def recalling(home, size):
    chosen = documents(size, RECALL_QUERIES)
    near = [document.vectors(PASSAGES + 1)[-1] for document in chosen]
    with Library(profile="compact") as library:
        far = [
            engine_of(library).models.embedder.embed_query(query(document))[0]
            for document in chosen
        ]
    shares = recall(home / "library", size, np.array(near + far))
    yield "Recall@10, queries near a document", np.mean(shares[:RECALL_QUERIES])
    yield "  queries far from every cluster", np.mean(shares[RECALL_QUERIES:])


def changing(home, size):
    """On a copy, so that the library stays as it was built."""
    copy = shutil.copytree(home / "library", home / "copy")
    files = [home / "archive" / f"new-{run}.txt" for run in range(RUNS)]
    try:
        for number, file in enumerate(files, size):
            paragraphs = list(Document(number).elements())[:10]
            file.write_text("\n\n".join(element.text for element in paragraphs))
        added = [command(copy, "ingest", file)[0] for file in files]
        yield "Add one document, s", statistics.median(added)
        for file in files:
            file.write_text(f"A new text of {file.name}.")
        edited = [command(copy, "ingest", file)[0] for file in files]
        yield "Edit a recent document, s", statistics.median(edited)
        yield "  the first since it was built", edited[0]
        # Each lies in other segments, whose sizes differ.
        old = [Document(1 + run * size // PASSAGES // RUNS) for run in range(RUNS)]
        removed = [command(copy, "remove", document.file)[0] for document in old]
        yield "Remove an old document, s", statistics.median(removed)
        yield "  the slowest", max(removed)
    finally:
        shutil.rmtree(copy)


def ingesting(home, size):
    """Real files of one generated paragraph each, in one folder, through `ingest --no-vectors`."""
    count = size // PASSAGES_TO_FILES
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        folder, library = Path(scratch, "files"), Path(scratch, "library")
        folder.mkdir()
        elements = (element for n in itertools.count() for element in Document(n).elements())
        paragraphs = (element.text for element in elements if element.kind == "text")
        for number in range(count):
            (folder / f"note-{number}.txt").write_text(next(paragraphs))
        yield "Small files, ingested without vectors", count
        for label in ("  ms a file", "  again, unchanged"):
            yield label, 1000 * command(library, "ingest", folder, "--no-vectors")[0] / count
        with Library(library) as ingested:
            assert ingested.status().passages == count


def built(work, size):
    home = work / str(size)
    if not (home / "built").exists():
        shutil.rmtree(home, ignore_errors=True)
        (home / "archive").mkdir(parents=True)
        with Library(profile="compact") as library:
            embedder = engine_of(library).models.embedder.identity
        synthetic.build(home / "library", home / "archive", size, embedder)
        (home / "built").touch()
    return home


def main():
    parts = {
        "warm": searching,
        "cold": starting,
        "recall": recalling,
        "change": changing,
        "files": ingesting,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work_dir", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    homes = {size: built(arguments.work_dir.resolve(), size) for size in arguments.sizes}
    print(f"{'Passages (synthetic)':38}", *(f"{size:>10,}" for size in homes), "  last step")
    for part in arguments.parts:
        # The sizes take turns, so that a change in the machine's load touches them all.
        for row in zip(*(parts[part](home, size) for size, home in homes.items()), strict=True):
            values = [value for _, value in row]
            step = f"{values[-1] / values[-2]:10.2f}x" if len(values) > 1 else ""
            print(f"{row[0][0]:38}", *(f"{value:10.3f}" for value in values), step, flush=True)


if __name__ == "__main__":
    main()
