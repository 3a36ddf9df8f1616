"""How well the sentence check tells supported sentences from others.

    python benchmarks/support.py DATA/support [--verifier SOURCE]

DATA/support/pairs.jsonl has a claim, its evidence and `supported` on each line.
support_quotes.jsonl, beside this file, is model-written and model-labelled.
"""

import argparse
import json
import random
import re
import time
import zlib
from collections import defaultdict
from contextlib import closing
from itertools import permutations
from pathlib import Path
from statistics import fmean

from stackroom.checks.support import SUPPORTED, support
from stackroom.core.settings import load_settings
from stackroom.models.installed import InstalledModels
from stackroom.text.sentences import sentence_spans

MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
MONTH = rf"\b(?:{'|'.join(MONTHS)})\b"
YEAR = r"\b(?:1[6-9]|20)\d\d\b"
NUMBER = rf"(?<![\w.,-])(?!{YEAR})\d+(?:[,.]\d+)*\b"
NAME = rf"(?<![\w'’-])(?!{MONTH}|The |In |On |An? )[A-Z][a-z]+(?: [A-Z][a-z]+)+"
LONE_NAME = rf"(?<=[a-z] )(?!{MONTH})[A-Z][a-z]+\b(?! [A-Z])|\b[A-Z]{{2,}}\d*\b"
ANY_NAME = f"{NAME}|{LONE_NAME}"
NEGATION = r"\b(?:not|no|never) |n['’]t\b"


def replaced(sentence, pattern, choices, rng):
    """One match gives way to a choice that shares no word with the sentence."""
    said = set(re.findall(r"\w+", sentence))
    choices = sorted({c for c in choices if not said & set(re.findall(r"\w+", c))})
    if not choices or not (matches := list(re.finditer(pattern, sentence))):
        return None
    match = rng.choice(matches)
    return sentence[: match.start()] + rng.choice(choices) + sentence[match.end() :]


def exchanged(sentence, pattern, rng):
    """Two matches change places, unless they are items of one list."""
    found = list(re.finditer(pattern, sentence))
    pairs = [
        (a, b)
        for a in found
        for b in found
        if a.end() < b.start() and a[0] != b[0]
        if set(re.findall(r"\b[a-z]+", sentence[a.end() : b.start()])) - {"and", "or"}
    ]
    if not pairs:
        return None
    a, b = rng.choice(pairs)
    return sentence[: a.start()] + b[0] + sentence[a.end() : b.start()] + a[0] + sentence[b.end() :]


def alterations(sentence, evidence):
    rng = random.Random(sentence)

    def new(pattern, choices):
        return replaced(sentence, pattern, (c for c in choices if c not in evidence), rng)

    def borrowed(pattern):
        return replaced(sentence, pattern, re.findall(pattern, evidence), rng)

    affirmed = re.sub(NEGATION, "", sentence, count=1)
    auxiliary = r"\b(?:is|are|was|were|has|have|had|can|will|must)\b"
    denied = re.sub(auxiliary, r"\g<0> not", sentence, count=1)
    altered = {
        "number: new": new(NUMBER, map(str, range(2, 500))),
        "number: another of the evidence": borrowed(NUMBER),
        "number: two exchanged": exchanged(sentence, f"{NUMBER}|{YEAR}", rng),
        "number: scale": replaced(
            sentence, r"thousand|[mb]illion", ["thousand", "million", "billion"], rng
        ),
        "date: new year": new(YEAR, map(str, range(1950, 2030))),
        "date: other month": replaced(sentence, MONTH, MONTHS, rng),
        "date: another year of the evidence": borrowed(YEAR),
        "name: new": new(ANY_NAME, ["Okafor", "Lena Marsh", "Toledo", "Brightwell", "Canada"]),
        "name: another of the evidence": borrowed(ANY_NAME),
        "name: roles exchanged": exchanged(sentence, ANY_NAME, rng),
        "negation: added": denied if affirmed == sentence else None,
        "negation: dropped": affirmed,
    }
    return {kind: text for kind, text in altered.items() if text not in (None, sentence)}


def balanced_accuracy(scored, threshold):
    return fmean(
        fmean((score >= threshold) == label for pair, score in scored if pair["supported"] == label)
        for label in (True, False)
    )


