"""What several benchmarks need."""

from contextlib import contextmanager

from stackroom import Library
from stackroom.evaluation.question_set import load_set
from stackroom.evaluation.workspace import remembering, workspace


@contextmanager
def cached_library(set_dir, work_dir):
    """The library and remembered model calls that `stackroom eval --work-dir` uses for a set."""
    question_set = load_set(set_dir.resolve())
    work = workspace(work_dir, question_set)
    with Library(work / "library", profile="compact") as library:
        library.ingest(question_set.corpus)
        with remembering(library, work) as cached:
            yield cached
