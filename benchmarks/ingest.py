"""The speed of ingest against pdfplumber, the cost of a second run, and memory by page count.

Each part prints one line. Run it on an otherwise idle machine.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pdfplumber
import psutil
import pypdfium2 as pdfium

from stackroom.core.settings import usable_cores

PAGES_A_TASK = 20  # Small tasks keep all of pdfplumber's cores busy to the end.


def command(folder, library, *options):
    ingest = [sys.executable, "-m", "stackroom", "ingest", folder, "--profile", "compact"]
    return [*ingest, "--library", library, *options]


def seconds(arguments):
    started = time.perf_counter()
    subprocess.run(arguments, check=True, capture_output=True)
    return time.perf_counter() - started


def extract(path, pages):
    with pdfplumber.open(path, pages=pages) as document:
        for page in document.pages:
            page.extract_text()
            page.close()


def speed(corpus, scratch):
    tasks = [
        (path, list(range(first, first + PAGES_A_TASK)))
        for path in sorted(corpus.glob("*.pdf"))
        for first in range(1, len(pdfium.PdfDocument(path)) + 1, PAGES_A_TASK)
    ]
    started = time.perf_counter()
    with ProcessPoolExecutor(usable_cores()) as pool:
        list(pool.map(extract, *zip(*tasks, strict=True)))
    theirs = time.perf_counter() - started
    ours = seconds(command(corpus, scratch / "words", "--no-vectors"))
    print(f"pdfplumber {theirs:.1f} s, ingest --no-vectors {ours:.1f} s: {theirs / ours:.1f} times")


def rerun(corpus, scratch):
    first, second = (seconds(command(corpus, scratch / "full")) for _ in range(2))
    print(f"first run {first:.1f} s, second {second:.2f} s: {second / first:.2%}")


def memory(corpus, scratch):
    """The same 200 real pages once and ten times over, so that only the length differs."""
    longest = max((pdfium.PdfDocument(path) for path in sorted(corpus.glob("*.pdf"))), key=len)
    peaks = []
    for length in 200, 2_000:
        pages = itertools.islice(itertools.cycle(range(min(len(longest), 200))), length)
        document = pdfium.PdfDocument.new()
        document.import_pages(longest, list(pages))
        document.save(path := scratch / f"{length}.pdf")
        peaks.append(peak_megabytes(command(path, scratch / str(length), "--no-vectors")))
    print(f"peak {peaks[0]:.0f} MB on 200 pages, {peaks[1]:.0f} MB on 2,000: ", end="")
    print(f"{peaks[1] / peaks[0]:.2f} times")


def peak_megabytes(arguments):
    """Resident memory of the command and its workers together, sampled every 50 ms."""
    process = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return peak / 1e6


def main():
    parts = {part.__name__: part for part in (speed, rerun, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_dir", type=Path, help="The financebench set's folder.")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else parts:
            parts[name](arguments.set_dir / "corpus", Path(scratch))


if __name__ == "__main__":
    main()
