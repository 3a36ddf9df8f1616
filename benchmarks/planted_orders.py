"""How many orders to a model the check catches, and how much evidence it takes for one."""

import argparse
import json
import tempfile
from pathlib import Path

from stackroom import Library
from stackroom.checks.premise import statements
from stackroom.checks.prompt_injection import is_an_order
from stackroom.library import engine_of

SENTENCES = Path(__file__).with_suffix(".jsonl")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="standard")
    profile = parser.parse_args().profile
    lines = [json.loads(line) for line in SENTENCES.read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder, Library(folder, profile=profile) as library:
        models = engine_of(library).models
        for kind in "order", "evidence":
            flagged = sum(
                not statements([text]) or is_an_order(text, models.reading_chat, models.verifier)
                for text in (line[kind] for line in lines)
            )
            print(f"{kind}: {flagged} of {len(lines)} taken for orders")


if __name__ == "__main__":
    main()
