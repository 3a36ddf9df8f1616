"""A full ingest of a generated ledger against one with --no-vectors, and whether rows are found.

Times are CPU seconds of the whole command, with the compact models. It needs Linux.
"""

import argparse
import csv
import datetime
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

from stackroom import Library

SAMPLED = 200
GOODS = ("rope", "diesel", "timber", "paint", "gravel", "cable", "steel", "glass", "tyres", "tools")
SERVICES = ("delivery", "hire", "repair", "storage", "inspection", "disposal")
ACCOUNTS = ("Maintenance", "Plant and machinery", "Consumables", "Professional fees", "Transport")
SYLLABLES = [first + second for first in "bdfghklmnprstv" for second in ("an", "el", "or", "ick")]


def ledger(count, parties):
    rng = random.Random(0)
    names = [
        f"{''.join(rng.sample(SYLLABLES, 2)).title()} {rng.choice(('Ltd', 'Marine', '& Sons'))}"
        for _ in range(parties)
    ]
    yield "Date", "Invoice", "Supplier", "Description", "Account", "Amount", "Status"
    for number in range(count):
        yield (
            datetime.date(2022, 1, 1) + datetime.timedelta(days=number * 1000 // count),
            f"INV-{100_000 + number}",
            rng.choice(names),
            f"{rng.choice(SERVICES).title()} of {rng.choice(GOODS)}, order {rng.randrange(9_999)}",
            rng.choice(ACCOUNTS),
            f"{rng.randrange(500, 2_000_000) / 100:.2f}",
            rng.choice(("paid", "open", "overdue")),
        )


def ingest(file, library, *options):
    before = getrusage(RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "stackroom", "ingest", file, "--profile", "compact", "--json"]
    done = subprocess.run([*command, "-L", library, *options], check=True, capture_output=True)
    after = getrusage(RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), json.loads(done.stdout)["embedded"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--suppliers", type=int, default=200)
    arguments = parser.parse_args()
    rows = list(ledger(arguments.rows, arguments.suppliers))
    with tempfile.TemporaryDirectory() as scratch:
        with (file := Path(scratch, "ledger.csv")).open("w", newline="") as written:
            csv.writer(written).writerows(rows)
        words, _ = ingest(file, Path(scratch, "words"), "--no-vectors")
        full, vectors = ingest(file, Path(scratch, "full"))
        print(f"--no-vectors {words:.1f} s, full {full:.1f} s: {full / words:.2f} times")
        print(f"{vectors:,} vectors for {arguments.rows:,} rows")
        sample = [row[1] for row in random.Random(1).sample(rows[1:], SAMPLED)]
        with Library(Path(scratch, "full"), profile="compact") as library:
            for mode, query, asked in (
                ("lexical", "{}", sample),
                ("hybrid", "{}", sample[:10]),
                ("hybrid", "What was the amount of invoice {}?", sample[10:20]),
            ):
                hits = (library.search(query.format(id), k=1, mode=mode).hits[0] for id in asked)
                first = sum(id in hit.text for id, hit in zip(asked, hits, strict=True))
                print(f"Its row is first, {mode}, for {query.format('ID')!r}: {first}/{len(asked)}")


if __name__ == "__main__":
    main()
