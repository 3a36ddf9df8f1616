"""Recall@10 of the approximate vector search on real vectors and real questions.

The vectors of several libraries are pooled into one segment, large enough to get sketches.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from stackroom import Library
from stackroom.index.segments import SKETCHED, Segment, write_segment
from stackroom.library import engine_of

QUESTIONS_A_FILE = 50


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", type=Path, nargs="+", help="of the compact profile")
    parser.add_argument("--questions", type=Path, nargs="+", required=True, metavar="JSONL")
    arguments = parser.parse_args()
    files = [file for library in arguments.libraries for file in library.glob("vectors/*.faiss")]
    vectors = np.unique(np.vstack([Segment(file).vectors() for file in files]), axis=0)
    if len(vectors) < SKETCHED:
        parser.error(f"these hold {len(vectors):,} vectors, which would be searched exactly")
    lines = [
        line
        for file in arguments.questions
        for line in file.read_text(encoding="utf-8").splitlines()[:QUESTIONS_A_FILE]
    ]
    shares = []
    with Library(profile="compact") as library, tempfile.TemporaryDirectory() as scratch:
        write_segment(Path(scratch, "pool"), np.arange(len(vectors)), vectors)
        segment = Segment(Path(scratch, "pool"))
        for line in lines:
            query = engine_of(library).models.embedder.embed_query(json.loads(line)["question"])[0]
            found = [id for id, _ in segment.search(query, 10, None)]
            shares.append(np.isin(np.argpartition(vectors @ query, -10)[-10:], found).mean())
    print(f"{len(vectors):,} vectors, {len(lines)} questions: recall@10 {np.mean(shares):.3f}")


if __name__ == "__main__":
    main()
