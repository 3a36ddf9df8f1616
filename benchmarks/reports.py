"""Ten reports on real documents, each sentence judged by a model that the product does not use.

python -m benchmarks.reports DATA WORK
"""

import argparse
import json
from pathlib import Path

import stackroom
from benchmarks.common import cached_library

JUDGE = "facebook/bart-large-mnli"
TOPICS = {
    "financebench": [
        "Boeing's legal proceedings and the 737 MAX",
        "3M's environmental liabilities from PFAS",
        "Verizon's wireless network and 5G",
        "Johnson & Johnson's separation of its Consumer Health business",
    ],
    "mmlongbench": [
        "Professional development of teachers in Singapore",
        "Netflix's spending on streaming content",
        "Older adults' use of the internet",
    ],
    "scifact": [
        "Vitamin D and the risk of disease",
        "Statins and cardiovascular outcomes",
        "Antibiotic resistance in tuberculosis",
    ],
}


def write(data, folder, work, length):
    for name, topics in TOPICS.items():
        with cached_library(data / name, work) as library:
            for number, topic in enumerate(topics, start=1):
                report = library.report(topic, length=length, memory=False)
                for suffix in "json", "html":
                    stackroom.save(report, folder / f"{name}-{number}.{suffix}", with_workings=True)


def sentences(folder):
    """Each with its origin, and with its cited quotes as the premise."""
    for path in sorted(folder.glob("*.json")):
        report = json.loads(path.read_text(encoding="utf-8"))
        quotes = {citation["id"]: citation["quote"] for citation in report["citations"]}
        for section in report["sections"]:
            for each in section["sentences"]:
                yield each["origin"], " ".join(quotes[n] for n in each["citations"]), each["text"]


def judge(folder):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    model = AutoModelForSequenceClassification.from_pretrained(JUDGE).eval()
    verdicts = []
    for origin, premise, text in sentences(folder):
        with torch.inference_mode():
            logits = model(**tokenizer(premise, text, truncation=True, return_tensors="pt")).logits
        entailed = float(logits.softmax(-1)[0, model.config.label2id["entailment"]]) >= 0.5
        verdicts.append((origin, entailed))
        if not entailed:
            print(f"Not supported ({origin}): {text}\n    {premise}")
    written = [entailed for origin, entailed in verdicts if origin == "written"]
    print(f"Supported: {sum(entailed for _, entailed in verdicts)} of {len(verdicts)} sentences")
    print(f"Written: {len(written)}, of which supported: {sum(written)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--length", default="short")
    options = parser.parse_args()
    folder = options.work / f"reports-{options.length}"
    write(options.data, folder, options.work, options.length)
    checks = [check for path in folder.glob("*.json") for check in stackroom.verify(path).citations]
    print(f"Citations intact: {sum(check.status == 'intact' for check in checks)} of {len(checks)}")
    judge(folder)


if __name__ == "__main__":
    main()