def halves(scored):
    """The rules were written from the first half's errors. Leave the second's unread."""
    return {
        name: [each for each in scored if zlib.crc32(each[0]["id"].encode()) % 2 == n]
        for n, name in enumerate(["Studied", "Held out"])
    }


def report_pairs(scored):
    print(f"Balanced accuracy at {SUPPORTED}: {balanced_accuracy(scored, SUPPORTED):.3f}")
    for source in sorted({pair["source"] for pair, _ in scored}):
        part = [(pair, score) for pair, score in scored if pair["source"] == source]
        print(f"  {source}: {balanced_accuracy(part, SUPPORTED):.3f}")
    for fitted, tested in permutations(halves(scored).values()):
        best = max((n / 20 for n in range(1, 20)), key=lambda t: balanced_accuracy(fitted, t))
        accuracy = balanced_accuracy(tested, best)
        print(f"  on {len(tested)} pairs at {best}, chosen on the other half: {accuracy:.3f}")


def report_alterations(passing, verifier, show):
    """Only of sentences that pass unaltered, as the others would be rejected for nothing."""
    rejected = defaultdict(list)
    for sentence, quotes in passing:
        for kind, text in alterations(sentence, "\n".join(quotes)).items():
            rejected[kind].append(support(text, quotes, verifier) < SUPPORTED)
            if show and not rejected[kind][-1]:
                print(f"  passed, {kind}: {text}\n    was: {sentence}")
    rejected["all"] = [result for results in rejected.values() for result in results]
    for kind, results in sorted(rejected.items()):
        print(f"  {kind}: rejected {sum(results)} of {len(results)} ({fmean(results):.1%})")


def report_quotes(verifier, show):
    cases = read_lines(Path(__file__).with_name("support_quotes.jsonl"))
    passing = []
    for kind in ("unfaithful", "faithful"):
        pairs = [(sentence, case["quotes"]) for case in cases for sentence in case[kind]]
        start = time.process_time()
        passing = [pair for pair in pairs if support(*pair, verifier) >= SUPPORTED]
        each = (time.process_time() - start) / len(pairs)
        print(f"Short quotes, {kind}: {len(passing)} of {len(pairs)} pass, {each:.2f} CPU-s each")
        for pair in pairs if show else ():
            if (pair in passing) != (kind == "faithful"):
                print(f"  wrong: {pair[0]}")
    report_alterations(passing, verifier, show)


def report_copies(pairs, verifier, show):
    """Few claims have a denial or a scale word, so sentences of the evidence stand in for them."""
    texts = (pair["evidence"] for pair in pairs if pair["supported"])
    own = dict.fromkeys(text[start:end] for text in texts for start, end in sentence_spans(text))
    short = [sentence for sentence in own if 8 <= len(sentence.split()) <= 25]
    chosen = [
        (sentence, [sentence])
        for pattern in (r"\b(?:not(?! only)|no|never) ", r"\b[mb]illion\b")
        for sentence in [s for s in short if re.search(pattern, s)][:40]
    ]
    passing = [pair for pair in chosen if support(*pair, verifier) >= SUPPORTED]
    print(f"Sentences against themselves: {len(passing)} of {len(chosen)} pass")
    report_alterations(passing, verifier, show)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def measure(folder, verifier, show):
    pairs = read_lines(folder / "pairs.jsonl")
    scored = [(pair, support(pair["claim"], [pair["evidence"]], verifier)) for pair in pairs]
    report_pairs(scored)
    for name, half in halves(scored).items():
        passing = [pair for pair, score in half if score >= SUPPORTED]
        true = [(pair["claim"], [pair["evidence"]]) for pair in passing if pair["supported"]]
        supported = sum(pair["supported"] for pair, _ in half)
        print(f"{name}: {len(true)} of {supported} supported claims pass,", end=" ")
        print(f"and {len(passing) - len(true)} of {len(half) - supported} others")
        report_alterations(true, verifier, show)
    report_copies(pairs, verifier, show)
    report_quotes(verifier, show)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verifier", help="A pulled model, in place of the compact profile's.")
    parser.add_argument("--show", action="store_true", help="Print the sentences judged wrongly.")
    args = parser.parse_args()
    chosen = {"verifier": args.verifier} if args.verifier else {}
    with closing(InstalledModels(load_settings(profile="compact", models=chosen))) as models:
        measure(args.folder, models.verifier, args.show)
